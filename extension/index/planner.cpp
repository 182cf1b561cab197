#include <cmath>
#include <tuple>

#include "extension/index/access_method.hpp"
#include "extension/index/ball.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// In units of cpu_operator_cost, like the functions' own costs.
constexpr double kSignatureCost = 0.25;
constexpr double kScreeningCost = 200;
// Low on purpose. The planner already charges <-> for each row returned, and it takes many filters to be far
// more selective than they are; guessing wrong costs much more with a sequential scan than with the index.
constexpr double kOrderedRowCost = 100;
// Of the pages, the share whose size is near enough; of the rows, the share whose signature is.
constexpr double kPagesRead = 0.3;
constexpr double kRowsScreened = 0.005;
constexpr double kUnusableCost = 1e100;

// In a compound library, about twice as many rows match with each further edit.
Selectivity selectivity_within(Node* max_distance) {
  constexpr double kUnknownDistance = 5;
  const auto* known = reinterpret_cast<Const*>(max_distance);
  const double distance =
      IsA(max_distance, Const) && !known->constisnull ? DatumGetFloat8(known->constvalue) : kUnknownDistance;
  return distance < 16 ? 1e-5 * std::exp2(distance) : 0.75;
}

List* index_condition(SupportRequestIndexCondition* request) {
  if (!is_funcclause(request->node) || request->indexarg > 1) return NIL;
  List* arguments = reinterpret_cast<FuncExpr*>(request->node)->args;
  List* fields = lappend(list_delete_nth_cell(list_copy(arguments), request->indexarg),
                         makeBoolConst(request->indexarg == 1, false));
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
  if (request->index->amcostestimate != reinterpret_cast<decltype(request->index->amcostestimate)>(estimate_cost) ||
      ball_operator == InvalidOid) {
    return NIL;
  }

  RowExpr* ball = makeNode(RowExpr);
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
  *startup_cost = order_keys > 0 ? filtering : 0;
  *total_cost = filtering + matches * (order_keys > 0 ? kOrderedRowCost : kScreeningCost / 2) * cpu_operator_cost;
}

}  // namespace pg_ged

SQL_FUNCTION(ged_within_support) {
  auto* request = reinterpret_cast<Node*>(PG_GETARG_POINTER(0));
  if (IsA(request, SupportRequestIndexCondition)) {
    PG_RETURN_POINTER(pg_ged::index_condition(castNode(SupportRequestIndexCondition, request)));
  }
  if (IsA(request, SupportRequestSelectivity)) {
    auto* estimate = castNode(SupportRequestSelectivity, request);
    Node* max_distance = estimate_expression_value(estimate->root, static_cast<Node*>(list_nth(estimate->args, 2)));
    estimate->selectivity = pg_ged::selectivity_within(max_distance);
    PG_RETURN_POINTER(estimate);
  }
  PG_RETURN_POINTER(nullptr);
}
