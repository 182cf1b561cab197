#pragma once

#include "extension/server/headers.hpp"

namespace pg_ged {

// Tests rows as the executor will once the scan has returned them: for visibility, and against the query's other
// conditions. The scan then spends no search on a row that would be thrown away.
class RowFilter {
 public:
  // Server side. Lets the scans of this plan node find it, for as long as its executor lasts.
  static void offer(IndexScanState* node);

  // Passes every row if the scan's node was not offered.
  void start(IndexScanDesc scan);
  // C++ side.
  bool passes(ItemPointerData row);
  // Conditions are taken to, until the first few rows have shown otherwise.
  bool rejects_most() const { return 2 * rejected_ + (conditions_ != nullptr ? kRowsOnTrial : 0) > tested_; }

 private:
  static constexpr int kRowsOnTrial = 16;

  IndexScanState* node_ = nullptr;
  ExprState* conditions_ = nullptr;
  int64_t tested_ = 0;
  int64_t rejected_ = 0;
};

}  // namespace pg_ged
