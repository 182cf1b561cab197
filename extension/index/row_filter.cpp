#include "extension/index/row_filter.hpp"

#include "extension/plans/node_notes.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// In units of cpu_operator_cost. A dearer condition, such as another distance, is left to the executor.
constexpr double kMostConditionCost = 500;

struct OfferedScan {
  IndexScanState* node;
  ExprState* conditions;
};

// The conditions that may be tested twice, up to the first that may not. Their order keeps row security first.
List* repeatable_conditions(List* conditions) {
  List* repeatable = NIL;
  for (int i = 0; i < list_length(conditions); ++i) {
    auto* condition = static_cast<Node*>(list_nth(conditions, i));
    if (contain_subplans(condition) || contain_volatile_functions(condition)) break;
    QualCost cost{};
    cost_qual_eval_node(&cost, condition, nullptr);
    if (cost.per_tuple > kMostConditionCost * cpu_operator_cost) break;
    repeatable = lappend(repeatable, condition);
  }
  return repeatable;
}

}  // namespace

void RowFilter::offer(IndexScanState* node) {
  PlanState* state = &node->ss.ps;
  NodeNotes<OfferedScan>::add({node, ExecInitQual(repeatable_conditions(state->plan->qual), state)});
}

void RowFilter::start(IndexScanDesc scan) {
  const OfferedScan* offered =
      NodeNotes<OfferedScan>::find([&](const OfferedScan& note) { return note.node->iss_ScanDesc == scan; });
  *this = {};
  if (offered == nullptr) return;
  node_ = offered->node;
  conditions_ = offered->conditions;
}

// The node is waiting for its next row, so its slot and its expression context are free.
bool RowFilter::passes(ItemPointerData row) {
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
