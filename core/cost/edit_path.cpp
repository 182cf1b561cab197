#include "core/cost/edit_path.hpp"

#include <array>

#include "core/cost/element_costs.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

constexpr std::array<std::string_view, 6> kEditNames{"edge_del", "node_del", "node_sub",
                                                     "node_ins", "edge_sub", "edge_ins"};

// Lists edits in the order of a path, one kind at a time.
class PathWriter {
 public:
  PathWriter(const Problem& problem, const Mapping& mapping)
      : a_(*problem.rows), b_(*problem.columns), mapping_(mapping) {
    invert(mapping, b_.node_count(), inverse_);
    a_elements_.take_elements(a_, problem.costs->attributes());
    b_elements_.take_elements(b_, problem.costs->attributes());
    costs_.bind(a_elements_, b_elements_, *problem.costs, false);
  }

  std::vector<Edit> write() {
    path_.reserve(a_.edges.size() + b_.edges.size() + mapping_.size() + inverse_.size());
    match_edges();
    delete_edges();
    edit_nodes();
    relabel_edges();
    insert_edges();
    return std::move(path_);
  }

 private:
  void match_edges() {
    for (int first = 0; first < a_.edge_count(); first = count_of(edge_images_)) {
      poll();
      const Edge& edge = a_.edges[first];
      const int image = b_.find_edge(mapping_[edge.source()], mapping_[edge.target()]);
      for (const int place : costs_.match_bundles(first, image))
        edge_images_.push_back(place == kNone ? kNone : image + place);
    }
  }

  void delete_edges() {
    for (int number = 0; number < a_.edge_count(); ++number) {
      if (edge_images_[number] != kNone) continue;
      const Edge& edge = a_.edges[number];
      path_.push_back({EditKind::edge_del,
                       edge.source(),
                       edge.target(),
                       kNone,
                       kNone,
                       a_.edge_names[edge.label],
                       {},
                       costs_.edges.del(number),
                       number});
    }
  }

  void edit_nodes() {
    for (int u = 0; u < a_.node_count(); ++u) {
      if (mapping_[u] != kNone) continue;
      path_.push_back({EditKind::node_del, u, kNone, kNone, kNone, a_.name_of(u), {}, costs_.nodes.del(u)});
    }
    for (int u = 0; u < a_.node_count(); ++u) {
      const int v = mapping_[u];
      if (v == kNone) continue;
      const Cost cost = costs_.nodes.sub(u, v);
      check_priced(cost);
      if (cost == 0 && costs_.nodes.have_one_label(u, v)) continue;
      path_.push_back({EditKind::node_sub, u, kNone, v, kNone, a_.name_of(u), b_.name_of(v), cost});
    }
    for (int v = 0; v < b_.node_count(); ++v) {
      if (inverse_[v] != kNone) continue;
      path_.push_back({EditKind::node_ins, kNone, kNone, v, kNone, {}, b_.name_of(v), costs_.nodes.ins(v)});
    }
  }

  void relabel_edges() {
    for (int number = 0; number < a_.edge_count(); ++number) {
      poll();
      const int image = edge_images_[number];
      if (image == kNone) continue;
      const Cost cost = costs_.edges.sub(number, image);
      if (cost == 0 && costs_.edges.have_one_label(number, image)) continue;
      const Edge& edge = a_.edges[number];
      path_.push_back({EditKind::edge_sub, edge.source(), edge.target(), mapping_[edge.source()],
                       mapping_[edge.target()], a_.edge_names[edge.label], b_.edge_names[b_.edges[image].label],
                       cost, number, image});
    }
  }

  void insert_edges() {
    Mapping sources;
    invert(edge_images_, b_.edge_count(), sources);
    for (int number = 0; number < b_.edge_count(); ++number) {
      if (sources[number] != kNone) continue;
      const Edge& edge = b_.edges[number];
      path_.push_back({EditKind::edge_ins,
                       kNone,
                       kNone,
                       edge.source(),
                       edge.target(),
                       {},
                       b_.edge_names[edge.label],
                       costs_.edges.ins(number),
                       kNone,
                       number});
    }
  }

  const Graph& a_;
  const Graph& b_;
  const Mapping& mapping_;
  Mapping inverse_;
  Mapping edge_images_;  // of the edges that are kept or relabelled
  Folding a_elements_, b_elements_;
  PairOfElements costs_;
  std::vector<Edit> path_;
};

}  // namespace

std::string_view name_of(EditKind kind) { return kEditNames[static_cast<int>(kind)]; }

void check_mapping(const Problem& problem, const Mapping& mapping) {
  using std::to_string;
  if (count_of(mapping) != problem.rows->node_count()) {
    throw Error(ErrorKind::bad_argument, "mapping has " + to_string(mapping.size()) +
                                             " elements, but the first graph has " +
                                             to_string(problem.rows->node_count()) + " nodes");
  }
  std::vector<bool> used(problem.columns->node_count());
  for (const int image : mapping) {
    if (image == kNone) continue;
    if (image < 0 || image >= count_of(used)) {
      throw Error(ErrorKind::bad_argument,
                  "mapping refers to node " + to_string(image) + ", which the second graph lacks",
                  "Nodes are numbered from 0.");
    }
    if (used[image]) throw Error(ErrorKind::bad_argument, "mapping uses node " + to_string(image) + " twice");
    used[image] = true;
  }
}

std::vector<Edit> edit_path(const Problem& problem, const Mapping& mapping) {
  return PathWriter(problem, mapping).write();
}

Cost path_cost(const Problem& problem, const Mapping& mapping) {
  Cost total = 0;
  for (const Edit& edit : edit_path(problem, mapping)) total += edit.cost;
  return total;
}

}  // namespace ged
