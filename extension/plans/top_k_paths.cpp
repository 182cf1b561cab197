// Offers the planner the top-k node for a query that is ordered by a distance.

#include <cmath>

#include "extension/index/costs.hpp"
#include "extension/plans/distance_call.hpp"
#include "extension/plans/hooks.hpp"
#include "extension/plans/ordered_scans.hpp"
#include "extension/plans/top_k_node.hpp"
#include "extension/server/lists.hpp"

namespace pg_ged {
namespace {

create_upper_paths_hook_type previous_upper_hook = nullptr;

// Whether the column is computed early, for grouping or for a window.
bool is_grouping_key(const Query* query, Index column) {
  List* keys = list_copy(query->groupClause);
  for (const WindowClause* window : items_of<WindowClause>(query->windowClause))
    keys = list_concat(list_concat(keys, window->partitionClause), window->orderClause);
  return get_sortgroupref_clause_noerr(column, keys) != nullptr;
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
  return is_sorted_by && !contain_volatile_functions(key) && !is_grouping_key(query, first->tleSortGroupRef)
             ? key
             : nullptr;
}

class TopKPlanner {
 public:
  TopKPlanner(PlannerInfo* root, RelOptInfo* input, RelOptInfo* ordered, Node* distance)
      : root_(root), input_(input), ordered_(ordered), target_(root->upper_targets[UPPERREL_WINDOW]) {
    const Query* query = root->parse;
    top_k_.distance = distance;
    top_k_.keeps_ties = list_length(query->sortClause) > 1 || query->limitOption == LIMIT_OPTION_WITH_TIES;
    top_k_.has_row_security = root->qual_security_level > 0;
    // Rows that cannot be locked are skipped before they are counted. The node evaluates the counts a second time.
    Node* counts = as(list_of(query->limitCount, query->limitOffset));
    const bool has_limit = query->limitCount != nullptr &&
                           !(IsA(query->limitCount, Const) && as<Const>(query->limitCount)->constisnull);
    if (has_limit && query->rowMarks == NIL && !contain_volatile_functions(counts) && !contain_subplans(counts)) {
      top_k_.count = query->limitCount;
      top_k_.offset = query->limitOffset;
      kept_rows_ = root->limit_tuples > 0 ? root->limit_tuples : kUsualRows;
    }
    is_parallel_safe_ = ordered->consider_parallel && is_parallel_safe(root, counts);
    for (int i = 0; Expr * column : items_of<Expr>(target_->exprs)) {
      constexpr int kWhole = PVC_INCLUDE_AGGREGATES | PVC_INCLUDE_WINDOWFUNCS | PVC_INCLUDE_PLACEHOLDERS;
      const bool is_given = is_grouping_key(query, get_pathtarget_sortgroupref(target_, i++));
      columns_ = list_concat_unique(columns_, is_given ? list_of(column) : pull_var_clause(as(column), kWhole));
    }
  }

  void add_paths() {
    // Adding a path may free others, so all are made first.
    List* paths = NIL;
    const auto offer = [&](Path* path) { paths = path == nullptr ? paths : lappend(paths, finished(path)); };
    if (!IS_UPPER_REL(input_) && !linitial_node(PathKey, root_->sort_pathkeys)->pk_nulls_first) {
      for (const int row : {0, 1})
        offer(node_over(scan_by_distance(root_, input_, columns_, top_k_.distance, row, kept_rows_)));
    }
    if (kept_rows_ > 0) {
      offer(node_over(scan_partitions(root_, input_, columns_)));
      for (Path* sorted : items_of<Path>(ordered_->pathlist)) offer(node_over(before_distance(sorted)));
    }
    if (kept_rows_ > 0 && is_parallel_safe_ && !IS_UPPER_REL(input_) && input_->partial_pathlist != NIL) {
      // Each process has a cutoff of its own.
      if (Path* part = node_over(before_distance(as<Path>(linitial(input_->partial_pathlist))))) {
        double rows = part->rows * part->parallel_workers;
        offer(&create_gather_path(root_, ordered_, part, target_, nullptr, &rows)->path);
      }
    }
    for (Path* path : items_of<Path>(paths)) add_path(ordered_, path);
  }

 private:
  static constexpr double kUsualRows = 10;

  // One of the planner's own paths, without its sort and its distances. Null if it computes them further down.
  Path* before_distance(Path* path) const {
    while (IsA(path, ProjectionPath) || IsA(path, SortPath) || IsA(path, IncrementalSortPath))
      path = IsA(path, ProjectionPath) ? as<ProjectionPath>(path)->subpath : as<SortPath>(path)->subpath;
    const bool can_leave_out =
        IS_UPPER_REL(input_) ? IsA(path, AggPath) || IsA(path, GroupPath) || IsA(path, WindowAggPath)
                             : path->parent == input_ && !list_member(path->pathtarget->exprs, top_k_.distance);
    if (!can_leave_out) return nullptr;
    Path* input = with_columns(root_, path, columns_);
    if (is_ordered(input)) cut_off(input, kept_rows_);
    return input;
  }

  bool is_ordered(const Path* path) const {
    return path->pathkeys != NIL && linitial(path->pathkeys) == linitial(root_->sort_pathkeys);
  }

  // The tables of this query, and not of its subqueries, whose scans have orderings of their own.
  Relids scanned_tables() const {
    Relids tables = nullptr;
    for (int i = 1; i < root_->simple_rel_array_size && !IS_UPPER_REL(input_); ++i) {
      const RelOptInfo* table = root_->simple_rel_array[i];
      if (table != nullptr && table->indexlist != NIL) tables = bms_add_member(tables, i);
    }
    return tables;
  }

  Path* node_over(Path* input) const {
    if (input == nullptr) return nullptr;
    TopK top_k = top_k_;
    top_k.is_input_ordered = is_ordered(input);
    Path* node = &make_top_k_path(top_k, input)->path;
    node->parent = fetch_upper_rel(root_, UPPERREL_ORDERED, scanned_tables());
    node->pathtarget = target_;
    node->pathkeys = input->pathkeys;
    node->parallel_safe = is_parallel_safe_ && input->parallel_safe;
    node->parallel_workers = input->parallel_workers;
    // In a random order, the i-th row is among the k best so far with a chance of k / i.
    const bool is_cut = kept_rows_ > 0 && input->rows > kept_rows_;
    node->rows = is_cut ? kept_rows_ * (1 + std::log(input->rows / kept_rows_)) : input->rows;
    const double work = top_k.is_input_ordered ? 0 : input->rows * kScreeningCost + node->rows * kDistanceCost;
    node->startup_cost = input->startup_cost;
    node->total_cost = input->total_cost + work * cpu_operator_cost;
    inherit_disabled(node, input);
    return node;
  }

  Path* finished(Path* path) const {
    if (!pathkeys_contained_in(root_->sort_pathkeys, path->pathkeys))
      path = &create_sort_path(root_, ordered_, path, root_->sort_pathkeys, root_->limit_tuples)->path;
    PathTarget* final_target = root_->upper_targets[UPPERREL_ORDERED];
    return final_target == target_ ? path : &create_projection_path(root_, ordered_, path, final_target)->path;
  }

  PlannerInfo* root_;
  RelOptInfo* input_;
  RelOptInfo* ordered_;
  PathTarget* target_;   // of the rows that are sorted
  List* columns_ = NIL;  // what the node needs for those
  TopK top_k_{};
  double kept_rows_ = 0;  // 0 without a LIMIT
  bool is_parallel_safe_ = false;
};

void add_top_k_paths(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input, RelOptInfo* output,
                     void* extra) {
  if (previous_upper_hook != nullptr) previous_upper_hook(root, stage, input, output, extra);
  // A foreign server that can search for itself does better.
  if (stage != UPPERREL_ORDERED || IS_DUMMY_REL(input) || input->fdwroutine != nullptr) return;
  if (Node* distance = leading_distance(root)) TopKPlanner(root, input, output, distance).add_paths();
}

}  // namespace

void install_top_k_hook() {
  register_top_k_node();
  previous_upper_hook = std::exchange(create_upper_paths_hook, add_top_k_paths);
}

}  // namespace pg_ged
