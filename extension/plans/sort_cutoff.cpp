#include "extension/plans/sort_cutoff.hpp"

#include <cmath>

#include "extension/plans/distance_call.hpp"
#include "extension/plans/node_notes.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {

struct SortCutoff::Watched {
  const PlanState* node;
  ExecProcNodeMtd run;
  List* keys;  // the expressions that give the first key: one for each partition
  Order order;
  int64 rows_with_ties;  // of FETCH ... WITH TIES, of which the sort is not told; or 0
  SortCutoff* cutoff;
};

namespace {

// With more rows than this a cutoff saves little, and its heap would be outside work_mem.
constexpr int64 kMostKeptRows = 100'000;

SortCutoff* running = nullptr;

[[gnu::noinline]] TupleTableSlot* run_with(SortCutoff* cutoff, ExecProcNodeMtd run, PlanState* node) {
  SortCutoff* volatile outer = std::exchange(running, cutoff);
  TupleTableSlot* volatile first = nullptr;
  PG_TRY();
  first = run(node);
  PG_FINALLY();
  running = outer;
  PG_END_TRY();
  return first;
}

// A node computes its columns only for the rows that it hands on, and an Append hands on all that it gets.
List* expressions_of(const Plan* plan, AttrNumber column) {
  if (IsA(plan, Append)) {
    List* found = NIL;
    List* parts = reinterpret_cast<const Append*>(plan)->appendplans;
    for (int i = 0; i < list_length(parts); ++i)
      found = list_concat(found, expressions_of(static_cast<const Plan*>(list_nth(parts, i)), column));
    return found;
  }
  if (IsA(plan, ProjectSet)) return NIL;
  Expr* expression = list_nth_node(TargetEntry, plan->targetlist, column - 1)->expr;
  return is_distance_call(reinterpret_cast<Node*>(expression)) ? lappend(NIL, expression) : NIL;
}

// A count that is no constant could change without the sort being run again.
int64 rows_with_ties(const Limit* limit) {
  if (limit == nullptr || limit->limitOption != LIMIT_OPTION_WITH_TIES) return 0;
  int64 rows = 0;
  for (const Node* part : {limit->limitCount, limit->limitOffset}) {
    if (part == nullptr) continue;
    const auto* count = reinterpret_cast<const Const*>(part);
    if (!IsA(part, Const) || count->constisnull) return 0;
    rows += std::clamp<int64>(DatumGetInt64(count->constvalue), 0, kMostKeptRows + 1);
  }
  return rows;
}

}  // namespace

void SortCutoff::watch(SortState* sort, const Limit* limit) {
  PlanState* node = &sort->ss.ps;
  const auto* plan = reinterpret_cast<const Sort*>(node->plan);
  // A subplan that stands in two places is visited twice.
  if (node->ExecProcNodeReal == run_sort) return;
  const RegProcedure comparison = get_opcode(plan->sortOperators[0]);
  if (comparison != F_FLOAT8LT && comparison != F_FLOAT8GT) return;
  List* keys = expressions_of(plan->plan.lefttree, plan->sortColIdx[0]);
  if (keys == NIL) return;
  NodeNotes<Watched>::add({node, node->ExecProcNodeReal, keys,
                           comparison == F_FLOAT8LT ? Order::rising : Order::falling, rows_with_ties(limit),
                           make_in<SortCutoff>(CurrentMemoryContext)});
  ExecSetExecProcNode(node, run_sort);
}

// A sort reads all of its input in its first call, and again in the first after a rescan that needs it.
TupleTableSlot* SortCutoff::run_sort(PlanState* node) {
  const Watched* watched = NodeNotes<Watched>::find([&](const Watched& note) { return note.node == node; });
  if (watched == nullptr) elog(ERROR, "a sort ran after its executor ended");
  const auto* sort = reinterpret_cast<const SortState*>(node);
  if (sort->sort_Done) return watched->run(node);

  const int64 rows = sort->bounded ? sort->bound : watched->rows_with_ties;
  watched->cutoff->sort_ = watched;
  watched->cutoff->kept_rows_ = rows;
  watched->cutoff->best_.clear();
  return run_with(rows > 0 && rows <= kMostKeptRows ? watched->cutoff : nullptr, watched->run, node);
}

SortCutoff* SortCutoff::fed_by(const FmgrInfo* call_site, Order order) {
  const bool is_key = running != nullptr && running->sort_->order == order &&
                      list_member_ptr(running->sort_->keys, call_site->fn_expr);
  return is_key ? running : nullptr;
}

double SortCutoff::cutoff() const {
  const double worst = best_.size() < kept_rows_ ? HUGE_VAL : best_.front();
  return sort_->order == Order::rising ? worst : -worst;
}

double SortCutoff::note(double key) {
  best_.push_back(sort_->order == Order::rising ? key : -key);
  std::ranges::push_heap(best_);
  if (best_.size() > kept_rows_) {
    std::ranges::pop_heap(best_);
    best_.pop_back();
  }
  return key;
}

}  // namespace pg_ged
