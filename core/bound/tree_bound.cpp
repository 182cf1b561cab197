#include "core/bound/tree_bound.hpp"

#include <utility>

#include "core/simd/kernels.hpp"

namespace ged {
namespace {

// A lane counts eighths of the branch filter's unit, so that half an edge and the mean of two prices are whole.
constexpr int kFractionBits = 3;
// With these, a node's gain and those of its edges, less a price and the best of all, fit a lane.
constexpr int16_t kMostTreeCost = 1000;
constexpr int16_t kMostPrice = 8000;
constexpr int16_t kNoColumn = -8000;
constexpr size_t kMostOfferBytes = 16 << 20;
// Each root beyond those of the components costs the forest an edge.
constexpr int kMostRoots = 3;

}  // namespace

// Rounded down, to an even number.
int16_t TreeBound::to_lane(Cost cost) const {
  return static_cast<int16_t>(std::min<Cost>((cost << kFractionBits) >> shift_, kMostTreeCost) & ~1);
}

void TreeBound::prepare(const BranchFilter& branches) {
  const Graph& query = branches.query();
  layout_.build(query);
  shift_ = branches.shift();
  for (Gains& gains : nodes_) gains.is_known = false;
  for (Gains& gains : edges_) gains.is_known = false;
  deletions_ = 0;
  for (const int label : query.labels) deletions_ += to_lane(branches.node_costs(label, label).del);
  for (const Edge& edge : query.edges) deletions_ += to_lane(branches.edge_costs(edge.label, 0).del);
  kind_of_column_.assign(layout_.blocks, {});
  std::ranges::copy(branches.kinds_of_query(), lanes_of(kind_of_column_.data()));
  price_.resize(layout_.blocks);
  is_prepared_ = true;
}

const TreeBound::Gains& TreeBound::node_gains(int code, const BranchFilter& branches) {
  Gains& gains = nodes_[code];
  if (gains.is_known) return gains;
  const Graph& query = branches.query();
  gains.cells.resize(price_.size());
  int16_t* lanes = lanes_of(gains.cells.data());
  std::fill_n(lanes, price_.size() * kLanes, kNoColumn);
  for (int node = 0; node < query.node_count(); ++node) {
    const auto [del, ins, sub] = branches.node_costs(query.labels[node], code);
    gains.insertion = to_lane(ins);
    lanes[node] = static_cast<int16_t>(std::max(0, to_lane(del) + to_lane(ins) - to_lane(sub)));
  }
  gains.is_known = true;
  return gains;
}

const TreeBound::Gains& TreeBound::edge_gains(int code, const BranchFilter& branches) {
  Gains& gains = edges_[code];
  if (gains.is_known) return gains;
  const size_t count = layout_.edge_labels.size() * kLanes;
  gains.cells.assign(2 * layout_.edge_labels.size(), {});
  gains.insertion = to_lane(branches.edge_costs(0, code).ins);
  int16_t* lanes = lanes_of(gains.cells.data());
  for (size_t at = 0; at < count; ++at) {
    const int label = lanes_of(layout_.edge_labels.data())[at];
    if (label == branches.query().edge_names.size()) continue;
    const auto [del, ins, sub] = branches.edge_costs(label, code);
    lanes[at] = static_cast<int16_t>(std::max(0, to_lane(del) + to_lane(ins) - to_lane(sub)));
    lanes[count + at] = static_cast<int16_t>(lanes[at] / 2);
  }
  gains.is_known = true;
  return gains;
}

// A node's parent is its lowest neighbour, if that is lower. That spans a graph that is numbered along a walk, as a
// SMILES is. Returns the cost of inserting the candidate.
int64_t TreeBound::plant(const Graph& candidate) {
  const size_t cells = layout_.partner.size();
  auto* const rows = rows_.data();
  int64_t insertions = 0;
  for (auto* row = rows; const int label : candidate.labels) {
    const Gains& gains = *of_node_label_[label];
    insertions += gains.insertion;
    row->node_gain = gains.cells.data();
    row->edge_gain = nullptr;
    row++->offer_count = 0;
  }
  int roots = candidate.node_count();
  const Cell* const offers = offers_.data();
  for (const Edge& edge : candidate.edges) {
    const Gains& gains = *of_edge_label_[edge.label];
    insertions += gains.insertion;
    auto& low = rows[edge.low];
    auto& high = rows[edge.high];
    // Indexing by this spares a branch that no processor could predict.
    const int joins = static_cast<int>(high.edge_gain == nullptr);
    const Cell* const halved = gains.cells.data() + cells;
    low.offers[low.offer_count++] = std::array{halved, offers + edge.high * cells}[joins];
    high.edge_gain = std::array{high.edge_gain, gains.cells.data()}[joins];
    high.offers[high.offer_count] = halved;
    high.offer_count += 1 - joins;
    roots -= joins;
  }
  roots_ = roots;
  return insertions;
}

const Graph& TreeBound::in_breadth_first_order(const Graph& candidate) {
  linked_.labels = candidate.labels;
  linked_.edges = candidate.edges;
  linked_.link();
  order_.clear();
  is_seen_.assign(candidate.node_count(), 0);
  const auto reach = [&](int node) {
    if (std::exchange(is_seen_[node], 1) == 0) order_.push_back(node);
  };
  for (int root = 0, next = 0; root < candidate.node_count(); ++root) {
    for (reach(root); next < count_of(order_); ++next) {
      for (const Arc& arc : linked_.arcs_of(order_[next])) reach(arc.to);
    }
  }
  renumber(linked_, order_, renumbered_);
  return renumbered_;
}

std::optional<Cost> TreeBound::lower_bound(const Graph& candidate, BranchFilter& branches) {
  if (!candidate.is_simple() || !branches.query().is_simple()) return std::nullopt;
  if (!is_prepared_) prepare(branches);
  const size_t cells = (candidate.labels.size() + 1) * layout_.partner.size();
  if (layout_.blocks == 0 || layout_.slots > PricedForest<int16_t>::kMostSlots || cells * sizeof(Cell) > kMostOfferBytes)
    return std::nullopt;

  of_node_label_.resize(candidate.node_names.size());
  of_edge_label_.resize(candidate.edge_names.size());
  for (int label = 0; label < count_of(of_node_label_); ++label)
    of_node_label_[label] = &node_gains(branches.node_codes()[label], branches);
  for (int label = 0; label < count_of(of_edge_label_); ++label)
    of_edge_label_[label] = &edge_gains(branches.edge_codes()[label], branches);
  if (offers_.size() < cells) offers_.resize(cells);
  if (rows_.size() < candidate.labels.size()) rows_.resize(candidate.labels.size());
  const int64_t rebuild_cost = deletions_ + plant(candidate);
  if (roots_ > kMostRoots) plant(in_breadth_first_order(candidate));

  // Kind 0 stands for no node, and its price is 0.
  Cell price_of_kind = branches.prices();
  for (int16_t& price : price_of_kind.lane) price = static_cast<int16_t>(2 * std::clamp<int16_t>(price, 0, kMostPrice / 2));
  kernels<int16_t>().look_up(&price_of_kind, 1, kind_of_column_.data(), layout_.blocks, price_.data());
  int64_t most_gain = 0;
  for (const int16_t price : std::span(lanes_of(price_.data()), price_.size() * kLanes)) most_gain += price;

  most_gain += kernels<int16_t>().map_forest({rows_.data(), candidate.node_count(), layout_.slots, layout_.blocks,
                                              layout_.partner.data(), price_.data(), offers_.data()});
  return ((std::max<Cost>(0, rebuild_cost - most_gain) << shift_) + (1 << kFractionBits) - 1) >> kFractionBits;
}

}  // namespace ged
