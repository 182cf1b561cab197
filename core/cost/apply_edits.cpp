#include <set>

#include "core/cost/edit_path.hpp"
#include "core/graph/builder.hpp"

namespace ged {
namespace {

// The graph part of the way along a path. Each node and edge is one of the first graph's, or has become, or was
// inserted as, one of the second's.
class EditedGraph {
 public:
  EditedGraph(const Problem& problem, const Mapping& mapping)
      : sides_{{{*problem.rows, Annotations::of(*problem.rows)},
                {*problem.columns, Annotations::of(*problem.columns)}}},
        mapping_(mapping),
        directed_(a().directed) {
    invert(mapping, b().node_count(), place_of_image_);
    for (int node = 0; node < a().node_count(); ++node) nodes_.push_back({0, node});
    for (int edge = 0; edge < a().edge_count(); ++edge) edges_.push_back({0, edge});
  }

  void apply(const Edit& edit) {
    poll();
    const bool is_of_edge = edit.a_node2 != kNone || edit.b_node2 != kNone;
    std::vector<Element>& elements = is_of_edge ? edges_ : nodes_;
    const Element image{1, is_of_edge ? edit.b_edge : edit.b_node};
    if (edit.a_node != kNone) {
      elements[is_of_edge ? edit.a_edge : edit.a_node] = image;
      return;
    }
    if (!is_of_edge) place_of_image_[edit.b_node] = count_of(nodes_);
    // If only one of the graphs is directed, all the edges of the first are gone by now.
    if (is_of_edge) directed_ = b().directed;
    elements.push_back(image);
  }

  // Makes the changes that cost nothing.
  void complete() {
    directed_ = b().directed;
    for (int node = 0; node < a().node_count(); ++node) nodes_[node] = {1, mapping_[node]};
    edges_.clear();
    for (int edge = 0; edge < b().edge_count(); ++edge) edges_.push_back({1, edge});
  }

  Graph finish() const {
    GraphBuilder builder(directed_);
    std::vector<int> number;
    for (const auto [side, node] : nodes_) {
      number.push_back(builder.node_count());
      if (node != kNone) builder.add_node(sides_[side].graph.name_of(node), sides_[side].annotations.of_node(node));
    }
    for (const Element element : edges_) {
      if (element.number == kNone) continue;
      const auto& [graph, annotations] = sides_[element.side];
      const Edge& edge = graph.edges[element.number];
      const auto end = [&](int node) { return number[element.side == 0 ? node : place_of_image_[node]]; };
      builder.add_edge(end(edge.source()), end(edge.target()), graph.edge_names[edge.label],
                       annotations.of_edge(element.number));
    }
    if (!sides_[0].annotations.names.empty()) builder.name_nodes(names());
    builder.describe_graph(sides_[0].annotations.graph);
    return builder.finish();
  }

 private:
  struct Side {
    const Graph& graph;
    Annotations annotations;
  };
  struct Element {
    int side;
    int number;  // kNone once it is deleted
  };

  const Graph& a() const { return sides_[0].graph; }
  const Graph& b() const { return sides_[1].graph; }

  // An inserted node brings its name along, or takes the lowest free number if that name is in use.
  std::vector<Value> names() const {
    std::vector<Value> names;
    std::set<Value> used;
    int64_t free_number = 0;
    for (int place = 0; place < count_of(nodes_); ++place) {
      if (nodes_[place].number == kNone) continue;
      Value name = place < a().node_count() ? sides_[0].annotations.names[place]
                                            : sides_[1].annotations.name_of(nodes_[place].number);
      while (!used.insert(name).second) name = free_number++;
      names.push_back(std::move(name));
    }
    return names;
  }

  const std::array<Side, 2> sides_;
  const Mapping& mapping_;
  bool directed_;
  Mapping place_of_image_;      // in nodes_
  std::vector<Element> nodes_;  // the first graph's, and then the inserted ones
  std::vector<Element> edges_;
};

}  // namespace

Graph apply_edits(const Problem& problem, const Mapping& mapping, size_t steps) {
  const std::vector<Edit> path = edit_path(problem, mapping);
  EditedGraph edited(problem, mapping);
  for (const Edit& edit : std::span(path).first(std::min(steps, path.size()))) edited.apply(edit);
  if (steps > 0 && steps >= path.size()) edited.complete();
  return edited.finish();
}

}  // namespace ged
