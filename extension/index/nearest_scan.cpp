#include "extension/index/nearest_scan.hpp"

#include "core/interrupt.hpp"
#include "extension/distances/recent_distances.hpp"
#include "extension/index/stats.hpp"

namespace pg_ged {
namespace {

constexpr int64_t kFirstPassRows = 32;
constexpr int64_t kPassGrowth = 6;

static_assert(2 * (ged::kMaxNodes + ged::kMaxEdges) < (1 << 20) - 1, "every distance fits a mark");
static_assert(kMostSlots < 512);

}  // namespace

void NearestScan::start(std::string_view query, int most_candidates, size_t mark_bytes) {
  query_.load(query);
  pages_.clear();
  reader_.for_each_page([&](PageRef page) {
    if (page.use == kNulls) return;
    ++search_stats.pages;
    const int gap = query_.bound_for(page.use);
    if (conditions_.may_hold(page.use)) pages_.push_back({page, gap, static_cast<uint32_t>(gap), kUnread, 0, 0});
  });
  last_candidate_ = kEveryRow;
  is_counted_ = most_candidates > 0;
  if (most_candidates > 0) choose_candidates(most_candidates);

  // Reserved whole, so that marks never move; memory that is not written costs nothing.
  most_marks_ = std::min({mark_bytes / sizeof(Mark), pages_.size() * kMostSlots, size_t{INT32_MAX}});
  marks_.clear();
  marks_.reserve(most_marks_);
  due_.clear();
  next_due_ = 0;
  estimates_done_ = kEstimates;
  open_page_ = nullptr;
  pending_ = {};
}

uint64_t NearestScan::rank_of(int estimate, const PageState& page, size_t slot) {
  const uint64_t raised = std::max(estimate, ged::least_estimate(page.size_gap));
  return (raised << 32 | page.ref.block) << 9 | slot;
}

// Reads pages by rising difference in size, until that alone puts their rows behind all the candidates.
void NearestScan::choose_candidates(size_t most) {
  std::ranges::stable_sort(pages_, {}, &PageState::least);
  std::vector<uint64_t> ranks;
  const auto keep_best = [&] {
    std::ranges::nth_element(ranks, ranks.begin() + static_cast<ptrdiff_t>(most - 1));
    ranks.resize(most);
    last_candidate_ = ranks.back();
  };
  for (const PageState& page : pages_) {
    if (rank_of(0, page, 0) > last_candidate_) break;
    ++search_stats.pages_read;
    size_t count = 0;
    std::array<uint64_t, kMostSlots> found;
    reader_.read(page.ref, [&](std::span<const Slot> slots, auto /*take*/) {
      for (size_t i = 0; i < slots.size(); ++i) {
        search_stats.rows_read += static_cast<int>(slots[i].is_used());
        found[count] = rank_of(query_.estimate_for(slots[i]), page, i);
        count += static_cast<size_t>(slots[i].is_used() && found[count] < last_candidate_);
      }
    });
    ranks.insert(ranks.end(), found.begin(), found.begin() + count);
    if (ranks.size() > 2 * most) keep_best();
  }
  if (ranks.size() > most) keep_best();

  std::vector<BlockNumber> blocks(ranks.size());
  std::ranges::transform(ranks, blocks.begin(), [](uint64_t rank) { return static_cast<BlockNumber>(rank >> 9); });
  std::ranges::sort(blocks, [](BlockNumber a, BlockNumber b) {
    ged::poll();
    return a < b;
  });
  std::erase_if(pages_, [&](const PageState& page) { return !std::ranges::binary_search(blocks, page.ref.block); });
}

inline NearestScan::Mark NearestScan::first_mark(const Slot& slot, const PageState& page, size_t number) const {
  const int estimate = query_.estimate_for(slot);
  const bool takes_part =
      slot.is_used() && rank_of(estimate, page, number) <= last_candidate_ && conditions_.may_hold(slot);
  return {takes_part ? query_.bound_for(slot) : kNever, 0,
          static_cast<uint32_t>(std::min(estimate, kEstimates - 1))};
}

std::span<NearestScan::Mark> NearestScan::marks_of(const PageState& page) {
  return {page.marks == kUnmarked ? passing_marks_.data() : marks_.data() + page.marks, page.mark_count};
}

// Slots that are filled after this hold rows that the scan's snapshot cannot see.
void NearestScan::mark_page(PageState& page) {
  int rows = 0;
  reader_.read(page.ref, [&](std::span<const Slot> slots, auto /*take*/) {
    page.mark_count = static_cast<uint16_t>(slots.size());
    for (size_t i = 0; i < slots.size(); ++i) {
      passing_marks_[i] = first_mark(slots[i], page, i);
      rows += static_cast<int>(slots[i].is_used());
    }
  });
  if (page.marks != kUnread) return;
  search_stats.pages_read += static_cast<int>(!is_counted_);
  search_stats.rows_read += is_counted_ ? 0 : rows;
  page.marks = marks_.size() + page.mark_count <= most_marks_ ? ged::count_of(marks_) : kUnmarked;
  if (page.marks != kUnmarked)
    marks_.insert(marks_.end(), passing_marks_.begin(), passing_marks_.begin() + page.mark_count);
}

bool NearestScan::start_level() {
  level_ = kNever;
  for (const PageState& page : pages_) level_ = std::min(level_, page.least);
  if (level_ == kNever) return false;

  due_.clear();
  open_.fill(0);
  for (uint32_t number = 0; number < pages_.size(); ++number) {
    PageState& page = pages_[number];
    if (page.least != level_) continue;
    ged::poll();
    if (page.marks == kUnread) mark_page(page);
    if (page.marks == kUnmarked) {
      page.best_open = kEstimates - 1;
    } else {
      for (const Mark mark : marks_of(page)) open_[mark.estimate] += static_cast<int>(mark.lower <= level_);
      take_stock(page, 0);
    }
    if (page.least == level_) due_.push_back(number);
  }
  estimates_done_ = 0;
  pass_size_ = kFirstPassRows;
  return true;
}

bool NearestScan::start_pass() {
  if (estimates_done_ == kEstimates && !start_level()) return false;
  for (int64_t rows = 0; estimates_done_ < kEstimates && rows < pass_size_;) rows += open_[estimates_done_++];
  pass_size_ *= kPassGrowth;
  next_due_ = 0;
  return true;
}

void NearestScan::open_page(PageState& page) {
  if (page.marks == kUnmarked) mark_page(page);
  const std::span<const Mark> marks = marks_of(page);
  open_page_ = &page;
  pending_ = reader_.read(
      page.ref,
      [&](std::span<const Slot> /*slots*/, auto take) {
        for (size_t i = 0; i < marks.size(); ++i) {
          if (marks[i].lower <= level_ && static_cast<int>(marks[i].estimate) < estimates_done_) take(i);
        }
      },
      false);
}

// Sums up the page's marks. A row that was taken and is still open is done with: returned, ruled out,
// or gone from its slot.
void NearestScan::take_stock(PageState& page, int estimates_taken) {
  uint32_t least = kNever;
  uint32_t best_open = kEstimates;
  for (Mark& mark : marks_of(page)) {
    if (mark.lower <= level_ && static_cast<int>(mark.estimate) < estimates_taken) mark.lower = kNever;
    least = std::min<uint32_t>(least, mark.lower);
    best_open = std::min<uint32_t>(best_open, mark.lower <= level_ ? mark.estimate : kEstimates);
  }
  page.least = std::max(least, level_);
  page.best_open = static_cast<uint16_t>(best_open);
}

// False if the row is proved to lie beyond the level, or fails a condition.
bool NearestScan::solve(std::string_view graph, Mark& mark) {
  row_.load(graph);
  if (const auto stage = mark.stage == 0 ? conditions_.refute(row_, 2) : std::nullopt) {
    search_stats.count_screening(0, *stage);
    return false;
  }
  const auto solver = [&] { return SolverLease(row_.graph(), query_.prepared().graph()); };
  ged::Screening screening{mark.lower, static_cast<int>(mark.stage)};
  solver()->screen({row_, query_.prepared(), ged::kUnitCosts}, level_, ged::Solver::kScreeningStages, screening);
  search_stats.count_screening(mark.stage, screening.stage);
  bool is_solved = false;
  if (screening.lower <= level_) {
    ++search_stats.searched;
    is_solved = conditions_.hold(row_) && solver()->distance_up_to(row_, query_.prepared(), level_, screening);
  }
  mark.lower = static_cast<uint32_t>(screening.lower);
  mark.stage = screening.stage;
  return is_solved;
}

bool NearestScan::is_at_level(const Entry& entry, Mark& mark) {
  const std::optional<std::string_view> graph = reader_.graph_of(entry);
  if (!graph) return false;
  if (mark.stage != ged::Solver::kSolvedStage && !solve(*graph, mark)) return false;
  // On an unmarked page, a nearer row is one that an earlier level returned.
  if (mark.lower != level_) return false;
  remember_distance(*graph, query_.bytes(), level_);
  return true;
}

std::optional<Neighbour> NearestScan::next() {
  while (true) {
    if (open_page_ != nullptr) {
      const std::span<Mark> marks = marks_of(*open_page_);
      while (!pending_.empty()) {
        const Entry& entry = pending_.front();
        pending_ = pending_.subspan(1);
        if (is_at_level(entry, marks[entry.slot])) return Neighbour{entry.row, static_cast<double>(level_)};
      }
      take_stock(*std::exchange(open_page_, nullptr), estimates_done_);
    }
    while (next_due_ < due_.size() && pages_[due_[next_due_]].best_open >= estimates_done_) ++next_due_;
    if (next_due_ < due_.size()) {
      open_page(pages_[due_[next_due_++]]);
    } else if (!start_pass()) {
      return std::nullopt;
    }
  }
}

}  // namespace pg_ged
