#include "core/bound/branch_filter.hpp"

#include "core/random.hpp"
#include "core/simd/kernels.hpp"

namespace ged {
namespace {

constexpr int kMostDegree = 8;
constexpr int kEdgeClasses = 5;  // and one for labels that the query lacks
constexpr uint64_t kForeignLabel = 254;
constexpr uint64_t kNoNode = uint64_t{255} << 56;
constexpr uint64_t kNoBranch = UINT64_MAX;

uint64_t node_term(int label) { return (label == kNone ? kForeignLabel : label % kForeignLabel) << 56; }

uint64_t edge_term(int label) {
  return uint64_t{1} << 48 | uint64_t{1} << 8 * (label == kNone ? kEdgeClasses : label % kEdgeClasses);
}

// Editing one multiset of edges into another takes half the sum of the differences in size and in each
// count. A branch pays half of that, as the edges' other ends pay the rest.
int16_t half_edits_between(uint64_t a, uint64_t b) {
  int differences = 0;
  for (int shift = 0; shift < 56; shift += 8)
    differences += std::abs(int(a >> shift & 255) - int(b >> shift & 255));
  return static_cast<int16_t>(differences / 2 + (a >> 56 == b >> 56 ? 0 : 2));
}

}  // namespace

void BranchFilter::build(const Graph& query) {
  kinds_.assign(1, kNoNode);
  counts_ = {};
  is_usable_ = query.max_degree <= kMostDegree;
  for (int node = 0; is_usable_ && node < query.node_count(); ++node) {
    Branch branch = node_term(query.labels[node]);
    for (const Arc& arc : query.arcs_of(node)) branch += edge_term(arc.label);
    const auto kind = std::ranges::find(kinds_, branch) - kinds_.begin();
    if (kind == count_of(kinds_)) kinds_.push_back(branch);
    ++counts_[kind];
    is_usable_ = kind < kLanes;
  }
  known_.resize(1 << kKnownBits);
  for (Known& known : known_) known.branch = kNoBranch;
}

void BranchFilter::learn(Known& known, Branch branch) const {
  known.branch = branch;
  known.kind = kAbsent;
  for (int kind = 0; kind < count_of(kinds_); ++kind) {
    known.costs.lane[kind] = half_edits_between(branch, kinds_[kind]);
    if (branch == kinds_[kind]) known.kind = kind;
  }
}

inline const BranchFilter::Known& BranchFilter::look_up(Branch branch) {
  Known& known = known_[(branch ^ branch >> 29) * kGoldenRatio >> (64 - kKnownBits)];
  if (known.branch != branch) learn(known, branch);
  return known;
}

std::optional<int> BranchFilter::lower_bound(const Problem& problem) {
  const Graph& graph = *problem.rows;
  if (!is_usable_ || graph.max_degree > kMostDegree) return std::nullopt;
  const int missing_rows = std::max(0, problem.columns->node_count() - graph.node_count());
  const int missing_columns = std::max(0, graph.node_count() - problem.columns->node_count());

  edge_terms_.resize(graph.edge_names.size());
  for (int label = 0; label < count_of(edge_terms_); ++label)
    edge_terms_[label] = edge_term(problem.edges.counterpart(label));
  branches_.resize(graph.labels.size());
  std::ranges::transform(graph.labels, branches_.begin(),
                         [&](int label) { return node_term(problem.nodes.counterpart(label)); });
  for (const Edge edge : graph.edges) {
    const Branch term = edge_terms_[edge.label];
    branches_[edge.low] += term;
    branches_[edge.high] += term;
  }

  std::array<int16_t, kLanes + 1> unpaired = counts_;
  int rows = 0;
  for (const Branch branch : branches_) {
    int16_t& partners = unpaired[look_up(branch).kind];
    const int pairs = static_cast<int>(partners > 0);
    partners = static_cast<int16_t>(partners - pairs);
    branches_[rows] = branch;
    rows += 1 - pairs;
  }
  const int size = rows + missing_rows;
  if (size > kLanes) return std::nullopt;

  Block<int16_t> costs[kLanes];
  for (int row = 0; row < size; ++row) costs[row] = look_up(row < rows ? branches_[row] : kNoNode).costs;
  // Each kind is written over all the lanes after it, which spares a loop of unpredictable length.
  IndexBlock column_kinds[2];
  unpaired[kMissingNode] = static_cast<int16_t>(missing_columns);
  for (int kind = 0, column = 0; kind < count_of(kinds_); column += unpaired[kind++]) {
    std::fill_n(lanes_of(column_kinds) + column, kLanes, kind);
  }
  return (kernels<int16_t>().assign(costs, column_kinds[0], size) + 1) / 2;
}

}  // namespace ged
