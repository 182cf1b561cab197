#include "extension/index/access_method.hpp"
#include "extension/index/row_filter.hpp"
#include "extension/plans/hooks.hpp"
#include "extension/plans/sort_cutoff.hpp"

namespace pg_ged {
namespace {

ExecutorStart_hook_type previous_start_hook = nullptr;

bool visit_node(PlanState* node, void* parent) {
  if (IsA(node, IndexScanState)) {
    auto* scan = castNode(IndexScanState, node);
    if (scan->iss_RelationDesc->rd_indam->amgettuple == next_row) RowFilter::offer(scan);
  } else if (IsA(node, SortState)) {
    const Plan* above = parent == nullptr ? nullptr : static_cast<PlanState*>(parent)->plan;
    const bool is_limited = above != nullptr && IsA(above, Limit) && above->lefttree == node->plan;
    SortCutoff::watch(castNode(SortState, node), is_limited ? reinterpret_cast<const Limit*>(above) : nullptr);
  }
  return visit_children(node, visit_node, node);
}

void on_executor_start(QueryDesc* query, int flags) {
  (previous_start_hook != nullptr ? previous_start_hook : standard_ExecutorStart)(query, flags);
  if ((flags & EXEC_FLAG_EXPLAIN_ONLY) != 0) return;
  MemoryContext outer = MemoryContextSwitchTo(query->estate->es_query_cxt);
  visit_node(query->planstate, nullptr);
  MemoryContextSwitchTo(outer);
}

}  // namespace

void install_executor_hook() { previous_start_hook = std::exchange(ExecutorStart_hook, on_executor_start); }

}  // namespace pg_ged
