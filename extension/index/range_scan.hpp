#pragma once

#include "extension/index/reader.hpp"
#include "extension/index/verification.hpp"

namespace pg_ged {

// C++ side. The rows that meet the conditions, in the order of the index.
class RangeScan {
 public:
  RangeScan(IndexReader& reader, const ScanKeys& keys, Verification& verification)
      : reader_(reader), keys_(keys), verification_(verification) {}

  enum class Rows { all, nulls };
  void start(Rows rows);
  std::optional<ItemPointerData> next();

 private:
  const Entry* next_entry();
  bool next_candidate(Verification::Given& given);

  IndexReader& reader_;
  const ScanKeys& keys_;
  Verification& verification_;
  std::vector<PageRef> pages_;
  size_t next_page_ = 0;
  std::span<const Entry> pending_;
};

}  // namespace pg_ged
