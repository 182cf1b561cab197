#pragma once

#include "extension/server/headers.hpp"

// The plan node "Nearest Graphs", for ORDER BY distance. It adds the distance to its input's rows, and drops a row
// once k others are known to come before it. A sort above it, if one is needed, and the LIMIT do the rest.
//
// It is the only place where a distance meets a cutoff, and it sits right below the sort. So no other node ever
// sees anything but true distances. Ordered index scans that feed it are given its cutoff, and give it their
// distances.
namespace pg_ged {

struct TopK {
  Node* distance;
  // Null unless a LIMIT applies to the node's rows.
  Node* count;
  Node* offset;
  bool keeps_ties;        // a further key, or WITH TIES, decides among equal distances
  bool is_input_ordered;  // by the distance
  bool has_row_security;
};

// Server side. The path's parent names the tables whose ordered scans are ordered by this distance.
CustomPath* make_top_k_path(const TopK& top_k, Path* input);
// So that parallel workers can read the node.
void register_top_k_node();

}  // namespace pg_ged
