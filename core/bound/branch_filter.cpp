#include "core/bound/branch_filter.hpp"

#include <bit>

#include "core/cost/problem.hpp"
#include "core/random.hpp"
#include "core/simd/kernels.hpp"

namespace ged {
namespace {

constexpr int kMostDegree = PricedForest<int16_t>::kMostDegree;
constexpr int kNodeShift = 56;
constexpr uint64_t kStarMask = (uint64_t{1} << kNodeShift) - 1;
constexpr uint64_t kNoNode = uint64_t{255} << kNodeShift;
constexpr uint64_t kNoBranch = UINT64_MAX;
constexpr int kFewKnownBits = 7;
constexpr int kManyKnownBits = 11;
// Leaves the assignment's prices room in a lane.
constexpr Cost kMostLaneCost = 2000;

// Calls use(label, counterpart) for each label of `names`, with its number in `query` or kNone.
template <class Use>
void for_each_counterpart(const Dictionary& names, const Dictionary& query, Use use) {
  for (int label = 0, next = 0; label < names.size(); ++label) {
    int order = 1;
    while (next < query.size() && (order = compare_names(names[label], query[next])) > 0) ++next;
    use(label, order == 0 ? next++ : kNone);
  }
}

}  // namespace

void BranchFilter::build(const Graph& query, const CostModel& costs, bool reversed) {
  query_ = &query;
  costs_ = &costs;
  reversed_ = reversed;
  // Labels of one class may share a code, which only lowers the bound.
  is_usable_ = query.max_degree <= kMostDegree && query.node_names.size() < kLanes &&
               (query.edge_names.size() <= kQueryEdgeCodes || costs.edge_classes().count() == 1);
  if (!is_usable_) return;
  shift_ = std::max(0, static_cast<int>(std::bit_width(static_cast<uint64_t>(costs.small_cost()))) - 4);
  for (int label = 0; label < query.node_names.size(); ++label)
    class_of_node_[label] = costs.node_classes().class_of(query.node_names[label]);
  for (int code = 0; code < kEdgeCodes; ++code) {
    class_of_edge_[code] = code >= kQueryEdgeCodes          ? code - kQueryEdgeCodes
                           : code < query.edge_names.size() ? costs.edge_classes().class_of(query.edge_names[code])
                                                            : 0;
  }

  kinds_.assign(1, kNoNode);
  counts_ = {};
  kinds_of_query_.clear();
  find_branches(query);
  for (size_t node = 0; is_usable_ && node < branches_.size(); ++node) {
    const auto kind = std::ranges::find(kinds_, branches_[node]) - kinds_.begin();
    if (kind == count_of(kinds_)) kinds_.push_back(branches_[node]);
    ++counts_[kind];
    kinds_of_query_.push_back(static_cast<int16_t>(kind));
    is_usable_ = kind < kLanes;
  }
  forget(kFewKnownBits);
}

void BranchFilter::forget(int known_bits) {
  known_bits_ = known_bits;
  learned_ = 0;
  known_.resize(std::max(known_.size(), size_t{1} << known_bits));
  for (Known& known : std::span(known_.data(), size_t{1} << known_bits)) known.branch = kNoBranch;
}

// False if a degree is too high for a branch.
bool BranchFilter::find_branches(const Graph& graph) {
  node_codes_.resize(graph.node_names.size());
  edge_codes_.resize(graph.edge_names.size());
  for_each_counterpart(graph.node_names, query_->node_names, [&](int label, int code) {
    node_codes_[label] = code != kNone ? code : kLanes + costs_->node_classes().class_of(graph.node_names[label]);
  });
  for_each_counterpart(graph.edge_names, query_->edge_names, [&](int label, int code) {
    edge_codes_[label] = code != kNone ? code % kQueryEdgeCodes
                                       : kQueryEdgeCodes + costs_->edge_classes().class_of(graph.edge_names[label]);
  });
  branches_.resize(graph.labels.size());
  Branch* const branches = branches_.data();
  std::ranges::transform(graph.labels, branches, [codes = node_codes()](int label) {
    return static_cast<Branch>(codes[label]) << kNodeShift;
  });
  degrees_.assign(graph.labels.size(), 0);
  int* const degrees = degrees_.data();
  int most_degree = 0;
  for (const int* const codes = edge_codes(); const Edge& edge : graph.edges) {
    const Branch term = Branch{1} << 4 * codes[edge.label];
    for (const int end : {edge.low, edge.high}) {
      branches[end] += term;
      most_degree = std::max(most_degree, ++degrees[end]);
    }
  }
  return most_degree <= kMostDegree;
}

BranchFilter::EditCosts BranchFilter::node_costs(int query_label, int code) const {
  const CostClasses& costs = costs_->node_classes();
  const int from = class_of_node_[query_label];
  const int to = class_of_node(code);
  return {costs.del(from, reversed_), costs.ins(to, reversed_), query_label == code ? 0 : costs.sub(from, to)};
}

BranchFilter::EditCosts BranchFilter::edge_costs(int query_label, int code) const {
  const CostClasses& costs = costs_->edge_classes();
  const int own_code = query_label % kQueryEdgeCodes;
  const int from = class_of_edge_[own_code];
  const int to = class_of_edge_[code];
  return {costs.del(from, reversed_), costs.ins(to, reversed_), own_code == code ? 0 : costs.sub(from, to)};
}

// The cost of editing one multiset of edges into another. Equal edges are kept, by the triangle inequality.
Cost BranchFilter::star_cost(Branch from, Branch to) {
  const CostClasses& costs = costs_->edge_classes();
  std::array<int, kMostDegree> leaving{};
  std::array<int, kMostDegree> entering{};
  int rows = 0;
  int columns = 0;
  Cost total = 0;
  for (uint64_t differing = (from ^ to) & kStarMask; differing != 0;) {
    const int code = std::countr_zero(differing) / 4;
    differing &= ~(uint64_t{15} << 4 * code);
    int surplus = static_cast<int>(from >> 4 * code & 15) - static_cast<int>(to >> 4 * code & 15);
    for (; surplus > 0; --surplus) total += costs.del(leaving[rows++] = class_of_edge_[code], reversed_);
    for (; surplus < 0; ++surplus) total += costs.ins(entering[columns++] = class_of_edge_[code], reversed_);
  }
  const auto saving = [&](int i, int k) {
    return costs.del(leaving[i], reversed_) + costs.ins(entering[k], reversed_) -
           costs.sub(leaving[i], entering[k]);
  };
  if (rows == 0 || columns == 0) return total;
  if (costs.count() == 1) return total - std::min(rows, columns) * std::max<Cost>(0, saving(0, 0));
  return total - assignment_.solve(rows, columns, saving);
}

// A branch pays half of the cost of its edges, as their other ends pay the rest.
Cost BranchFilter::doubled_cost(Branch from, Branch to) {
  const CostClasses& costs = costs_->node_classes();
  const auto class_of = [&](Branch branch) { return class_of_node(static_cast<int>(branch >> kNodeShift)); };
  const Cost rebuilt = (from == kNoNode ? 0 : 2 * costs.del(class_of(from), reversed_) + star_cost(from, 0)) +
                       (to == kNoNode ? 0 : 2 * costs.ins(class_of(to), reversed_) + star_cost(0, to));
  if (from == kNoNode || to == kNoNode) return rebuilt;
  const Cost relabelling = from >> kNodeShift == to >> kNodeShift ? 0 : costs.sub(class_of(from), class_of(to));
  return std::min(rebuilt, 2 * relabelling + star_cost(from, to));
}

void BranchFilter::learn(Known& known, Branch branch) {
  known.branch = kNoBranch;
  known.kind = kAbsent;
  for (int kind = 0; kind < count_of(kinds_); ++kind) {
    known.costs.lane[kind] =
        static_cast<int16_t>(std::min(doubled_cost(kinds_[kind], branch) >> shift_, kMostLaneCost));
    if (branch == kinds_[kind]) known.kind = kind;
  }
  known.branch = branch;
  ++learned_;
}

inline const BranchFilter::Known& BranchFilter::look_up(Branch branch) {
  Known& known = known_[(branch ^ branch >> 29) * kGoldenRatio >> (64 - known_bits_)];
  if (known.branch != branch) learn(known, branch);
  return known;
}

std::optional<Cost> BranchFilter::lower_bound(const Graph& candidate) {
  if (!is_usable_ || 2 * candidate.edge_count() > kMostDegree * candidate.node_count()) return std::nullopt;
  if (known_bits_ == kFewKnownBits && learned_ > 1 << kFewKnownBits) forget(kManyKnownBits);
  const int missing_rows = std::max(0, query_->node_count() - candidate.node_count());
  const int missing_columns = std::max(0, candidate.node_count() - query_->node_count());
  if (!find_branches(candidate)) return std::nullopt;

  unpaired_ = counts_;
  int rows = 0;
  for (const Branch branch : branches_) {
    int16_t& partners = unpaired_[look_up(branch).kind];
    const int pairs = static_cast<int>(partners > 0);
    partners = static_cast<int16_t>(partners - pairs);
    branches_[rows] = branch;
    rows += 1 - pairs;
  }
  const int size = remainder_.size = rows + missing_rows;
  if (size > kLanes) return std::nullopt;

  for (int row = 0; row < size; ++row) remainder_.costs[row] = look_up(row < rows ? branches_[row] : kNoNode).costs;
  // Each kind is written over all the lanes after it, which spares a loop of unpredictable length.
  unpaired_[kMissingNode] = static_cast<int16_t>(missing_columns);
  for (int kind = 0, column = 0; kind < count_of(kinds_); column += unpaired_[kind++]) {
    std::fill_n(lanes_of(remainder_.columns) + column, kLanes, kind);
  }
  return ((Cost{kernels<int16_t>().assign(remainder_)} << shift_) + 1) / 2;
}

// The assignment fixes the dual only for the kinds that are left in it. By the triangle inequality any other may
// take a value in a range, and the middle of that leaves the fewest ties.
Block<int16_t> BranchFilter::prices() {
  Block<int16_t> high{};
  Block<int16_t> low{};
  if (remainder_.size > 0) {
    std::ranges::fill(high.lane, 2 * kMostLaneCost);
    std::ranges::fill(low.lane, -2 * kMostLaneCost);
  }
  for (int row = 0; row < remainder_.size; ++row) {
    const int16_t price = remainder_.row_price.lane[row];
    for (int kind = 0; kind < kLanes; ++kind)
      high.lane[kind] = std::min(high.lane[kind], static_cast<int16_t>(remainder_.costs[row].lane[kind] - price));
  }
  for (int column = 0; column < remainder_.size; ++column) {
    const int left = remainder_.columns[0].lane[column];
    const Block<int16_t>& costs = look_up(kinds_[left]).costs;
    const int16_t value = high.lane[left];
    for (int kind = 0; kind < kLanes; ++kind)
      low.lane[kind] = std::max(low.lane[kind], static_cast<int16_t>(value - costs.lane[kind]));
  }
  Block<int16_t> prices = look_up(kNoNode).costs;
  const int of_no_node = high.lane[kMissingNode] + low.lane[kMissingNode];
  for (int kind = 0; kind < kLanes; ++kind)
    prices.lane[kind] = static_cast<int16_t>(2 * prices.lane[kind] + of_no_node - high.lane[kind] - low.lane[kind]);
  return prices;
}

}  // namespace ged
