#include "extension/plans/ordered_scans.hpp"

#include "extension/index/access_method.hpp"
#include "extension/index/costs.hpp"
#include "extension/plans/distance_call.hpp"
#include "extension/server/lists.hpp"

namespace pg_ged {
namespace {

// The share of a table that a search without a filter has to look at.
constexpr double kRowsExamined = 0.025;

PathTarget* target_of(PlannerInfo* root, List* columns) {
  PathTarget* target = create_empty_pathtarget();
  target->exprs = columns;
  return set_pathtarget_cost_width(root, target);
}

// The most conditions that the planner finds for this index, given the rows of `outer`.
List* index_conditions(PlannerInfo* root, IndexOptInfo* index, Relids outer) {
  RelOptInfo scratch = *index->rel;
  scratch.indexlist = list_of(index);
  scratch.pathlist = scratch.partial_pathlist = scratch.ppilist = NIL;
  create_index_paths(root, &scratch);
  List* most = NIL;
  for (Path* path : items_of<Path>(scratch.pathlist)) {
    Path* scan = IsA(path, BitmapHeapPath) ? as<BitmapHeapPath>(path)->bitmapqual : path;
    List* conditions = IsA(scan, IndexPath) ? as<IndexPath>(scan)->indexclauses : NIL;
    if (bms_is_subset(PATH_REQ_OUTER(path), outer) && list_length(conditions) > list_length(most))
      most = conditions;
  }
  return most;
}

Path* ordered_index_scan(PlannerInfo* root, RelOptInfo* table, Expr* ordering, Relids outer) {
  for (IndexOptInfo* index : items_of<IndexOptInfo>(table->indexlist)) {
    if (!is_ged_index(index) || (index->indpred != NIL && !index->predOK) ||
        !match_index_to_operand(get_leftop(ordering), 0, index) ||
        !op_in_opfamily(as<OpExpr>(ordering)->opno, *index->opfamily))
      continue;
    IndexPath* scan =
        create_index_path(root, index, index_conditions(root, index, outer), list_of(ordering), lappend_int(NIL, 0),
                          list_of(linitial(root->sort_pathkeys)), ForwardScanDirection, false, outer, 1, false);
    // Below the node, a row that the filter rejects is only fetched. The fewer pass, the more have to be.
    const double matches = std::max(scan->path.rows, scan->indexselectivity * table->tuples);
    const double rejected = matches - scan->path.rows;
    const Cost fetching =
        rejected * std::min(1.0, kRowsExamined * matches / scan->path.rows) * kFetchCost * cpu_operator_cost;
    scan->path.startup_cost += fetching;
    scan->path.total_cost = scan->path.startup_cost + scan->path.rows * kDistanceCost * cpu_operator_cost;
    return &scan->path;
  }
  return nullptr;
}

// Without an ordering, or an index for it, a partition is scanned in the cheapest way.
Path* scan_table(PlannerInfo* root, RelOptInfo* table, List* columns, Expr* ordering, Relids outer,
                 double kept_rows) {
  check_stack_depth();
  const RangeTblEntry* entry = root->simple_rte_array[table->relid];
  if (table->fdwroutine != nullptr || entry->tablesample != nullptr || table->lateral_relids != nullptr)
    return nullptr;
  if (!entry->inh) {
    Path* scan = ordering == nullptr ? nullptr : ordered_index_scan(root, table, ordering, outer);
    if (scan != nullptr && kept_rows > 0) cut_off(scan, kept_rows);
    if (scan == nullptr && IS_OTHER_REL(table) && outer == nullptr) scan = table->cheapest_total_path;
    return scan == nullptr ? nullptr : with_columns(root, scan, columns);
  }
  List* parts = NIL;
  for (AppendRelInfo* link : items_of<AppendRelInfo>(root->append_rel_list)) {
    RelOptInfo* child = link->parent_relid == table->relid ? root->simple_rel_array[link->child_relid] : nullptr;
    if (child == nullptr || IS_DUMMY_REL(child)) continue;
    const auto translated = [&](void* expression) {
      return adjust_appendrel_attrs(root, as(expression), 1, &link);
    };
    Path* part = scan_table(root, child, as<List>(translated(columns)), as<Expr>(translated(ordering)), outer,
                            kept_rows * child->rows / std::max(table->rows, child->rows));
    if (part == nullptr) return nullptr;
    parts = lappend(parts, part);
  }
  Path* append = &create_append_path(root, table, parts, NIL, NIL, outer, 0, false, -1)->path;
  append->pathtarget = target_of(root, columns);
  append->pathkeys = NIL;
  return append;
}

// Only inner joins can take their tables in any order.
bool is_freely_joined(PlannerInfo* root) {
  return root->join_info_list == NIL && root->placeholder_list == NIL && !root->hasPseudoConstantQuals;
}

}  // namespace

Path* scan_by_distance(PlannerInfo* root, RelOptInfo* joined, List* columns, Node* distance, int row,
                       double kept_rows) {
  const Call call(distance);
  int position = 0;
  if (!bms_get_singleton_member(pull_varnos(root, call[row]), &position) ||
      root->simple_rel_array[position] == nullptr)
    return nullptr;
  Expr* ordering = ordering_from(root, call, row);
  if (ordering == nullptr || bms_is_member(position, pull_varnos(root, get_rightop(ordering)))) return nullptr;
  RelOptInfo* table = root->simple_rel_array[position];
  if (table == joined) {
    const bool needs_cutoff = root->simple_rte_array[position]->inh;
    return needs_cutoff && kept_rows == 0 ? nullptr
                                          : scan_table(root, table, columns, ordering, nullptr, kept_rows);
  }

  if (kept_rows == 0 || !is_freely_joined(root)) return nullptr;
  Relids outer = bms_difference(joined->relids, table->relids);
  RelOptInfo* others =
      bms_get_singleton_member(outer, &position) ? find_base_rel(root, position) : find_join_rel(root, outer);
  if (others == nullptr || others->cheapest_total_path->param_info != nullptr) return nullptr;
  // The scan takes over all the conditions of the join.
  Path* inner = scan_table(root, table, table->reltarget->exprs, ordering, outer, kept_rows);
  if (inner == nullptr) return nullptr;
  JoinCostWorkspace costs{};
  JoinPathExtraData extra{};
  initial_cost_nestloop(root, &costs, JOIN_INNER, others->cheapest_total_path, inner, &extra);
  Path* loop = with_columns(root,
                            as<Path>(create_nestloop_path(root, joined, JOIN_INNER, &costs, &extra,
                                                          others->cheapest_total_path, inner, NIL, NIL, nullptr)),
                            columns);
  loop->rows = std::min(loop->rows, others->rows * inner->rows);
  return loop;
}

Path* scan_partitions(PlannerInfo* root, RelOptInfo* table, List* columns) {
  return IS_SIMPLE_REL(table) && IS_PARTITIONED_REL(table) ? scan_table(root, table, columns, nullptr, nullptr, 0)
                                                           : nullptr;
}

Path* with_columns(PlannerInfo* root, Path* path, List* columns) {
  return &create_projection_path(root, path->parent, path, target_of(root, columns))->path;
}

void cut_off(Path* path, double rows) {
  if (rows >= path->rows) return;
  path->total_cost = path->startup_cost + (path->total_cost - path->startup_cost) * rows / path->rows;
  path->rows = rows;
}

}  // namespace pg_ged
