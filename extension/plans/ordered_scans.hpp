#pragma once

#include "extension/server/headers.hpp"

// Server side. Inputs for the top-k node that the planner does not find by itself.
namespace pg_ged {

// The rows of `joined`, with these columns, through ged indexes on the table that gives the distance its argument
// `row`. That table's partitions are scanned one after another, and it is scanned again for each row of the other
// tables; the node's cutoff ends each scan. `kept_rows` is 0 if there is no cutoff. Null if there is no such path.
Path* scan_by_distance(PlannerInfo* root, RelOptInfo* joined, List* columns, Node* distance, int row,
                       double kept_rows);
// The partitions of a table one after another, in no order. Null for any other table.
Path* scan_partitions(PlannerInfo* root, RelOptInfo* table, List* columns);

Path* with_columns(PlannerInfo* root, Path* path, List* columns);
// Makes its total cost that of its first rows.
void cut_off(Path* path, double rows);

}  // namespace pg_ged
