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
// The scan climbs through narrow bands of distance. In each it finds the rows that lie there, and proves all others
// to be farther. Each slot has a mark with the band of its lower bound so far, so work is not repeated. Marks are
// only a saving: pages for which work_mem leaves no room are worked out afresh in each band. Within a band the rows
// that look most alike go first, since a LIMIT usually ends the last band early.
//
// Between two visits to a page, VACUUM may give a slot, a page or a row number to a new row. That row is invisible
// to the scan's snapshot, so it does not matter if it is missed or out of order. Nothing else can go wrong, because
// a mark only ever puts a slot off: every distance that is returned was computed from the entry that it is returned
// with.
class NearestScan {
 public:
  NearestScan(IndexReader& reader, Conditions& conditions) : reader_(reader), conditions_(conditions) {}

  // With `most_candidates` above 0, only that many rows take part: those that look most alike.
  void start(const GraphQuery& query, int most_candidates, size_t mark_bytes);
  std::optional<Neighbour> next();
  bool has_left_rows_out() const { return last_candidate_ != kEveryRow; }

 private:
  struct Mark {
    uint32_t band : 20;  // kNever once the row is returned or ruled out
    uint32_t stage : 3;  // of screening
    uint32_t estimate : 9;
  };
  struct PageState {
    PageRef ref;
    int least_estimate;
    uint32_t least_band;  // no row that is still to come is nearer
    int32_t marks;        // where they start in marks_, or kUnread or kUnmarked
    uint16_t mark_count;
    uint16_t best_open;  // the lowest estimate among the rows open in this band
  };
  // A row in this band that must wait for the band's end, as a nearer one may still turn up.
  struct Waiting {
    Neighbour neighbour;
    std::string graph;  // empty if there was no room for it
  };

  static constexpr uint32_t kNever = (1 << 20) - 1;
  static constexpr int kEstimates = 1 << 9;
  static constexpr int32_t kUnread = -1;
  static constexpr int32_t kUnmarked = -2;
  static constexpr uint64_t kEveryRow = UINT64_MAX;

  // Orders rows by estimate, and then by their place in the index.
  static uint64_t rank_of(int estimate, const PageState& page, size_t slot);
  int estimate_for(const Slot& slot) const { return query_.cascade().estimate_for(slot.signature, slot.sketch); }
  void choose_candidates(size_t most);
  Mark first_mark(const Slot& slot, const PageState& page, size_t number) const;
  std::span<Mark> marks_of(const PageState& page);
  void mark_page(PageState& page);
  bool start_band();
  void start_pass();
  void open_page(PageState& page);
  void summarise_marks(PageState& page, int estimates_taken);
  std::optional<double> solve(const Entry& entry, std::string_view graph, Mark& mark);
  std::optional<Neighbour> next_on_page();
  Neighbour next_waiting();

  IndexReader& reader_;
  Conditions& conditions_;
  ScanQuery query_;
  ged::PreparedGraph row_;
  uint64_t last_candidate_ = kEveryRow;
  bool is_counted_ = false;  // choosing candidates has put the pages and rows in the statistics

  std::vector<PageState> pages_;
  std::vector<Mark> marks_;
  size_t most_marks_ = 0;
  std::array<Mark, kMostSlots> unsaved_marks_{};  // of the open page, if it is unmarked

  uint32_t band_ = 0;
  std::vector<uint32_t> due_;               // the pages with work in this band
  std::array<int64_t, kEstimates> open_{};  // the rows open in this band, by estimate
  int estimates_done_ = kEstimates;         // this pass takes the rows with lower estimates
  int64_t pass_size_ = 0;
  size_t next_due_ = 0;
  PageState* open_page_ = nullptr;
  std::span<const Entry> pending_;
  std::vector<Waiting> waiting_;  // a heap, the nearest on top
  size_t waiting_bytes_ = 0;
};

}  // namespace pg_ged
