#include "core/bound/relaxation.hpp"

#include <bit>
#include <utility>

#include "core/interrupt.hpp"
#include "core/kernels/kernels.hpp"

namespace ged {
namespace {

constexpr int64_t kMostBytes = int64_t{96} << 20;
constexpr int64_t kNarrowCeiling = 6000;
constexpr int64_t kLeastWideCeiling = int64_t{1} << 24;

int64_t least_slots(const Problem& problem) {
  return std::max(ColumnLayout::kLeastSlots, problem.columns->max_degree);
}

// value * 2^shift, rounded up.
int64_t shifted_up(int64_t value, int shift) {
  return shift >= 0 ? value * (int64_t{1} << shift) : -(-value >> -shift);
}

}  // namespace

bool relaxation_fits(const Problem& problem, size_t lane_bytes) {
  const Graph& rows = *problem.rows;
  const int64_t slots = least_slots(problem) + 1;
  const int64_t prices = count_of(rows.arcs) + rows.node_count() * slots;
  const int64_t per_block = 4 * prices + 4 * rows.node_count() + (rows.edge_names.size() + rows.max_degree) * slots;
  const int64_t bytes =
      per_block * blocks_for(problem.columns->node_count()) * kLanes * static_cast<int64_t>(lane_bytes);
  return rows.node_count() > 0 && problem.columns->node_count() > 0 && bytes <= kMostBytes &&
         problem.columns->edge_names.size() <= ColumnLayout::kMostEdgeLabels;
}

int64_t sweep_work(const Problem& problem) {
  const int64_t blocks = blocks_for(problem.columns->node_count());
  const int64_t cells = (count_of(problem.rows->arcs) + problem.rows->node_count()) * least_slots(problem) * blocks;
  return 40 + cells * (blocks <= 2 ? 2 : 3 + blocks / 8);
}

template <class Lane>
void Relaxation<Lane>::bind(const Problem& problem, const ColumnLayout& layout) {
  problem_ = &problem;
  lay_out(layout);
  choose_scale();
  fill_gains(layout);
  fill_premiums(layout);
  order_sweep();
}

template <class Lane>
void Relaxation<Lane>::choose_scale() {
  const Problem& problem = *problem_;
  const int columns = problem.columns->node_count();
  // While no pair loses, some best mapping covers the smaller graph, so each of its nodes gains the least
  // saving for certain. Taking that out leaves more of a lane's range to the gains that differ.
  node_offset_ = std::max<Cost>(0, problem.nodes.least_saving());
  base_cost_ = problem.rebuild_cost - node_offset_ * std::min(dual_.rows, columns);
  const bool has_edges = problem.rows->edge_count() > 0 && problem.columns->edge_count() > 0;
  const Cost most_node = problem.nodes.most_saving() - node_offset_;
  const Cost most_edge = has_edges ? problem.edges.most_saving() : 0;
  const int prices = problem.rows->max_degree + dual_.slots;
  const auto most_profit = [&] {
    return shifted_up(in_steps(most_node), shift_) + prices * shifted_up(in_steps(most_edge), shift_);
  };

  shift_ = 0;
  const int64_t unscaled = std::max<int64_t>(most_profit(), 1);
  const int64_t ceiling = sizeof(Lane) == sizeof(int16_t) ? kNarrowCeiling : std::max(unscaled, kLeastWideCeiling);
  shift_ =
      static_cast<int>(std::bit_width<uint64_t>(ceiling)) - static_cast<int>(std::bit_width<uint64_t>(unscaled));
  while (most_profit() > ceiling) --shift_;
  dual_.ceiling = static_cast<Lane>(ceiling);
  dual_.price_cap = to_lane(most_edge);
  typical_gain_ = std::max(dual_.price_cap, static_cast<Lane>(to_lane(most_node) / 3));

  const bool maps_every_row = problem.nodes.least_saving() >= 0 && dual_.rows <= columns;
  std::fill_n(lanes_of(dual_.row_floor), blocks_for(dual_.rows) * kLanes, maps_every_row ? -dual_.ceiling : 0);
}

// A pair that loses more than all its edges could gain is in no best mapping.
template <class Lane>
Lane Relaxation<Lane>::to_lane(Cost gain) const {
  gain = in_steps(gain);
  if (gain < 0 && (-gain >> std::max(0, -shift_)) > (dual_.ceiling >> std::max(0, shift_)))
    return dual_.forbidden();
  return static_cast<Lane>(shifted_up(gain, shift_));
}

template <class Lane>
void Relaxation<Lane>::lay_out(const ColumnLayout& layout) {
  const Graph& graph = *problem_->rows;
  const Graph& columns = *problem_->columns;
  const size_t rows = graph.node_count();
  const size_t slots = layout.slots;
  const size_t blocks = layout.blocks;
  const size_t row_blocks = blocks_for(graph.node_count());
  const size_t prices = (graph.arcs.size() + rows * slots + 1 + rows) * blocks + row_blocks;
  const size_t edge_gains = std::max(1, graph.edge_names.size()) * slots * blocks;
  const size_t scratch = (1 + graph.max_degree * slots) * blocks;
  const size_t table = blocks_for(1 + std::max(columns.node_names.size(), columns.edge_names.size()));
  const size_t total =
      4 * prices + edge_gains + rows * blocks + row_blocks + scratch + table + (slots + 1) * blocks;
  if (memory_.size() < total) {
    memory_ = {};
    memory_.resize(total);
  }

  Block<Lane>* next = memory_.data();
  const auto take = [&](size_t count) { return std::exchange(next, next + count); };
  const auto take_prices = [&] {
    return Prices<Lane>{take(graph.arcs.size() * blocks), take(rows * slots * blocks), take(blocks),
                        take(row_blocks), take(rows * blocks)};
  };
  dual_.graph = &graph;
  dual_.rows = graph.node_count();
  dual_.slots = layout.slots;
  dual_.blocks = layout.blocks;
  dual_.partner = layout.partner.data();
  dual_.edge_gain = edge_gain_ = take(edge_gains);
  dual_.node_gain = take(rows * blocks);
  dual_.row_floor = take(row_blocks);
  dual_.smooth = take_prices();
  dual_.previous = take_prices();
  dual_.certified = take_prices();
  dual_.guide = take_prices();
  dual_.scratch = take(scratch);
  table_ = take(table);
  premiums_ = take((slots + 1) * blocks);
}

// Gives each lane the value of its label.
template <class Lane>
template <class ValueOf>
void Relaxation<Lane>::spread(int labels, ValueOf value_of, Lane beyond, const std::vector<IndexBlock>& index,
                              Block<Lane>* out) {
  poll();
  for (int label = 0; label < labels; ++label) lanes_of(table_)[label] = value_of(label);
  lanes_of(table_)[labels] = beyond;
  kernels<Lane>().look_up(table_, blocks_for(labels + 1), index.data(), count_of(index), out);
}

template <class Lane>
void Relaxation<Lane>::fill_gains(const ColumnLayout& layout) {
  const Problem& problem = *problem_;
  const int row_edge_labels = problem.rows->edge_names.size();
  for (int label = 0; label < std::max(1, row_edge_labels); ++label) {
    const auto gain_of = [&](int other) {
      return to_lane(row_edge_labels > 0 ? problem.edge_gain(label, other) : 0);
    };
    spread(problem.columns->edge_names.size(), gain_of, static_cast<Lane>(-dual_.ceiling), layout.edge_labels,
           edge_gain_ + label * layout.edge_labels.size());
  }

  row_with_label_.assign(problem.rows->node_names.size(), kNone);
  for (int row = 0; row < dual_.rows; ++row) row_with_label_[problem.rows->labels[row]] = row;
  for (int label = 0; label < count_of(row_with_label_); ++label) {
    if (row_with_label_[label] == kNone) continue;
    const auto gain_of = [&](int other) { return to_lane(problem.nodes.saving(label, other) - node_offset_); };
    spread(problem.columns->node_names.size(), gain_of, dual_.forbidden(), layout.node_labels,
           dual_.node_gain + row_with_label_[label] * dual_.blocks);
  }
  for (int b = 0; b < dual_.blocks; ++b) {
    for (int row = 0; row < dual_.rows; ++row) {
      const int source = row_with_label_[problem.rows->labels[row]];
      dual_.node_gain[row * dual_.blocks + b] = dual_.node_gain[source * dual_.blocks + b];
    }
  }
}

// A label's premium is in every gain that it takes part in, so moving it into a price changes no choice.
// An edge's is shared by its two ends.
template <class Lane>
void Relaxation<Lane>::fill_premiums(const ColumnLayout& layout) {
  const LabelCosts& nodes = problem_->nodes;
  const LabelCosts& edges = problem_->edges;
  dual_.arc_premium = nullptr;
  dual_.plain_edge_gain = dual_.price_cap;
  Block<Lane>* of_columns = premiums_ + layout.edge_labels.size();
  dual_.column_premium = of_columns;
  const bool has_premiums = !(nodes.is_constant() && edges.is_constant()) && !problem_->prices_attributes;
  const auto [node_del, node_ins] = has_premiums ? nodes.cheapest() : std::pair<Cost, Cost>();
  count_shortages();
  // Rows compete for a label that the columns are short of, until its price is what relabelling would lose.
  const auto of_column = [&, least = node_ins](int label) {
    const auto [row_label, shortage] = shortages_[label];
    const Cost premium = has_premiums ? nodes.ins(label) - least : 0;
    if (row_label == kNone || problem_->prices_attributes) return to_lane(premium);
    const Cost at_stake = std::min(nodes.saving(row_label, label) - node_offset_ - premium, nodes.default_sub());
    return static_cast<Lane>(to_lane(premium) +
                             to_lane(std::max<Cost>(0, at_stake)) * std::clamp(4 + 3 * shortage, 0, 8) / 8);
  };
  spread(problem_->columns->node_names.size(), of_column, 0, layout.node_labels, of_columns);
  if (!has_premiums) return;

  const bool has_edges = dual_.price_cap > 0;
  const auto [edge_del, edge_ins] = edges.cheapest();
  arc_premiums_.resize(problem_->rows->edge_names.size());
  for (int label = 0; label < count_of(arc_premiums_); ++label)
    arc_premiums_[label] = has_edges ? to_lane(edges.del(label) - edge_del) / 2 : 0;
  const auto of_slot = [&, least = edge_ins](int label) {
    return to_lane(has_edges ? edges.ins(label) - least : 0);
  };
  spread(problem_->columns->edge_names.size(), of_slot, 0, layout.edge_labels, premiums_);
  for (Lane* lane = lanes_of(premiums_); lane != lanes_of(of_columns); ++lane) *lane /= 2;
  dual_.arc_premium = arc_premiums_.empty() ? lanes_of(premiums_) : arc_premiums_.data();
  dual_.slot_premium = premiums_;
  dual_.plain_edge_gain = has_edges ? to_lane(edge_del + edge_ins) : 0;
  const Lane plain =
      std::max<Lane>(dual_.plain_edge_gain, to_lane(std::max<Cost>(0, node_del + node_ins - node_offset_)) / 3);
  // Wide lanes cool through every scale.
  if (sizeof(Lane) == sizeof(int16_t)) typical_gain_ = std::max<Lane>(plain, typical_gain_ / 16);
}

template <class Lane>
void Relaxation<Lane>::count_shortages() {
  shortages_.assign(problem_->columns->node_names.size(), {});
  for (const int label : problem_->columns->labels) --shortages_[label].count;
  for (const int label : problem_->rows->labels) {
    const int same = problem_->nodes.counterpart(label);
    if (same != kNone) shortages_[same] = {label, shortages_[same].count + 1};
  }
}

// Rows of one degree run the same code, so taking them together keeps branches predictable. Successive
// numbers are often neighbours, whose updates could not overlap, so even rows go before odd ones.
template <class Lane>
void Relaxation<Lane>::order_sweep() {
  const Graph& graph = *problem_->rows;
  constexpr int kGroups = 10;
  const auto group_of = [&](int row) { return 2 * std::min(graph.degree(row), kGroups / 2 - 1) + row % 2; };
  int starts[kGroups + 1] = {};
  for (int row = 0; row < dual_.rows; ++row) ++starts[group_of(row) + 1];
  for (int group = 1; group < kGroups; ++group) starts[group] += starts[group - 1];
  sweep_order_.resize(dual_.rows);
  for (int row = 0; row < dual_.rows; ++row) sweep_order_[starts[group_of(row)]++] = row;
  dual_.sweep_order = sweep_order_.data();
}

template <class Lane>
int64_t Relaxation<Lane>::solve(const Schedule& schedule) {
  return kernels<Lane>().relax(dual_, schedule, typical_gain_, true);
}

template <class Lane>
int64_t Relaxation<Lane>::resume(const Schedule& schedule) {
  return kernels<Lane>().relax(dual_, schedule, typical_gain_, false);
}

template <class Lane>
Cost Relaxation<Lane>::least_cost(int64_t bound) const {
  return base_cost_ + problem_->step * shifted_up(-bound, -shift_);
}

template <class Lane>
int64_t Relaxation<Lane>::bound_to_beat(Cost cost) const {
  return shifted_up(in_steps(std::max<Cost>(0, base_cost_ - cost + 1) + problem_->step - 1), shift_);
}

template class Relaxation<int16_t>;
template class Relaxation<int64_t>;

}  // namespace ged
