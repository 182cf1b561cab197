// More paths for one table: those that screen for `distance <= limit`, and those for ORDER BY distance, id.

#include "extension/index/access_method.hpp"
#include "extension/plans/distance_call.hpp"
#include "extension/server/lists.hpp"

namespace pg_ged {
namespace {

set_rel_pathlist_hook_type previous_paths_hook = nullptr;

// For `distance <= limit` and its like, a condition that drops the rows which are proved to be farther. Or null.
Expr* screening_for(PlannerInfo* root, Expr* condition) {
  if (!is_opclause(condition)) return nullptr;
  const RegProcedure comparison = get_opcode(as<OpExpr>(condition)->opno);
  const bool limits_left = comparison == F_FLOAT8LE || comparison == F_FLOAT8LT || comparison == F_FLOAT8EQ;
  const bool limits_right = comparison == F_FLOAT8GE || comparison == F_FLOAT8GT || comparison == F_FLOAT8EQ;
  // The new condition evaluates the arguments a second time.
  if (!(limits_left || limits_right) || contain_volatile_functions(as(condition)) ||
      contain_subplans(as(condition)))
    return nullptr;
  Node* left = get_leftop(condition);
  Node* right = get_rightop(condition);
  const auto varies = [](Node* side) { return Call(side).distance() && contain_var_clause(side); };
  if (varies(left) && varies(right)) return nullptr;
  Expr* screening = limits_left ? screening_condition(root, left, right) : nullptr;
  return screening == nullptr && limits_right ? screening_condition(root, right, left) : screening;
}

// Each stands where the condition that implies it does, in the joins and under row security. So it changes no
// result.
List* missing_screenings(PlannerInfo* root, List* conditions) {
  List* missing = NIL;
  for (const RestrictInfo* implying : items_of<RestrictInfo>(conditions)) {
    Expr* screening = implying->pseudoconstant ? nullptr : screening_for(root, implying->clause);
    for (const RestrictInfo* known : items_of<RestrictInfo>(conditions)) {
      if (equal(known->clause, screening)) screening = nullptr;
    }
    if (screening == nullptr) continue;
    auto* added = as<RestrictInfo>(memcpy(makeNode(RestrictInfo), implying, sizeof(RestrictInfo)));
    added->clause = screening;
    added->can_join = false;
    added->left_relids = added->right_relids = nullptr;
    added->mergeopfamilies = added->scansel_cache = NIL;
    added->parent_ec = added->left_ec = added->right_ec = nullptr;
    added->hashjoinoperator = added->left_hasheqoperator = added->right_hasheqoperator = InvalidOid;
    added->eval_cost.startup = added->norm_selec = added->outer_selec = -1;
    missing = lappend(missing, added);
  }
  return missing;
}

// Returns whether there were any. The paths so far test them too, since a plan takes its conditions from the table.
bool add_screenings(PlannerInfo* root, RelOptInfo* table, bool has_children) {
  List* of_table = missing_screenings(root, table->baserestrictinfo);
  table->baserestrictinfo = list_concat_copy(table->baserestrictinfo, of_table);
  const Selectivity passing = clauselist_selectivity(root, of_table, 0, JOIN_INNER, nullptr);
  if (of_table != NIL) table->rows = clamp_row_est(table->rows * passing);
  for (Path* path : items_of<Path>(of_table == NIL || has_children ? NIL : table->pathlist))
    path->rows = clamp_row_est(path->rows * passing);

  List* of_joins = missing_screenings(root, table->joininfo);
  for (RestrictInfo* added : items_of<RestrictInfo>(of_joins)) {
    if (IS_OTHER_REL(table)) table->joininfo = lappend(table->joininfo, added);
    if (!IS_OTHER_REL(table)) add_join_clause_to_rels(root, added, added->required_relids);
  }
  return of_table != NIL || of_joins != NIL;
}

void add_index_paths(PlannerInfo* root, RelOptInfo* table, Index position, RangeTblEntry* entry) {
  if (!IS_DUMMY_REL(table) && table->fdwroutine == nullptr) {
    const bool is_screened = add_screenings(root, table, entry->inh);
    bool has_index = false;
    for (const IndexOptInfo* index : items_of<IndexOptInfo>(table->indexlist)) has_index |= is_ged_index(index);
    // The index is offered for the first key alone, and a sort then breaks the ties. The planner does so itself
    // only from version 17, and never if the second key is a distance too.
    List* keys = root->query_pathkeys;
    if (has_index && !entry->inh && entry->tablesample == nullptr && (is_screened || list_length(keys) > 1)) {
      root->query_pathkeys = list_truncate(list_copy(keys), 1);
      check_index_predicates(root, table);
      create_index_paths(root, table);
      root->query_pathkeys = keys;
    }
  }
  if (previous_paths_hook != nullptr) previous_paths_hook(root, table, position, entry);
}

}  // namespace

void install_screening_hook() { previous_paths_hook = std::exchange(set_rel_pathlist_hook, add_index_paths); }

}  // namespace pg_ged
