#include "extension/index/nearest_scan.hpp"

#include <bit>
#include <cmath>

#include "core/interrupt.hpp"
#include "extension/index/stats.hpp"

namespace pg_ged {
namespace {

constexpr int64_t kFirstPassRows = 32;
constexpr int64_t kPassGrowth = 6;

constexpr size_t kMostWaitingBytes = 1 << 20;

static_assert(kMostSlots < 512);

// A band is the distances that share an exponent and five bits after it, so it is 1.6% to 3.1% wide on any scale.
// Every whole number up to 64 is the start of one.
constexpr int kBitsWithinBand = 52 - 5;
uint32_t band_of(double distance) { return std::bit_cast<uint64_t>(distance) >> kBitsWithinBand; }
double start_of(uint32_t band) { return std::bit_cast<double>(uint64_t{band} << kBitsWithinBand); }
double end_of(uint32_t band) { return std::bit_cast<double>((uint64_t{band + 1} << kBitsWithinBand) - 1); }

constexpr auto kNearestOnTop = [](const auto& waiting) { return -waiting.neighbour.distance; };

}  // namespace

void NearestScan::start(const GraphQuery& query, int most_candidates, size_t mark_bytes) {
  query_.load(query);
  pages_.clear();
  reader_.for_each_page([&](PageRef page) {
    if (page.use == kNulls) return;
    ++search_stats.pages;
    if (!conditions_.may_hold(page.use)) return;
    const int least_estimate =
        query_.cascade().least_estimate_for_sizes(least_size_of(page.use), most_size_of(page.use));
    pages_.push_back({page, least_estimate, band_of(query_.bound_for(page.use)), kUnread, 0, 0});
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
  waiting_.clear();
}

uint64_t NearestScan::rank_of(int estimate, const PageState& page, size_t slot) {
  const uint64_t raised = std::max(estimate, page.least_estimate);
  return (raised << 32 | page.ref.block) << 9 | slot;
}

// Reads pages by rising difference in size, until that alone puts their rows behind all the candidates.
void NearestScan::choose_candidates(size_t most) {
  std::ranges::stable_sort(pages_, {}, &PageState::least_estimate);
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
        found[count] = rank_of(estimate_for(slots[i]), page, i);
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
  const int estimate = estimate_for(slot);
  const bool takes_part =
      slot.is_used() && rank_of(estimate, page, number) <= last_candidate_ && conditions_.may_hold(slot);
  return {takes_part ? band_of(query_.cascade().bound_for(slot.signature)) : kNever, 0,
          static_cast<uint32_t>(std::min(estimate, kEstimates - 1))};
}

std::span<NearestScan::Mark> NearestScan::marks_of(const PageState& page) {
  return {page.marks == kUnmarked ? unsaved_marks_.data() : marks_.data() + page.marks, page.mark_count};
}

// Slots that are filled after this hold rows that the scan's snapshot cannot see.
void NearestScan::mark_page(PageState& page) {
  int rows = 0;
  reader_.read(page.ref, [&](std::span<const Slot> slots, auto /*take*/) {
    page.mark_count = static_cast<uint16_t>(slots.size());
    for (size_t i = 0; i < slots.size(); ++i) {
      unsaved_marks_[i] = first_mark(slots[i], page, i);
      rows += static_cast<int>(slots[i].is_used());
    }
  });
  if (page.marks != kUnread) return;
  search_stats.pages_read += static_cast<int>(!is_counted_);
  search_stats.rows_read += is_counted_ ? 0 : rows;
  page.marks = marks_.size() + page.mark_count <= most_marks_ ? ged::count_of(marks_) : kUnmarked;
  if (page.marks != kUnmarked)
    marks_.insert(marks_.end(), unsaved_marks_.begin(), unsaved_marks_.begin() + page.mark_count);
}

bool NearestScan::start_band() {
  band_ = kNever;
  for (const PageState& page : pages_) band_ = std::min(band_, page.least_band);
  if (band_ == kNever) return false;

  due_.clear();
  open_.fill(0);
  for (uint32_t number = 0; number < pages_.size(); ++number) {
    PageState& page = pages_[number];
    if (page.least_band != band_) continue;
    ged::poll();
    if (page.marks == kUnread) mark_page(page);
    if (page.marks == kUnmarked) {
      page.best_open = kEstimates - 1;
    } else {
      for (const Mark mark : marks_of(page)) open_[mark.estimate] += static_cast<int>(mark.band <= band_);
      summarise_marks(page, 0);
    }
    if (page.least_band == band_) due_.push_back(number);
  }
  estimates_done_ = 0;
  pass_size_ = kFirstPassRows;
  waiting_bytes_ = 0;
  start_pass();
  return true;
}

void NearestScan::start_pass() {
  for (int64_t rows = 0; estimates_done_ < kEstimates && rows < pass_size_;) rows += open_[estimates_done_++];
  pass_size_ *= kPassGrowth;
  next_due_ = 0;
}

void NearestScan::open_page(PageState& page) {
  if (page.marks == kUnmarked) mark_page(page);
  const std::span<const Mark> marks = marks_of(page);
  open_page_ = &page;
  pending_ = reader_.read(
      page.ref,
      [&](std::span<const Slot> /*slots*/, auto take) {
        for (size_t i = 0; i < marks.size(); ++i) {
          if (marks[i].band <= band_ && static_cast<int>(marks[i].estimate) < estimates_done_) take(i);
        }
      },
      false);
}

// Sums up the page's marks. A row that was taken and is still open is done with: returned, ruled out,
// or gone from its slot.
void NearestScan::summarise_marks(PageState& page, int estimates_taken) {
  uint32_t least = kNever;
  uint32_t best_open = kEstimates;
  for (Mark& mark : marks_of(page)) {
    if (mark.band <= band_ && static_cast<int>(mark.estimate) < estimates_taken) mark.band = kNever;
    least = std::min<uint32_t>(least, mark.band);
    best_open = std::min<uint32_t>(best_open, mark.band <= band_ ? mark.estimate : kEstimates);
  }
  page.least_band = std::max(least, band_);
  page.best_open = static_cast<uint16_t>(best_open);
}

// Nothing if the row lies in another band, or fails a condition.
std::optional<double> NearestScan::solve(const Entry& entry, std::string_view graph, Mark& mark) {
  if (mark.stage == 0 && !(conditions_.may_hold(entry.row) && conditions_.has_patterns(graph))) return std::nullopt;
  row_.load(graph);
  if (const auto stage = mark.stage == 0 ? conditions_.refute(row_.graph(), 2) : std::nullopt) {
    search_stats.count_screening(0, *stage);
    return std::nullopt;
  }
  ged::Cascade& cascade = query_.cascade();
  ged::Screening screening{start_of(mark.band), static_cast<int>(mark.stage)};
  cascade.screen(row_.graph(), end_of(band_), ged::Cascade::kStages, screening);
  search_stats.count_screening(mark.stage, screening.stage);
  mark.band = band_of(screening.lower);
  mark.stage = screening.stage;
  if (mark.band > band_) return std::nullopt;

  ++search_stats.searched;
  if (!conditions_.hold(entry.row, row_)) return std::nullopt;
  const double distance = cascade.solve_up_to(*query_.solver_for(row_), row_, HUGE_VAL).value();
  // A farther row is solved again in its own band. A nearer one, on an unmarked page, was returned in an earlier
  // band.
  mark.band = band_of(distance);
  return mark.band == band_ ? std::optional(distance) : std::nullopt;
}

// A row at the very start of the band need not wait. With whole distances, all are.
std::optional<Neighbour> NearestScan::next_on_page() {
  const std::span<Mark> marks = marks_of(*open_page_);
  while (!pending_.empty()) {
    const Entry& entry = pending_.front();
    pending_ = pending_.subspan(1);
    const std::optional<std::string_view> graph = reader_.graph_of(entry);
    const std::optional<double> distance = graph ? solve(entry, *graph, marks[entry.slot]) : std::nullopt;
    if (!distance) continue;
    if (*distance == start_of(band_)) {
      remember_distance(query_.key_for(*graph), *distance);
      return Neighbour{entry.row, *distance};
    }
    waiting_bytes_ += graph->size();
    waiting_.push_back({{entry.row, *distance}, std::string(waiting_bytes_ <= kMostWaitingBytes ? *graph : "")});
    std::ranges::push_heap(waiting_, {}, kNearestOnTop);
  }
  summarise_marks(*std::exchange(open_page_, nullptr), estimates_done_);
  return std::nullopt;
}

Neighbour NearestScan::next_waiting() {
  std::ranges::pop_heap(waiting_, {}, kNearestOnTop);
  const Waiting nearest = std::move(waiting_.back());
  waiting_.pop_back();
  if (!nearest.graph.empty()) remember_distance(query_.key_for(nearest.graph), nearest.neighbour.distance);
  return nearest.neighbour;
}

std::optional<Neighbour> NearestScan::next() {
  while (true) {
    if (const auto found = open_page_ != nullptr ? next_on_page() : std::nullopt) return found;
    while (next_due_ < due_.size() && pages_[due_[next_due_]].best_open >= estimates_done_) ++next_due_;
    if (next_due_ < due_.size()) {
      open_page(pages_[due_[next_due_++]]);
    } else if (estimates_done_ < kEstimates) {
      start_pass();
    } else if (!waiting_.empty()) {
      return next_waiting();
    } else if (!start_band()) {
      return std::nullopt;
    }
  }
}

}  // namespace pg_ged
