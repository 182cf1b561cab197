#include "engine/pair_lists.hpp"

#include "core/prefetch.hpp"

namespace ged::engine {
namespace {

using job::kMostChunkRows;

constexpr size_t kPrefetchedPairs = 16;
constexpr std::string_view kNullId = "\\N";

// All the rows of an input, by number. The function that submitted the job has bounded their size.
class WholeInput {
 public:
  WholeInput(Job& job, Input input, int columns) : columns_(columns) {
    fields_.reserve(job.row_count(input) * columns);
    for (int64_t number = 0; number < job.chunk_count(input); ++number) {
      Chunk chunk = job.read(input, number, columns);
      for (int i = 0; i < chunk.row_count() * columns; ++i) fields_.push_back(chunk.at(i / columns, i % columns));
      bytes_.push_back(std::move(chunk).release_bytes());
    }
  }

  // The row's fields.
  const job::Field* operator[](uint32_t row) const {
    if (row * columns_ >= fields_.size()) job::refuse_chunk();
    return &fields_[row * columns_];
  }

  // For rows that start with an id.
  size_t longest_id() const {
    size_t longest = 0;
    for (size_t i = 0; i < fields_.size(); i += columns_) longest = std::max(longest, fields_[i].value().size());
    return longest;
  }

 private:
  size_t columns_;
  std::vector<std::vector<char>> bytes_;
  std::vector<job::Field> fields_;
};

void list_given_pairs(Job& job, const PairSink& sink) {
  const int64_t chunks = job.chunk_count(Input::left);
  const auto shared = std::make_shared<const WholeInput>(job, Input::right, 1);
  for (int64_t number = job.checkpoint() / kMostChunkRows; number < chunks; ++number) {
    const auto chunk = std::make_shared<const Chunk>(job.read(Input::left, number, 3));
    const auto pair_at = [shared, chunk](int row) {
      const auto graph_in = [&](const job::Field& field) {
        const std::optional<uint32_t> referenced = field ? job::referenced_row(*field) : std::nullopt;
        return referenced ? *(*shared)[*referenced] : field;
      };
      return ListedPair{chunk->at(row, 0).value(), std::nullopt, graph_in(chunk->at(row, 1)),
                        graph_in(chunk->at(row, 2))};
    };
    const size_t rows = chunk->row_count();
    if (rows == 0) job::refuse_chunk();
    // The ids take room again in the result.
    sink({rows, pair_at, 2 * chunk->byte_count() / rows, number * kMostChunkRows,
          static_cast<double>(number) / chunks, 1.0 / rows / chunks});
  }
}

const job::Field* row_of(const WholeInput& side, uint32_t row) {
  static constexpr job::Field kNullFields[] = {kNullId, std::nullopt};
  return row == job::kNullRow ? kNullFields : side[row];
}

void list_pairs_by_id(Job& job, const PairSink& sink) {
  const auto lefts = std::make_shared<const WholeInput>(job, Input::left, 2);
  const auto rights =
      job.settings().is_self_join ? lefts : std::make_shared<const WholeInput>(job, Input::right, 2);
  const size_t pair_bytes = sizeof(job::NumberedPair) + lefts->longest_id() + rights->longest_id();
  const auto total = static_cast<double>(job.row_count(Input::pairs));
  for (int64_t number = job.checkpoint() / job::kChunkPairs; number < job.chunk_count(Input::pairs); ++number) {
    std::vector<job::NumberedPair> numbered = job.read_pairs(number);
    const size_t count = numbered.size();
    auto pair_at = [lefts, rights, pairs = std::move(numbered)](size_t i) {
      // The rows are in no order, and waiting for each would take most of the time.
      const job::NumberedPair& later = pairs[std::min(i + kPrefetchedPairs, pairs.size() - 1)];
      for (const job::Field* row : {row_of(*lefts, later.left), row_of(*rights, later.right)}) {
        // Its two fields can lie across two cache lines.
        prefetch(row);
        prefetch(reinterpret_cast<const char*>(row + 2) - 1);
      }
      const job::Field* left = row_of(*lefts, pairs[i].left);
      const job::Field* right = row_of(*rights, pairs[i].right);
      return ListedPair{left[0].value(), right[0], left[1], right[1]};
    };
    const int64_t start = number * job::kChunkPairs;
    sink({count, std::move(pair_at), pair_bytes, start, static_cast<double>(start) / total, 1 / total});
  }
}

// Each left chunk meets each right chunk in turn, so neither input need fit in memory, and a graph is used again
// while it is still cached.
class AllPairs {
 public:
  AllPairs(Job& job, const PairSink& sink)
      : job_(job),
        sink_(sink),
        is_triangular_(job.settings().is_self_join),
        right_input_(is_triangular_ ? Input::left : Input::right),
        right_chunks_(job.chunk_count(right_input_)),
        resumed_at_(job.checkpoint()) {}

  void list() {
    const int64_t left_chunks = right_chunks_ == 0 ? 0 : job_.chunk_count(Input::left);
    for (int64_t i = 0; i < left_chunks; ++i) {
      if ((i + 1) * right_chunks_ * kCellPositions <= resumed_at_) continue;
      const auto left = std::make_shared<const Chunk>(job_.read(Input::left, i, 2));
      for (int64_t k = is_triangular_ ? i : 0; k < right_chunks_; ++k) {
        const int64_t start = (i * right_chunks_ + k) * kCellPositions;
        if (start + kCellPositions <= resumed_at_) continue;
        list_cell(std::make_shared<const Cell>(Cell{left, job_.read(right_input_, k, 2)}), i, k, start);
      }
    }
  }

 private:
  struct Cell {
    std::shared_ptr<const Chunk> left;
    Chunk right;
  };
  static constexpr int64_t kCellPositions = int64_t{kMostChunkRows} * kMostChunkRows;

  // The share of the pairs that come before a cell, and the cell's own, if the chunks before the last are equal.
  std::pair<double, double> shares_of(const Cell& cell, int64_t i, int64_t k) const {
    const auto span_of = [&](Input input, const Chunk& chunk, int64_t number) {
      const double length = chunk.row_count() / static_cast<double>(job_.row_count(input));
      return std::pair(std::min(number + 1 == job_.chunk_count(input) ? 1 : number * length, 1 - length), length);
    };
    const auto [above, height] = span_of(Input::left, *cell.left, i);
    const auto [before, width] = span_of(right_input_, cell.right, k);
    if (!is_triangular_) return {above + height * before, height * width};
    const double rows_done = above * (2 - above);
    if (i == k) return {rows_done, height * height};
    return {rows_done + height * (2 * (before - above) - height), 2 * height * width};
  }

  void list_cell(const std::shared_ptr<const Cell>& cell, int64_t i, int64_t k, int64_t start) {
    const Chunk& left = *cell->left;
    const Chunk& right = cell->right;
    const bool is_diagonal = is_triangular_ && i == k;
    // A right row's id takes room again in the result.
    const size_t bytes = (left.byte_count() / left.row_count() + 2 * right.byte_count()) / right.row_count();
    const auto [share_before, share] = shares_of(*cell, i, k);
    for (int row = 0; row < left.row_count(); ++row) {
      const double rows_done = (row + 0.5) / left.row_count();
      const double progress = share_before + share * (is_diagonal ? rows_done * (2 - rows_done) : rows_done);
      const int first = is_diagonal ? row + 1 : 0;
      const auto pair_at = [cell, row, first](int i) {
        return ListedPair{cell->left->at(row, 0).value(), cell->right.at(first + i, 0), cell->left->at(row, 1),
                          cell->right.at(first + i, 1)};
      };
      sink_({static_cast<size_t>(right.row_count() - first), pair_at, bytes + left.at(row, 0).value().size(),
             start + row * kMostChunkRows + first, progress, 0});
    }
  }

  Job& job_;
  const PairSink& sink_;
  const bool is_triangular_;
  const Input right_input_;
  const int64_t right_chunks_;
  const int64_t resumed_at_;
};

}  // namespace

void list_pairs(Job& job, const PairSink& sink) {
  switch (job.settings().pair_list) {
    case job::PairList::given:
      return list_given_pairs(job, sink);
    case job::PairList::by_id:
      return list_pairs_by_id(job, sink);
    case job::PairList::all:
      return AllPairs(job, sink).list();
  }
}

}  // namespace ged::engine
