#pragma once

#include "extension/server/headers.hpp"

// The callbacks of the ged access method. All are on the server side of the fence.
namespace pg_ged {

inline constexpr StrategyNumber kDistanceStrategy = 1;  // graph <-> graph
inline constexpr StrategyNumber kBallStrategy = 2;      // graph <@ ged_ball
inline constexpr StrategyNumber kQueryStrategy = 3;     // graph <-> ged_query
inline constexpr StrategyNumber kPatternStrategy = 5;   // graph @> ged_pattern; 4 is graph @> graph

// What the planner is told, in units of cpu_operator_cost, like the functions' own costs.
inline constexpr double kSignatureCost = 0.25;
inline constexpr double kMatchingCost = 20;
inline constexpr double kFetchCost = 80;
inline constexpr double kScreeningCost = 200;
inline constexpr double kDistanceCost = 10000;

constexpr bool is_ordering(int strategy) { return strategy == kDistanceStrategy || strategy == kQueryStrategy; }

IndexBuildResult* build_index(Relation heap, Relation index, IndexInfo* info);
void build_empty_index(Relation index);
char* build_phase_name(int64 phase);

// Also used by a build, which passes `is_building`.
void add_row(Relation index, std::optional<Datum> graph, ItemPointer row, bool is_building);
bool insert_row(Relation index, Datum* values, bool* is_null, ItemPointer row, Relation heap,
                IndexUniqueCheck unique, bool is_unchanged, IndexInfo* info);

IndexBulkDeleteResult* delete_dead_rows(IndexVacuumInfo* info, IndexBulkDeleteResult* stats,
                                        IndexBulkDeleteCallback is_dead, void* state);
IndexBulkDeleteResult* finish_vacuum(IndexVacuumInfo* info, IndexBulkDeleteResult* stats);

IndexScanDesc begin_scan(Relation index, int keys, int order_keys);
void restart_scan(IndexScanDesc scan, ScanKey keys, int key_count, ScanKey order_keys, int order_key_count);
bool next_row(IndexScanDesc scan, ScanDirection direction);
int64 all_rows(IndexScanDesc scan, TIDBitmap* bitmap);
void end_scan(IndexScanDesc scan);

void estimate_cost(PlannerInfo* root, IndexPath* path, double loops, Cost* startup_cost, Cost* total_cost,
                   Selectivity* selectivity, double* correlation, double* pages);

inline bool is_ged_index(const IndexOptInfo* index) {
  return index->amcostestimate == reinterpret_cast<decltype(index->amcostestimate)>(estimate_cost);
}

// The share of the rows that a condition passes, from its function's arguments. `table` is the planner's varRelid.
Selectivity selectivity_within(PlannerInfo* root, List* arguments, int table);
// For graph_contains, whose last argument may be left out.
Selectivity selectivity_of_pattern(PlannerInfo* root, List* arguments, int table);

}  // namespace pg_ged
