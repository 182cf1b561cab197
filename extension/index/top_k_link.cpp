#include "extension/index/top_k_link.hpp"

#include "extension/server/fence.hpp"
#include "extension/server/lists.hpp"

namespace pg_ged {
namespace {

// In units of cpu_operator_cost. A dearer condition, such as another distance, is left to the executor.
constexpr double kMostConditionCost = 500;

// The conditions that may be tested twice, up to the first that may not. Their order keeps row security first.
List* repeatable_conditions(List* conditions) {
  List* repeatable = NIL;
  for (Node* condition : items_of<Node>(conditions)) {
    if (contain_subplans(condition) || contain_volatile_functions(condition)) break;
    QualCost cost{};
    cost_qual_eval_node(&cost, condition, nullptr);
    if (cost.per_tuple > kMostConditionCost * cpu_operator_cost) break;
    repeatable = lappend(repeatable, condition);
  }
  return repeatable;
}

}  // namespace

// The executor hands the ordering's key to the scan, and nobody calls the key's function.
void LinkedScan::link(IndexScanState* node, TopKLink* top_k, bool has_row_security) {
  PlanState* state = &node->ss.ps;
  auto* linked = new (palloc(sizeof(LinkedScan))) LinkedScan();
  linked->top_k_ = top_k;
  linked->node_ = node;
  // An index condition may be a policy, and the user's conditions must not see a row before that is settled.
  if (!has_row_security || node->iss_NumScanKeys == 0)
    linked->conditions_ = ExecInitQual(repeatable_conditions(state->plan->qual), state);
  node->iss_OrderByKeys->sk_func.fn_extra = linked;
}

LinkedScan LinkedScan::of(IndexScanDesc scan) {
  const void* linked = scan->numberOfOrderBys == 0 ? nullptr : scan->orderByData->sk_func.fn_extra;
  return linked == nullptr ? LinkedScan() : *static_cast<const LinkedScan*>(linked);
}

// The node is waiting for its next row, so its slot and its expression context are free.
bool LinkedScan::passes(ItemPointerData row) {
  if (node_ == nullptr) return true;
  const bool is_wanted = call_server([&] {
    IndexScanDesc scan = node_->iss_ScanDesc;
    TupleTableSlot* slot = node_->ss.ss_ScanTupleSlot;
    ItemPointerData version = row;
    bool has_more_versions = false;
    if (!table_index_fetch_tuple(scan->xs_heapfetch, &version, scan->xs_snapshot, slot, &has_more_versions,
                                 nullptr))
      return false;
    ExprContext* context = node_->ss.ps.ps_ExprContext;
    context->ecxt_scantuple = slot;
    if (ExecQualAndReset(conditions_, context)) return true;
    InstrCountFiltered1(node_, 1);
    return false;
  });
  ++tested_;
  rejected_ += static_cast<int>(!is_wanted);
  return is_wanted;
}

}  // namespace pg_ged
