#pragma once

#include "extension/index/conditions.hpp"
#include "extension/index/reader.hpp"

namespace pg_ged {

struct Neighbour {
  ItemPointerData row;
  double distance;
};

// C++ side. The graphs that meet the conditions, by rising <->.
//
// The scan climbs levels. At each it returns the rows at exactly that distance, and proves all others to
// be farther: a lower bound is at most the true distance, which is at most <->. Each row has a mark with
// its bound so far, so work is not repeated. Marks are only a saving: pages for which work_mem leaves no
// room are worked out afresh at each level.
//
// Within a level the rows that look most alike go first, since a LIMIT usually ends the last level early.
class NearestScan {
 public:
  NearestScan(IndexReader& reader, Conditions& conditions) : reader_(reader), conditions_(conditions) {}

  // With `most_candidates` above 0, only that many rows take part: those that look most alike.
  void start(std::string_view query, int most_candidates, size_t mark_bytes);
  std::optional<Neighbour> next();

  bool has_left_rows_out() const { return last_candidate_ != kEveryRow; }

 private:
  struct Mark {
    uint32_t lower : 20;  // kNever once the row is returned or ruled out
    uint32_t stage : 3;   // of screening
    uint32_t estimate : 9;
  };
  struct PageState {
    PageRef ref;
    int size_gap;
    uint32_t least;  // no row that is still to come is nearer
    int32_t marks;   // where they start in marks_, or kUnread or kUnmarked
    uint16_t mark_count;
    uint16_t best_open;  // the lowest estimate among the rows open at this level
  };

  static constexpr uint32_t kNever = (1 << 20) - 1;
  static constexpr int kEstimates = 1 << 9;
  static constexpr int32_t kUnread = -1;
  static constexpr int32_t kUnmarked = -2;
  static constexpr uint64_t kEveryRow = UINT64_MAX;

  // Orders rows by estimate, and then by their place in the index.
  static uint64_t rank_of(int estimate, const PageState& page, size_t slot);
  void choose_candidates(size_t most);

  Mark first_mark(const Slot& slot, const PageState& page, size_t number) const;
  std::span<Mark> marks_of(const PageState& page);
  void mark_page(PageState& page);
  bool start_level();
  bool start_pass();
  void open_page(PageState& page);
  void take_stock(PageState& page, int estimates_taken);
  bool solve(std::string_view graph, Mark& mark);
  bool is_at_level(const Entry& entry, Mark& mark);

  IndexReader& reader_;
  Conditions& conditions_;
  Query query_;
  ged::PreparedGraph row_;
  uint64_t last_candidate_ = kEveryRow;
  bool is_counted_ = false;  // choosing candidates has put the pages and rows in the statistics

  std::vector<PageState> pages_;
  std::vector<Mark> marks_;
  size_t most_marks_ = 0;
  std::array<Mark, kMostSlots> passing_marks_{};  // of the open page, if it is unmarked

  uint32_t level_ = 0;
  std::vector<uint32_t> due_;               // the pages with work at this level
  std::array<int64_t, kEstimates> open_{};  // the rows open at this level, by estimate
  int estimates_done_ = kEstimates;         // this pass takes the rows with lower estimates
  int64_t pass_size_ = 0;
  size_t next_due_ = 0;
  PageState* open_page_ = nullptr;
  std::span<const Entry> pending_;
};

}  // namespace pg_ged
