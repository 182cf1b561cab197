#pragma once

#include <boost/container/small_vector.hpp>
#include <span>
#include <vector>

#include "core/graph/graph.hpp"

namespace ged {

// A matching that, once it is perfect, stays so while edges are banned. Paths are found as by Edmonds, "Paths,
// trees, and flowers".
class Matching {
 public:
  struct Link {
    int vertex;
    int edge;
  };
  using Links = boost::container::small_vector<Link, 4>;

  int add_vertex();
  int add_edge(int u, int v);
  void match(int u, int v);
  // Matches a vertex that has no mate. False if no path leads to another such vertex.
  bool augment(int root);

  int size() const { return count_of(links_); }
  int edge_count() const { return count_of(edges_); }
  int mate(int vertex) const { return mates_[vertex]; }
  const Links& links_of(int vertex) const { return links_[vertex]; }
  bool is_matched(int edge) const { return mates_[edges_[edge].first] == edges_[edge].second; }

  // Whether some perfect matching lacks these edges and those banned before.
  bool can_ban(std::span<const int> edges) { return try_ban(edges, /*is_lasting=*/false); }
  // Bans them if so.
  bool ban(std::span<const int> edges) { return try_ban(edges, /*is_lasting=*/true); }

  // The vertices that could be its mate, if it had an edge to each.
  std::vector<int> possible_mates(int vertex);

 private:
  struct Visit {
    int parent = kNone;
    int base = kNone;  // of its blossom; kNone outside the tree
    bool is_outer = false;
    int mark = 0;
  };

  bool try_ban(std::span<const int> edges, bool is_lasting);
  int grow_tree(int root);
  void enter(int vertex, bool is_outer);
  void shrink_blossom(int u, int v);

  std::vector<Links> links_;
  std::vector<std::pair<int, int>> edges_;
  std::vector<int> mates_;
  std::vector<char> is_banned_;

  // The alternating tree of the latest search.
  std::vector<Visit> visits_;
  std::vector<int> tree_, outer_;
  int last_mark_ = 0;
};

}  // namespace ged
