// Inputs for the top-k node that the planner does not find by itself.

#include "extension/index/access_method.hpp"
#include "extension/plans/top_k.hpp"

namespace pg_ged {
namespace {

// The share of a table that a search without a filter has to look at.
constexpr double kRowsExamined = 0.025;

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
        get_op_opfamily_sortfamily(as<OpExpr>(ordering)->opno, *index->opfamily) == InvalidOid)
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

}  // namespace

PathTarget* TopKInput::target() const {
  PathTarget* target = create_empty_pathtarget();
  target->exprs = columns;
  return set_pathtarget_cost_width(root, target);
}

// Without an ordering, or an index for it, a partition is scanned in the cheapest way.
Path* TopKInput::scan_table(RelOptInfo* table, Expr* ordering, Relids outer, double* scanned) const {
  check_stack_depth();
  const RangeTblEntry* entry = root->simple_rte_array[table->relid];
  if (table->fdwroutine != nullptr || entry->tablesample != nullptr || table->lateral_relids != nullptr)
    return nullptr;
  if (!entry->inh) {
    if (Path* scan = ordering == nullptr ? nullptr : ordered_index_scan(root, table, ordering, outer)) {
      cut_off(scan, kept_rows);
      scan->pathtarget = target();
      return scan;
    }
    *scanned += table->rows;
    if (!IS_OTHER_REL(table) || outer != nullptr) return nullptr;
    return &create_projection_path(root, table, table->cheapest_total_path, target())->path;
  }
  List* parts = NIL;
  for (AppendRelInfo* link : items_of<AppendRelInfo>(kept_rows > 0 ? root->append_rel_list : NIL)) {
    RelOptInfo* child = link->parent_relid == table->relid ? root->simple_rel_array[link->child_relid] : nullptr;
    if (child == nullptr || IS_DUMMY_REL(child)) continue;
    const auto translated = [&](void* tree) { return adjust_appendrel_attrs(root, as(tree), 1, &link); };
    const TopKInput share{root, as<List>(translated(columns)),
                          kept_rows * child->rows / std::max(table->rows, child->rows)};
    parts = lappend(parts, share.scan_table(child, as<Expr>(translated(ordering)), outer, scanned));
  }
  if (parts == NIL || list_member_ptr(parts, nullptr)) return nullptr;
  Path* append = &create_append_path(root, table, parts, NIL, NIL, outer, 0, false, -1)->path;
  append->pathtarget = target();
  append->pathkeys = NIL;
  return append;
}

Path* TopKInput::scan_by_distance(RelOptInfo* joined, const Call& distance, int row, double* scanned) const {
  int number = 0;
  if (!bms_get_singleton_member(pull_varnos(root, distance[row]), &number)) return nullptr;
  RelOptInfo* table = root->simple_rel_array[number];
  // An index returns NULL last.
  Expr* ordering =
      linitial_node(PathKey, root->sort_pathkeys)->pk_nulls_first ? nullptr : ordering_from(root, distance, row);
  if (ordering != nullptr && bms_is_member(number, pull_varnos(root, get_rightop(ordering)))) ordering = nullptr;
  if (table == joined) return scan_table(table, ordering, nullptr, scanned);

  // Only inner joins can take their tables in any order.
  if (table == nullptr || kept_rows == 0 || root->join_info_list != NIL || root->placeholder_list != NIL ||
      root->hasPseudoConstantQuals)
    return nullptr;
  Relids outer = bms_difference(joined->relids, table->relids);
  const RelOptInfo* others =
      bms_get_singleton_member(outer, &number) ? find_base_rel(root, number) : find_join_rel(root, outer);
  Path* of_others = others == nullptr ? nullptr : others->cheapest_total_path;
  if (of_others == nullptr || of_others->param_info != nullptr) return nullptr;
  // The scan takes over all the conditions of the join.
  Path* inner = TopKInput{root, table->reltarget->exprs, kept_rows}.scan_table(table, ordering, outer, scanned);
  if (inner == nullptr) return nullptr;
  JoinCostWorkspace costs{};
  JoinPathExtraData extra{};
  RelOptInfo* cut = as<RelOptInfo>(memcpy(makeNode(RelOptInfo), joined, sizeof(RelOptInfo)));
  cut->reltarget = target();
  cut->rows = clamp_row_est(of_others->rows * inner->rows);
  initial_cost_nestloop(root, &costs, JOIN_INNER, of_others, inner, &extra);
  return as<Path>(create_nestloop_path(root, cut, JOIN_INNER, &costs, &extra, of_others, inner, NIL, NIL, nullptr));
}

void cut_off(Path* path, double rows) {
  if (rows == 0 || rows >= path->rows) return;
  path->total_cost = path->startup_cost + (path->total_cost - path->startup_cost) * rows / path->rows;
  path->rows = rows;
}

}  // namespace pg_ged
