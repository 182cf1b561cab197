// Offers the planner the top-k node for a query that is ordered by a distance.

#include "extension/index/access_method.hpp"
#include "extension/plans/top_k.hpp"

namespace pg_ged {
namespace {

create_upper_paths_hook_type previous_upper_hook = nullptr;

// The expressions that are computed early, for grouping or for a window.
List* grouping_keys(PlannerInfo* root) {
  List* keys = list_copy(root->parse->groupClause);
  for (const WindowClause* window : items_of<WindowClause>(root->parse->windowClause))
    keys = list_concat(list_concat(keys, window->partitionClause), window->orderClause);
  return get_sortgrouplist_exprs(keys, root->processed_tlist);
}

// The first key of ORDER BY, if that puts the nearest graphs first and the node can compute it. Otherwise null.
Node* leading_distance(PlannerInfo* root) {
  const Query* query = root->parse;
  if (root->sort_pathkeys == NIL || query->setOperations != nullptr || query->distinctClause != NIL ||
      query->groupingSets != NIL || query->hasTargetSRFs)
    return nullptr;
  auto* first = linitial_node(SortGroupClause, query->sortClause);
  Node* key = get_sortgroupclause_expr(first, root->processed_tlist);
  const std::optional<Distance> kind = Call(key).distance();
  if (!kind || get_opcode(first->sortop) != (kind == Distance::similarity ? F_FLOAT8GT : F_FLOAT8LT))
    return nullptr;
  // A key that a condition fixes is left out of the sort.
  const bool is_sorted_by = make_pathkeys_for_sortclauses(root, list_of(first), root->processed_tlist) != NIL;
  return is_sorted_by && !contain_volatile_functions(key) && !list_member(grouping_keys(root), key) ? key : nullptr;
}

// What the node must be given to compute the rows that are sorted.
List* input_columns(PlannerInfo* root, const PathTarget* sorted) {
  constexpr int kWhole = PVC_INCLUDE_AGGREGATES | PVC_INCLUDE_WINDOWFUNCS | PVC_INCLUDE_PLACEHOLDERS;
  List* columns = NIL;
  for (Node* column : items_of<Node>(sorted->exprs)) {
    const bool is_given = list_member(grouping_keys(root), column);
    columns = list_concat_unique(columns, is_given ? list_of(column) : pull_var_clause(column, kWhole));
  }
  return columns;
}

// The count and the offset, if the node can drop rows by them. Otherwise two NULLs.
List* limits_of(const Query* query) {
  Node* none = as(makeNullConst(INT8OID, -1, InvalidOid));
  List* limits = list_of(query->limitCount != nullptr ? query->limitCount : none,
                         query->limitOffset != nullptr ? query->limitOffset : none);
  // Rows that cannot be locked are skipped before they are counted. The node evaluates the counts a second time.
  const bool apply =
      query->rowMarks == NIL && !contain_volatile_functions(as(limits)) && !contain_subplans(as(limits));
  return apply ? limits : list_of(none, none);
}

// A path's private list is the settings, the limits and the distance.
Plan* make_top_k_plan(PlannerInfo* /*root*/, RelOptInfo* /*relation*/, CustomPath* path, List* columns,
                      List* /*conditions*/, List* inputs) {
  CustomScan* plan = makeNode(CustomScan);
  Node* distance = as(lthird(path->custom_private));
  plan->methods = &kTopKMethods;
  plan->scan.plan.targetlist = columns;
  outerPlan(plan) = as<Plan>(linitial(inputs));
  plan->custom_scan_tlist =
      add_to_flat_tlist(as<List>(copyObjectImpl(outerPlan(plan)->targetlist)), list_of(distance));
  plan->custom_private = as<List>(linitial(path->custom_private));
  plan->custom_exprs = list_concat_copy(as<List>(lsecond(path->custom_private)), Call(distance).arguments);
  return &plan->scan.plan;
}

struct TopKPlanner {
  static constexpr CustomPathMethods kMethods{"Nearest Graphs", make_top_k_plan, nullptr};
  static constexpr double kUsualRows = 10;

  PlannerInfo* root;
  RelOptInfo* unsorted;
  RelOptInfo* sorted;
  Node* distance;
  PathTarget* target = root->upper_targets[UPPERREL_WINDOW];  // of the rows that are sorted
  List* limits = limits_of(root->parse);
  bool has_limit = !IsA(linitial(limits), Const) || !linitial_node(Const, limits)->constisnull;
  TopKInput input{root, input_columns(root, target),
                  !has_limit               ? 0
                  : root->limit_tuples > 0 ? root->limit_tuples
                                           : kUsualRows};

  void add_paths() const {
    for (Path* path : items_of<Path>(has_limit ? list_copy(sorted->pathlist) : NIL)) offer(node_within(path));
    if (IS_UPPER_REL(unsorted)) return;
    for (const int row : {0, 1}) {
      double scanned = 0;
      if (Path* scan = input.scan_by_distance(unsorted, Call(distance), row, &scanned))
        offer(node_over(scan, scanned));
    }
    // Each process has a cutoff of its own.
    Path* part = has_limit && unsorted->partial_pathlist != NIL
                     ? node_within(as<Path>(linitial(unsorted->partial_pathlist)))
                     : nullptr;
    if (part == nullptr || !part->parallel_safe) return;
    double rows = part->rows * part->parallel_workers;
    offer(&create_gather_path(root, sorted, part, target, nullptr, &rows)->path);
  }

  bool is_ordered(const Path* path) const {
    return path->pathkeys != NIL && linitial(path->pathkeys) == linitial(root->sort_pathkeys);
  }

  // In place of the sort and the distances of one of the planner's own paths. Null if it computes them further
  // down.
  Path* node_within(Path* path) const {
    while (IsA(path, ProjectionPath) || IsA(path, SortPath) || IsA(path, IncrementalSortPath))
      path = IsA(path, ProjectionPath) ? as<ProjectionPath>(path)->subpath : as<SortPath>(path)->subpath;
    const bool groups = IsA(path, AggPath) || IsA(path, GroupPath) || IsA(path, WindowAggPath);
    if (!groups &&
        (path->parent != unsorted || IS_UPPER_REL(unsorted) || list_member(path->pathtarget->exprs, distance)))
      return nullptr;
    path = &create_projection_path(root, path->parent, path, input.target())->path;
    if (is_ordered(path)) cut_off(path, input.kept_rows);
    return node_over(path, is_ordered(path) ? 0 : path->rows);
  }

  // `scanned` of the rows come without a distance.
  Path* node_over(Path* rows, double scanned) const {
    const Query* query = root->parse;
    const bool keeps_ties = list_length(query->sortClause) > 1 || query->limitOption == LIMIT_OPTION_WITH_TIES;
    List* settings = lappend_int(NIL, static_cast<int>(*Call(distance).distance()));
    for (const bool setting : {keeps_ties, root->qual_security_level > 0, is_ordered(rows)})
      settings = lappend_int(settings, static_cast<int>(setting));
    // Those of this query, and not of its subqueries, whose scans have orderings of their own.
    Relids tables = nullptr;
    for (RelOptInfo* table : std::span(root->simple_rel_array, root->simple_rel_array_size)) {
      if (table != nullptr && table->indexlist != NIL) tables = bms_add_members(tables, table->relids);
    }
    CustomPath* custom = makeNode(CustomPath);
    custom->methods = &kMethods;
    custom->custom_paths = list_of(rows);
    custom->custom_private = list_of(settings, limits, distance);

    Path* node = &(custom->path = *rows);
    NodeSetTag(node, T_CustomPath);
    node->pathtype = T_CustomScan;
    node->parent = fetch_upper_rel(root, UPPERREL_ORDERED, tables);
    node->pathtarget = target;
    node->parallel_aware = false;
    node->parallel_safe &= sorted->consider_parallel && is_parallel_safe(root, as(limits));
    // In a random order, the i-th row is among the k best so far with a chance of k / i.
    const double kept = input.kept_rows;
    const double solved = scanned > kept ? kept * (1 + std::log(scanned / kept)) : scanned;
    node->rows = clamp_row_est(rows->rows - scanned + solved);
    node->total_cost += (scanned * kScreeningCost + solved * kDistanceCost) * cpu_operator_cost;
    return node;
  }

  // Not with add_path(), which would free the paths that it beats, while this one still uses them.
  void offer(Path* path) const {
    if (path == nullptr) return;
    if (!pathkeys_contained_in(root->sort_pathkeys, path->pathkeys))
      path = &create_sort_path(root, sorted, path, root->sort_pathkeys, root->limit_tuples)->path;
    PathTarget* final_target = root->upper_targets[UPPERREL_ORDERED];
    if (final_target != target) path = &create_projection_path(root, sorted, path, final_target)->path;
    sorted->pathlist = lappend(sorted->pathlist, path);
  }
};

void add_top_k_paths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input, RelOptInfo* output,
                     void* extra) {
  if (previous_upper_hook != nullptr) previous_upper_hook(root, stage, input, output, extra);
  // A foreign server that can search for itself does better.
  if (stage != UPPERREL_ORDERED || IS_DUMMY_REL(input) || input->fdwroutine != nullptr) return;
  if (Node* distance = leading_distance(root)) TopKPlanner{root, input, output, distance}.add_paths();
}

}  // namespace

void install_top_k_hook() {
  RegisterCustomScanMethods(&kTopKMethods);
  previous_upper_hook = std::exchange(create_upper_paths_hook, add_top_k_paths);
}

}  // namespace pg_ged
