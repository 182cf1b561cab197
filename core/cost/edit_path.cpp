#include "core/cost/edit_path.hpp"

#include <array>

#include "core/graph/builder.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

constexpr std::array<std::string_view, 6> kEditNames{"edge_del", "node_del", "node_sub",
                                                     "node_ins", "edge_sub", "edge_ins"};

// Lists edits in the order of a path, one kind at a time.
class PathWriter {
 public:
  PathWriter(const Problem& problem, const Mapping& mapping)
      : problem_(problem), a_(*problem.rows), b_(*problem.columns), mapping_(mapping) {
    invert(mapping, b_.node_count(), inverse_);
  }

  std::vector<Edit> write() {
    path_.reserve(a_.edges.size() + b_.edges.size() + mapping_.size() + inverse_.size());
    delete_edges();
    edit_nodes();
    relabel_edges();
    insert_edges();
    return std::move(path_);
  }

 private:
  // An edge that costs more to relabel than to delete and insert is not kept.
  bool is_kept(int a_label, int b_label) const {
    return a_label != kNone && b_label != kNone && problem_.edges.saving(a_label, b_label) >= 0;
  }
  int image_label(const Edge& edge) const {
    poll();
    return mapping_[edge.low] == kNone ? kNone : b_.edge_between(mapping_[edge.low], mapping_[edge.high]);
  }

  void delete_edges() {
    for (const Edge& edge : a_.edges) {
      if (is_kept(edge.label, image_label(edge))) continue;
      path_.push_back({EditKind::edge_del,
                       edge.low,
                       edge.high,
                       kNone,
                       kNone,
                       a_.edge_names[edge.label],
                       {},
                       problem_.edges.del(edge.label)});
    }
  }

  void edit_nodes() {
    for (int u = 0; u < a_.node_count(); ++u) {
      if (mapping_[u] != kNone) continue;
      path_.push_back(
          {EditKind::node_del, u, kNone, kNone, kNone, a_.name_of(u), {}, problem_.nodes.del(a_.labels[u])});
    }
    for (int u = 0; u < a_.node_count(); ++u) {
      const int v = mapping_[u];
      if (v == kNone || a_.name_of(u) == b_.name_of(v)) continue;
      path_.push_back({EditKind::node_sub, u, kNone, v, kNone, a_.name_of(u), b_.name_of(v),
                       problem_.nodes.sub(a_.labels[u], b_.labels[v])});
    }
    for (int v = 0; v < b_.node_count(); ++v) {
      if (inverse_[v] != kNone) continue;
      path_.push_back(
          {EditKind::node_ins, kNone, kNone, v, kNone, {}, b_.name_of(v), problem_.nodes.ins(b_.labels[v])});
    }
  }

  void relabel_edges() {
    for (const Edge& edge : a_.edges) {
      const int label = image_label(edge);
      if (!is_kept(edge.label, label) || problem_.edges.counterpart(edge.label) == label) continue;
      path_.push_back({EditKind::edge_sub, edge.low, edge.high, mapping_[edge.low], mapping_[edge.high],
                       a_.edge_names[edge.label], b_.edge_names[label], problem_.edges.sub(edge.label, label)});
    }
  }

  void insert_edges() {
    for (const Edge& edge : b_.edges) {
      poll();
      const int source = inverse_[edge.low];
      if (source != kNone && is_kept(a_.edge_between(source, inverse_[edge.high]), edge.label)) continue;
      path_.push_back({EditKind::edge_ins,
                       kNone,
                       kNone,
                       edge.low,
                       edge.high,
                       {},
                       b_.edge_names[edge.label],
                       problem_.edges.ins(edge.label)});
    }
  }

  const Problem& problem_;
  const Graph& a_;
  const Graph& b_;
  const Mapping& mapping_;
  Mapping inverse_;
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

Graph apply_edits(const Problem& problem, const Mapping& mapping, size_t steps) {
  const Graph& a = *problem.rows;
  std::vector<Edit> path = edit_path(problem, mapping);
  path.resize(std::min(steps, path.size()));

  // Working numbers: a's nodes, then the inserted ones. An empty label is a deleted node or edge.
  std::vector<std::optional<std::string_view>> nodes;
  std::vector<std::optional<std::string_view>> edges;
  nodes.reserve(a.labels.size());
  edges.reserve(a.edges.size());
  for (int node = 0; node < a.node_count(); ++node) nodes.emplace_back(a.name_of(node));
  for (const Edge& edge : a.edges) edges.emplace_back(a.edge_names[edge.label]);
  Mapping working_number;
  invert(mapping, problem.columns->node_count(), working_number);
  for (const Edit& edit : path) {
    poll();
    if (edit.kind == EditKind::node_ins) {
      working_number[edit.b_node] = count_of(nodes);
      nodes.push_back(edit.new_label);
    } else if (edit.a_node2 != kNone) {
      const auto ends = [](const Edge& edge) { return std::pair(edge.low, edge.high); };
      edges[std::ranges::lower_bound(a.edges, std::pair(edit.a_node, edit.a_node2), {}, ends) - a.edges.begin()] =
          edit.new_label;
    } else if (edit.a_node != kNone) {
      nodes[edit.a_node] = edit.new_label;
    }
  }

  GraphBuilder builder;
  std::vector<int> number;
  for (const auto& label : nodes) {
    number.push_back(builder.node_count());
    if (label) builder.add_node(*label);
  }
  for (size_t i = 0; i < edges.size(); ++i) {
    if (edges[i]) builder.add_edge(number[a.edges[i].low], number[a.edges[i].high], *edges[i]);
  }
  for (const Edit& edit : path) {
    if (edit.kind != EditKind::edge_ins) continue;
    builder.add_edge(number[working_number[edit.b_node]], number[working_number[edit.b_node2]], *edit.new_label);
  }
  return builder.finish();
}

}  // namespace ged
