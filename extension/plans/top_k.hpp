#pragma once

#include "extension/plans/distance_call.hpp"
#include "extension/server/lists.hpp"

// The plan node "Nearest Graphs", for ORDER BY distance. It adds the distance to its input's rows, and drops a row
// once k others are known to come before it. A sort above it, if one is needed, and the LIMIT do the rest.
//
// It is the only place where a distance meets a cutoff, and it sits right below the sort. So no other node ever
// sees anything but true distances. Ordered index scans that feed it are given its cutoff, and give it their
// distances. Its custom_relids are the tables whose scans may. All is on the server side.
namespace pg_ged {

extern const CustomScanMethods kTopKMethods;
// The places in its custom_private. Ties are kept if a further key, or WITH TIES, decides among equal distances.
enum TopKSetting { kFunction, kKeepsTies, kHasRowSecurity, kIsInputOrdered };
// The places in its custom_exprs. The counts are NULL unless a LIMIT applies to the node's rows.
enum TopKExpression { kCount, kOffset, kFirstArgument };

// What the node needs of its input.
struct TopKInput {
  PlannerInfo* root;
  List* columns;
  double kept_rows;  // an estimate; 0 without a LIMIT

  PathTarget* target() const;
  // The rows of a table or a join, through the ged indexes that order by the distance's argument `row`. That
  // table's partitions are scanned one after another, and it is scanned again for each row of the other tables; the
  // cutoff ends each scan. `scanned` gets the number of rows that come without a distance. Null if there is no such
  // path.
  Path* scan_by_distance(RelOptInfo* joined, const Call& distance, int row, double* scanned) const;

 private:
  Path* scan_table(RelOptInfo* table, Expr* ordering, Relids outer, double* scanned) const;
};

// Makes a path's total cost that of its first rows.
void cut_off(Path* path, double rows);

}  // namespace pg_ged
