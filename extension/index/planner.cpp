#include <cmath>
#include <tuple>

#include "extension/index/access_method.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// In units of cpu_operator_cost, like the functions' own costs.
constexpr double kSignatureCost = 0.25;
constexpr double kScreeningCost = 200;
constexpr double kDistanceCost = 10000;
// An ordered scan tests the table's own filters before it proves anything, at the cost of fetching the row.
constexpr double kFetchCost = 30;
// Low on purpose: the planner already charges <-> for each row returned.
constexpr double kOrderedRowCost = 100;
// A join's conditions come too late for the scan, which proves every row that they drop. Sorting after the join is
// charged a whole distance for each row, but its cutoff makes that far cheaper; this factor keeps the comparison
// fair.
constexpr double kJoinedRowCost = 30 * kDistanceCost;
// Of the pages, the share whose size is near enough; of the rows, the share whose signature is.
constexpr double kPagesRead = 0.3;
constexpr double kRowsScreened = 0.005;
constexpr double kUnusableCost = 1e100;

// In a compound library, about twice as many rows match with each further edit.
Selectivity selectivity_within(PlannerInfo* root, List* arguments) {
  constexpr double kUnknownDistance = 5;
  constexpr double kTypicalRebuildCost = 100;
  const auto estimate = [&](int argument) {
    const auto* known = reinterpret_cast<Const*>(
        estimate_expression_value(root, static_cast<Node*>(list_nth(arguments, argument))));
    return IsA(known, Const) && !known->constisnull ? std::optional(known->constvalue) : std::nullopt;
  };
  const std::optional<Datum> limit = estimate(2);
  const bool is_relative = list_length(arguments) > 4 && DatumGetBool(estimate(4).value_or(0));
  const double distance =
      limit ? DatumGetFloat8(*limit) * (is_relative ? kTypicalRebuildCost : 1) : kUnknownDistance;
  return distance < 16 ? 1e-5 * std::exp2(distance) : 0.75;
}

// The share of the rows that the table's conditions pass, among those that the index conditions pass.
Selectivity filter_selectivity(const IndexOptInfo* index, Selectivity of_index) {
  return std::min(1.0, index->rel->rows / std::max(1.0, of_index * index->rel->tuples));
}

List* index_condition(SupportRequestIndexCondition* request) {
  if (!is_funcclause(request->node) || request->indexarg > 1) return NIL;
  List* arguments = reinterpret_cast<FuncExpr*>(request->node)->args;
  List* fields = list_insert_nth(list_delete_nth_cell(list_copy(arguments), request->indexarg), 3,
                                 makeBoolConst(request->indexarg == 1, false));
  // Only ged_may_be_within has the argument `relative`.
  if (list_length(arguments) > 4) fields = lappend(fields, makeBoolConst(true, false));
  if (!is_pseudo_constant_for_index(request->root, reinterpret_cast<Node*>(fields), request->index)) return NIL;

  // The operator comes from the index's own family, so no search path is involved.
  Oid ball_operator = InvalidOid;
  Oid ball_type = InvalidOid;
  CatCList* members = SearchSysCacheList1(AMOPSTRATEGY, ObjectIdGetDatum(request->opfamily));
  for (int i = 0; i < members->n_members; ++i) {
    const auto* member = reinterpret_cast<Form_pg_amop>(GETSTRUCT(&members->members[i]->tuple));
    if (member->amopstrategy == kBallStrategy)
      std::tie(ball_operator, ball_type) = std::tie(member->amopopr, member->amoprighttype);
  }
  ReleaseSysCacheList(members);
  if (!is_ged_index(request->index) || ball_operator == InvalidOid) return NIL;

  const int field_count = lookup_rowtype_tupdesc_copy(ball_type, -1)->natts;
  RowExpr* ball = makeNode(RowExpr);
  while (list_length(fields) < field_count) fields = lappend(fields, makeBoolConst(false, false));
  ball->args = fields;
  ball->row_typeid = ball_type;
  ball->row_format = COERCE_EXPLICIT_CAST;
  ball->location = -1;
  request->lossy = false;
  auto* indexed = static_cast<Expr*>(list_nth(arguments, request->indexarg));
  return lappend(NIL, make_opclause(ball_operator, BOOLOID, false, indexed, &ball->xpr, InvalidOid, InvalidOid));
}

}  // namespace

void estimate_cost(PlannerInfo* root, IndexPath* path, double /*loops*/, Cost* startup_cost, Cost* total_cost,
                   Selectivity* selectivity, double* correlation, double* pages) {
  const IndexOptInfo* index = path->indexinfo;
  List* conditions = NIL;
  for (int i = 0; i < list_length(path->indexclauses); ++i) {
    conditions = lappend(conditions, list_nth_node(IndexClause, path->indexclauses, i)->rinfo);
  }
  *selectivity = clauselist_selectivity(root, add_predicate_to_index_quals(path->indexinfo, conditions),
                                        static_cast<int>(index->rel->relid), JOIN_INNER, nullptr);
  *correlation = 0;
  *pages = kPagesRead * index->pages;

  // The planner also offers a scan with no keys, for count(*), and one ordered by two distances.
  const int order_keys = list_length(path->indexorderbys);
  if (order_keys > 1 || (order_keys == 0 && conditions == NIL)) {
    *startup_cost = *total_cost = kUnusableCost;
    mark_disabled(path);
    return;
  }
  double page_cost = 0;
  get_tablespace_page_costs(index->reltablespace, nullptr, &page_cost);
  const double per_row = kPagesRead * kSignatureCost + kRowsScreened * kScreeningCost;
  const Cost filtering = *pages * page_cost + index->tuples * per_row * cpu_operator_cost;
  const double matches = *selectivity * index->rel->tuples;
  if (order_keys == 0) {
    *startup_cost = 0;
    *total_cost = filtering + matches * kScreeningCost / 2 * cpu_operator_cost;
    return;
  }
  const Selectivity passing = filter_selectivity(index, *selectivity);
  const bool is_joined = bms_membership(root->all_baserels) == BMS_MULTIPLE;
  *startup_cost = filtering + matches * (1 - passing) * kFetchCost * cpu_operator_cost;
  *total_cost =
      *startup_cost + matches * passing * (is_joined ? kJoinedRowCost : kOrderedRowCost) * cpu_operator_cost;
}

}  // namespace pg_ged

SQL_FUNCTION(ged_within_support) {
  auto* request = reinterpret_cast<Node*>(PG_GETARG_POINTER(0));
  if (IsA(request, SupportRequestIndexCondition)) {
    PG_RETURN_POINTER(pg_ged::index_condition(castNode(SupportRequestIndexCondition, request)));
  }
  if (IsA(request, SupportRequestSelectivity)) {
    auto* estimate = castNode(SupportRequestSelectivity, request);
    estimate->selectivity = pg_ged::selectivity_within(estimate->root, estimate->args);
    PG_RETURN_POINTER(estimate);
  }
  PG_RETURN_POINTER(nullptr);
}
