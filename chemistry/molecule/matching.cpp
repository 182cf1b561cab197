#include "chemistry/molecule/matching.hpp"

#include <algorithm>
#include <utility>

namespace ged {

int Matching::add_vertex() {
  links_.emplace_back();
  mates_.push_back(kNone);
  visits_.emplace_back();
  return size() - 1;
}

int Matching::add_edge(int u, int v) {
  const int edge = count_of(edges_);
  links_[u].push_back({v, edge});
  links_[v].push_back({u, edge});
  edges_.emplace_back(u, v);
  is_banned_.push_back(0);
  return edge;
}

void Matching::match(int u, int v) {
  mates_[u] = v;
  mates_[v] = u;
}

void Matching::enter(int vertex, bool is_outer) {
  Visit& visit = visits_[vertex];
  if (visit.base == kNone) {
    visit.base = vertex;
    tree_.push_back(vertex);
  }
  if (is_outer && !visit.is_outer) outer_.push_back(vertex);
  visit.is_outer |= is_outer;
}

// An edge between two outer vertices closes an odd cycle, all of whose vertices become outer.
void Matching::shrink_blossom(int u, int v) {
  const int on_path = ++last_mark_;
  int base = visits_[u].base;
  for (; visits_[base].mark = on_path, mates_[base] != kNone;) base = visits_[visits_[mates_[base]].parent].base;
  for (base = visits_[v].base; visits_[base].mark != on_path;) base = visits_[visits_[mates_[base]].parent].base;
  const int in_blossom = ++last_mark_;
  for (auto [at, child] : {std::pair(u, v), {v, u}}) {
    for (; visits_[at].base != base; at = visits_[child].parent) {
      visits_[visits_[at].base].mark = visits_[visits_[mates_[at]].base].mark = in_blossom;
      visits_[at].parent = child;
      child = mates_[at];
    }
  }
  for (const int vertex : tree_) {
    if (visits_[visits_[vertex].base].mark != in_blossom) continue;
    visits_[vertex].base = base;
    enter(vertex, /*is_outer=*/true);
  }
}

// Returns the first vertex without a mate that it reaches, or kNone.
int Matching::grow_tree(int root) {
  for (const int vertex : tree_) visits_[vertex] = {};
  tree_.clear();
  outer_.clear();
  enter(root, /*is_outer=*/true);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
  for (size_t next = 0; next < outer_.size(); ++next) {
    const int from = outer_[next];
    for (const auto [to, edge] : links_[from]) {
      if (is_banned_[edge] != 0 || mates_[to] == to || visits_[to].base == visits_[from].base) continue;
      if (visits_[to].is_outer) {
        shrink_blossom(from, to);
      } else if (visits_[to].base == kNone) {
        enter(to, /*is_outer=*/false);
        visits_[to].parent = from;
        if (mates_[to] == kNone) return to;
        enter(mates_[to], /*is_outer=*/true);
      }
    }
  }
  return kNone;
}

bool Matching::augment(int root) {
  int end = grow_tree(root);
  if (end == kNone) return false;
  while (end != kNone) {
    const int parent = visits_[end].parent;
    const int next = mates_[parent];
    match(end, parent);
    end = next;
  }
  return true;
}

bool Matching::try_ban(std::span<const int> edges, bool is_lasting) {
  boost::container::small_vector<int, 32> banned;
  boost::container::small_vector<int, 8> freed;
  std::vector<int> mates_before;
  for (const int edge : edges) {
    if (std::exchange(is_banned_[edge], 1) == 0) banned.push_back(edge);
    if (!is_matched(edge)) continue;
    if (freed.empty()) mates_before = mates_;
    const auto [u, v] = edges_[edge];
    mates_[u] = mates_[v] = kNone;
    freed.insert(freed.end(), {u, v});
  }
  const bool is_perfect =
      std::ranges::all_of(freed, [&](int vertex) { return mates_[vertex] != kNone || augment(vertex); });
  if (is_perfect && is_lasting) return true;
  for (const int edge : banned) is_banned_[edge] = 0;
  if (!freed.empty()) mates_ = std::move(mates_before);
  return is_perfect;
}

std::vector<int> Matching::possible_mates(int vertex) {
  const int root = mates_[vertex];
  mates_[root] = kNone;
  // The search passes over a vertex that is its own mate.
  mates_[vertex] = vertex;
  grow_tree(root);
  match(vertex, root);
  return outer_;
}

}  // namespace ged
