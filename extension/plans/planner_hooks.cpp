#include "extension/index/access_method.hpp"
#include "extension/plans/distance_call.hpp"
#include "extension/plans/hooks.hpp"

namespace pg_ged {
namespace {

get_relation_info_hook_type previous_relation_hook = nullptr;
set_rel_pathlist_hook_type previous_paths_hook = nullptr;

// Beside `distance <= limit` and its like, a condition that drops the rows which are proved to be farther.
List* with_screening(PlannerInfo* root, List* conditions) {
  for (int i = 0, given = list_length(conditions); i < given; ++i) {
    auto* condition = static_cast<Node*>(list_nth(conditions, i));
    if (!is_opclause(condition)) continue;
    const RegProcedure comparison = get_opcode(reinterpret_cast<OpExpr*>(condition)->opno);
    const bool limits_left = comparison == F_FLOAT8LE || comparison == F_FLOAT8LT || comparison == F_FLOAT8EQ;
    const bool limits_right = comparison == F_FLOAT8GE || comparison == F_FLOAT8GT || comparison == F_FLOAT8EQ;
    // The new condition evaluates the arguments a second time.
    if (!(limits_left || limits_right) || contain_volatile_functions(condition) || contain_subplans(condition))
      continue;
    Node* left = get_leftop(condition);
    Node* right = get_rightop(condition);
    if (is_distance_call(left) && is_distance_call(right) && contain_var_clause(left) && contain_var_clause(right))
      continue;
    Expr* screening = limits_left ? screening_condition(root, left, right) : nullptr;
    if (screening == nullptr && limits_right) screening = screening_condition(root, right, left);
    if (screening != nullptr) conditions = list_append_unique(conditions, screening);
  }
  return conditions;
}

void add_screening(PlannerInfo* root, Node* join_tree) {
  if (join_tree == nullptr) return;
  check_stack_depth();
  Node** conditions = nullptr;
  if (IsA(join_tree, FromExpr)) {
    auto* from = castNode(FromExpr, join_tree);
    for (int i = 0; i < list_length(from->fromlist); ++i)
      add_screening(root, static_cast<Node*>(list_nth(from->fromlist, i)));
    conditions = &from->quals;
  } else if (IsA(join_tree, JoinExpr)) {
    auto* join = castNode(JoinExpr, join_tree);
    add_screening(root, join->larg);
    add_screening(root, join->rarg);
    conditions = &join->quals;
  }
  if (conditions != nullptr && *conditions != nullptr && IsA(*conditions, List))
    *conditions = reinterpret_cast<Node*>(with_screening(root, castNode(List, *conditions)));
}

// This is the one hook that runs after subqueries are pulled up and conditions simplified, but before the
// conditions are handed out to tables and joins. For a partition that has already happened.
void on_relation(PlannerInfo* root, Oid table, bool has_children, RelOptInfo* relation) {
  if (previous_relation_hook != nullptr) previous_relation_hook(root, table, has_children, relation);
  if (relation->reloptkind != RELOPT_BASEREL) return;
  add_screening(root, reinterpret_cast<Node*>(root->parse->jointree));
}

// For ORDER BY distance, id: offers the index for the first key alone, and an incremental sort then breaks the
// ties. The planner does so itself only from version 17, and never if the second key is a distance too.
void on_paths(PlannerInfo* root, RelOptInfo* relation, Index position, RangeTblEntry* entry) {
  List* keys = root->query_pathkeys;
  bool has_index = false;
  for (int i = 0; i < list_length(relation->indexlist); ++i)
    has_index |= is_ged_index(list_nth_node(IndexOptInfo, relation->indexlist, i));
  if (has_index && list_length(keys) > 1 && !entry->inh && entry->tablesample == nullptr &&
      !IS_DUMMY_REL(relation)) {
    root->query_pathkeys = list_truncate(list_copy(keys), 1);
    create_index_paths(root, relation);
    root->query_pathkeys = keys;
  }
  if (previous_paths_hook != nullptr) previous_paths_hook(root, relation, position, entry);
}

}  // namespace

void install_planner_hooks() {
  previous_relation_hook = std::exchange(get_relation_info_hook, on_relation);
  previous_paths_hook = std::exchange(set_rel_pathlist_hook, on_paths);
}

}  // namespace pg_ged
