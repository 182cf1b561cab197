#include "extension/plans/distance_call.hpp"

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

extern "C" PGDLLEXPORT Datum ged_distance_support(PG_FUNCTION_ARGS);

namespace pg_ged {
namespace {

template <class... Items>
List* list_of(Items*... items) {
  List* list = NIL;
  ((list = lappend(list, items)), ...);
  return list;
}

Node* node_at(const List* list, int position) { return static_cast<Node*>(list_nth(list, position)); }

// A call of a function, or of an operator's function.
struct Call {
  Oid function = InvalidOid;
  List* arguments = NIL;

  explicit Call(const Node* expression) {
    if (is_funcclause(expression)) {
      const auto* call = reinterpret_cast<const FuncExpr*>(expression);
      function = call->funcid;
      arguments = call->args;
    } else if (is_opclause(expression)) {
      const auto* call = reinterpret_cast<const OpExpr*>(expression);
      function = get_opcode(call->opno);
      arguments = call->args;
    }
  }

  Node* operator[](int argument) const { return node_at(arguments, argument); }
  std::string_view name() const { return get_func_name(function); }
  bool takes_model() const { return list_length(arguments) > 2 && exprType((*this)[2]) == TEXTOID; }

  // Other objects of the extension are found in this function's schema, by their exact types: never by a search
  // path.
  Expr* call_sibling(const char* sibling, List* with) const {
    std::array<Oid, FUNC_MAX_ARGS> types{};
    for (int i = 0; i < list_length(with); ++i) types[i] = getBaseType(exprType(node_at(with, i)));
    const Oid found = GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(sibling),
                                      PointerGetDatum(buildoidvector(types.data(), list_length(with))),
                                      ObjectIdGetDatum(get_func_namespace(function)));
    if (found == InvalidOid) elog(ERROR, "function %s of pg_ged is missing", sibling);
    return &makeFuncExpr(found, get_func_rettype(found), with, InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL)->xpr;
  }
  Expr* call_distance_operator(Node* left, Node* right) const {
    const Oid found = GetSysCacheOid4(
        OPERNAMENSP, Anum_pg_operator_oid, CStringGetDatum("<->"), ObjectIdGetDatum(getBaseType(exprType(left))),
        ObjectIdGetDatum(getBaseType(exprType(right))), ObjectIdGetDatum(get_func_namespace(function)));
    if (found == InvalidOid) elog(ERROR, "operator <-> of pg_ged is missing");
    Expr* call = make_opclause(found, FLOAT8OID, false, reinterpret_cast<Expr*>(left),
                               reinterpret_cast<Expr*>(right), InvalidOid, InvalidOid);
    set_opfuncid(reinterpret_cast<OpExpr*>(call));
    return call;
  }
};

std::optional<Datum> constant_of(const Node* expression) {
  const auto* constant = reinterpret_cast<const Const*>(expression);
  return IsA(expression, Const) && !constant->constisnull ? std::optional(constant->constvalue) : std::nullopt;
}

Node* unit_costs() {
  const Datum empty = DirectFunctionCall1(jsonb_in, CStringGetDatum("{}"));
  return reinterpret_cast<Node*>(makeConst(JSONBOID, -1, InvalidOid, -1, empty, false, false));
}

Node* field_of(Node* composite, AttrNumber field, Oid type) {
  FieldSelect* select = makeNode(FieldSelect);
  select->arg = reinterpret_cast<Expr*>(composite);
  select->fieldnum = field;
  select->resulttype = type;
  select->resulttypmod = -1;
  return reinterpret_cast<Node*>(select);
}

// ged_approx or ged_relative, with the effort and the method of <->.
bool equals_operator(const Call& call) {
  if ((call.name() != "ged_approx" && call.name() != "ged_relative") || call.takes_model()) return false;
  const std::optional<Datum> effort = constant_of(call[3]);
  if (!effort || DatumGetFloat8(*effort) != 1) return false;
  if (call.name() == "ged_relative") return true;
  const std::optional<Datum> method = constant_of(call[4]);
  return method && bytes_of(*method) == "auto";
}

// The same value as an operator, by which alone an index can order; or null.
Expr* as_operator(PlannerInfo* root, const Call& call) {
  if (!equals_operator(call)) return nullptr;
  const bool relative = call.name() == "ged_relative";
  Node* costs = call[2];
  if (!relative && equal(costs, unit_costs())) return call.call_distance_operator(call[0], call[1]);

  const bool row_is_first = contain_var_clause(call[0]);
  if (row_is_first == contain_var_clause(call[1]) || contain_var_clause(costs)) return nullptr;
  if (row_is_first) costs = reinterpret_cast<Node*>(call.call_sibling("ged_reversed_costs", list_of(costs)));
  Expr* query =
      call.call_sibling("ged_query", list_of(call[row_is_first ? 1 : 0], costs, makeBoolConst(relative, false)));
  return call.call_distance_operator(call[row_is_first ? 0 : 1],
                                     eval_const_expressions(root, reinterpret_cast<Node*>(query)));
}

}  // namespace

bool is_distance_call(const Node* expression) {
  const Oid function = Call(expression).function;
  const Oid support = function < FirstNormalObjectId ? InvalidOid : get_func_support(function);
  if (support == InvalidOid) return false;
  FmgrInfo info;
  fmgr_info(support, &info);
  return info.fn_addr == ged_distance_support;
}

Expr* screening_condition(PlannerInfo* root, Node* expression, Node* limit) {
  if (!is_distance_call(expression)) return nullptr;
  const Call call(static_cast<Node*>(copyObjectImpl(expression)));
  const std::string_view name = call.name();
  if (name == "ged_similarity") return nullptr;

  Node* from = call[0];
  Node* to = call[1];
  Node* costs = nullptr;
  Node* relative = makeBoolConst(name == "ged_relative", false);
  if (name == "ged_distance_from_query" || name == "ged_distance_to_graph") {
    if (name == "ged_distance_from_query") std::swap(from, to);
    costs = field_of(from, 2, JSONBOID);
    relative = field_of(from, 3, BOOLOID);
    from = field_of(from, 1, getBaseType(exprType(to)));
  } else {
    costs = name == "ged_distance" ? unit_costs() : call[call.takes_model() ? 5 : 2];
  }
  List* arguments = list_of(from, to, copyObjectImpl(limit), costs, relative);
  return reinterpret_cast<Expr*>(
      eval_const_expressions(root, reinterpret_cast<Node*>(call.call_sibling("ged_may_be_within", arguments))));
}

}  // namespace pg_ged

SQL_FUNCTION(ged_distance_support) {
  auto* request = reinterpret_cast<Node*>(PG_GETARG_POINTER(0));
  if (!IsA(request, SupportRequestSimplify)) PG_RETURN_POINTER(nullptr);
  const auto* simplify = castNode(SupportRequestSimplify, request);
  PG_RETURN_POINTER(pg_ged::as_operator(simplify->root, pg_ged::Call(reinterpret_cast<Node*>(simplify->fcall))));
}
