#include "core/search/rooted_views.hpp"

#include <algorithm>

#include "core/graph/folding.hpp"
#include "core/interrupt.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

// A ball of this many nodes has a few cycles even in the largest random graph.
constexpr int kBallNodes = 128;
constexpr int kMostLayers = 12;
constexpr int kMostLookalikes = 8;

struct RootedView {
  uint64_t hash;
  int root;
};

std::span<const RootedView> views_with(uint64_t hash, const std::vector<RootedView>& sorted) {
  return {std::ranges::lower_bound(sorted, hash, {}, &RootedView::hash),
          std::ranges::upper_bound(sorted, hash, {}, &RootedView::hash)};
}

// For each radius, sorted, the views of the nodes whose balls reach it.
std::vector<std::vector<RootedView>> rooted_views_of(const Graph& graph) {
  const std::vector<uint64_t> node_keys = keys_of(graph.node_names);
  const std::vector<uint64_t> edge_keys = keys_of(graph.edge_names);
  std::vector<std::vector<RootedView>> views(kMostLayers);
  std::vector<int> depths(graph.node_count(), kNone);
  std::vector<uint64_t> paths(graph.node_count());  // a hash of the shortest paths from the root
  std::vector<int> ball;
  for (int root = 0; root < graph.node_count(); ++root) {
    poll();
    ball.assign(1, root);
    depths[root] = 0;
    paths[root] = node_keys[graph.labels[root]];
    uint64_t hash = 0;
    for (int radius = 0, next = 0; radius < kMostLayers && next < std::min(count_of(ball), kBallNodes); ++radius) {
      for (const int end = count_of(ball); next < end; ++next) {
        const int node = ball[next];
        uint64_t around = paths[node];
        for (const Arc& arc : graph.arcs_of(node)) {
          if (depths[arc.to] == kNone) {
            depths[arc.to] = radius + 1;
            paths[arc.to] = node_keys[graph.labels[arc.to]];
            ball.push_back(arc.to);
          }
          if (depths[arc.to] > radius) {
            paths[arc.to] += mix(paths[node] + edge_keys[arc.label]);
            ++around;
          } else {
            around += mix(paths[arc.to]);
          }
        }
        hash += mix(around);
      }
      views[radius].push_back({hash, root});
    }
    for (const int node : ball) depths[node] = kNone;
  }
  for (std::vector<RootedView>& at_radius : views) std::ranges::stable_sort(at_radius, {}, &RootedView::hash);
  return views;
}

}  // namespace

std::vector<uint64_t> keys_of(const Dictionary& names) {
  std::vector<uint64_t> keys(names.size());
  for (int label = 0; label < names.size(); ++label) {
    poll();
    keys[label] = hash_text(without_attributes(names[label]));
  }
  return keys;
}

std::vector<Lookalikes> find_lookalikes(const Graph& rows, const Graph& columns) {
  const auto row_views = rooted_views_of(rows);
  const auto column_views = rooted_views_of(columns);
  std::vector<Lookalikes> found;
  std::vector<bool> is_found(rows.node_count());
  Random random(0);
  for (int radius = kMostLayers - 1; radius >= 0; --radius) {
    for (const auto& [hash, row] : row_views[radius]) {
      poll();
      if (is_found[row]) continue;
      const auto alike = views_with(hash, column_views[radius]);
      if (alike.empty()) continue;
      is_found[row] = true;
      const int count = count_of(alike);
      const int rivals = count_of(views_with(hash, row_views[radius]));
      found.push_back({row, {}, std::max(count, rivals)});
      const int first = random.below(count);
      for (int i = 0; i < std::min(count, kMostLookalikes); ++i)
        found.back().columns.push_back(alike[(first + i) % count].root);
    }
  }
  std::ranges::stable_sort(found, {}, &Lookalikes::count);
  return found;
}

bool have_same_views(const Graph& a, const Graph& b) {
  return std::ranges::equal(rooted_views_of(a), rooted_views_of(b), [](const auto& of_a, const auto& of_b) {
    return std::ranges::equal(of_a, of_b, {}, &RootedView::hash, &RootedView::hash);
  });
}

}  // namespace ged
