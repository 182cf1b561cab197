#pragma once

#include <optional>

#include "core/cost/problem.hpp"

namespace ged {

// In the order of a path: an edge goes before its ends do, and comes after they have.
enum class EditKind { edge_del, node_del, node_sub, node_ins, edge_sub, edge_ins };

// The name of the cost that the edit pays.
std::string_view name_of(EditKind kind);

// Nodes that an edit does not have are kNone, and an arc goes from the first to the second.
// Labels point into the two graphs.
struct Edit {
  EditKind kind;
  int a_node = kNone;
  int a_node2 = kNone;
  int b_node = kNone;
  int b_node2 = kNone;
  std::optional<std::string_view> old_label;
  std::optional<std::string_view> new_label;
  Cost cost = 0;
  // An edge's places in Graph::edges.
  int a_edge = kNone;
  int b_edge = kNone;
};

// Raises an error unless the mapping sends the rows to distinct columns or to kNone.
void check_mapping(const Problem& problem, const Mapping& mapping);

// The edits that turn the rows into the columns. Here the problem's graphs are as they were given, never folded.
std::vector<Edit> edit_path(const Problem& problem, const Mapping& mapping);
Cost path_cost(const Problem& problem, const Mapping& mapping);

// The rows after the first `steps` edits: those that remain keep their order, and inserted nodes follow.
// Nodes keep their names. Attributes change with the edit of their element, or else along with the last edit.
Graph apply_edits(const Problem& problem, const Mapping& mapping, size_t steps);

}  // namespace ged
