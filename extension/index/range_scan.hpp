#pragma once

#include "extension/index/conditions.hpp"
#include "extension/index/reader.hpp"

namespace pg_ged {

// C++ side. The rows that meet the conditions, in no order.
class RangeScan {
 public:
  RangeScan(IndexReader& reader, Conditions& conditions) : reader_(reader), conditions_(conditions) {}

  enum class Rows { all, nulls };
  void start(Rows rows);
  std::optional<ItemPointerData> next();

 private:
  bool qualifies(const Entry& entry);

  IndexReader& reader_;
  Conditions& conditions_;
  std::vector<PageRef> pages_;
  size_t next_page_ = 0;
  std::span<const Entry> pending_;
  ged::PreparedGraph row_;
};

}  // namespace pg_ged
