#pragma once

#include "extension/server/headers.hpp"

namespace pg_ged {

// A sort that keeps only its first k rows discards any row whose key comes after k others. So a distance that is
// that key, and nothing else, need not be found once it is proved to be beyond the k-th best so far. This makes a
// top k quick under any plan: without an index, after a join, or behind a selective filter.
class SortCutoff {
 public:
  enum class Order { rising, falling };

  // Server side. Watches a sort if its first key is a function's value. `limit` is the Limit right above it, if
  // any.
  static void watch(SortState* sort, const Limit* limit);

  // The sort that is waiting for this call's value as its key, or null.
  static SortCutoff* fed_by(const FmgrInfo* call_site, Order order);

  // C++ side. The k-th best key so far, or the worst possible one.
  double cutoff() const;
  // Returns the key.
  double note(double key);

 private:
  struct Watched;

  static TupleTableSlot* run_sort(PlanState* node);

  const Watched* sort_ = nullptr;
  size_t kept_rows_ = 0;
  // A heap with the worst on top. Keys of a falling sort are negated.
  std::vector<double> best_;
};

}  // namespace pg_ged
