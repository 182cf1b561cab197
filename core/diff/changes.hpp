#pragma once

#include "core/cost/edit_path.hpp"
#include "core/graph/annotations.hpp"
#include "core/search/operand.hpp"

namespace ged {

// An edit, which may be free if it changes only a name, or attributes that the costs do not price.
struct Change {
  Edit edit;
  // Those that differ, which for a deletion or an insertion are all that the element has.
  Attributes old_attributes;
  Attributes new_attributes;
};

// What differs between two versions of a graph.
struct Diff {
  std::vector<std::string> old_names;  // of each node; its number, if the graph has no names
  std::vector<std::string> new_names;
  std::vector<Change> changes;  // in the order of a path
  Change of_graph;              // only its attributes count
};

// Nodes of the same name map to each other, and the search maps the rest. Labels point into the two graphs.
Diff diff_versions(PreparedGraph& a, PreparedGraph& b, const CostModel& costs);

}  // namespace ged
