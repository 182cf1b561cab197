#include "core/graph/invariant_order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/interrupt.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

// Node and edge visits. Lookahead stops when half is spent, and refinement when all is.
constexpr int64_t kWorkLimit = 200'000'000;

uint64_t factor_of(int label) { return 2 * static_cast<uint64_t>(label + 1) * kGoldenRatio + 1; }

}  // namespace

InvariantOrder::Tally& InvariantOrder::tally_of(uint64_t colour) {
  const size_t mask = tallies_.size() - 1;
  size_t at = colour & mask;
  while (tallies_[at].count != 0 && tallies_[at].colour != colour) at = (at + 1) & mask;
  return tallies_[at];
}

int InvariantOrder::count_classes(const Colours& colours) {
  std::ranges::fill(tallies_, Tally{});
  int classes = 0;
  for (const int node : leaders_) {
    Tally& tally = tally_of(colours[node]);
    tally.colour = colours[node];
    classes += static_cast<int>(tally.count++ == 0);
  }
  return classes;
}

// Colours are hashes, so they mean the same under every numbering without being sorted.
int InvariantOrder::refine(Colours& colours, int classes_wanted) {
  int classes = 0;
  while (true) {
    // Counting costs more than a round, so it is done after every second one.
    for (int round = 0; round < 2; ++round) {
      poll();
      std::ranges::copy(colours, sums_.begin());
      for (const Edge& edge : graph_->edges) {
        sums_[edge.low] += colours[edge.high] * factor_of(edge.label);
        sums_[edge.high] += colours[edge.low] * factor_of(graph_->mirror_of(edge.label));
      }
      std::ranges::transform(sums_, colours.begin(), mix);
      work_left_ -= 2 * graph_->node_count() + graph_->edge_count();
    }
    const int before = std::exchange(classes, count_classes(colours));
    if (classes <= before || classes == classes_wanted || work_left_ <= 0) return classes;
  }
}

int InvariantOrder::individualise(Colours& colours, int node, int classes_wanted) {
  for (int twin = node; twin != kNone; twin = twins_->next[twin]) colours[twin] = mix(colours[twin]);
  return refine(colours, classes_wanted);
}

// The smallest class that is still ambiguous.
void InvariantOrder::collect_target_cell() {
  count_classes(colours_);
  std::pair<int, uint64_t> target{kMaxNodes + 1, 0};
  for (const int node : leaders_) {
    const Tally& tally = tally_of(colours_[node]);
    if (tally.count > 1) target = std::min(target, {tally.count, tally.colour});
  }
  cell_.clear();
  for (const int node : leaders_) {
    if (colours_[node] == target.second) cell_.push_back(node);
  }
}

void InvariantOrder::find(const Graph& graph, const Twins& twins, std::vector<int>& order) {
  const int nodes = graph.node_count();
  graph_ = &graph;
  twins_ = &twins;
  work_left_ = kWorkLimit;
  sums_.assign(nodes, 0);
  colours_.resize(nodes);
  leaders_.clear();
  tallies_.resize(std::bit_ceil(4U * nodes + 1));
  for (int node = 0; node < nodes; ++node) {
    if (sums_[twins.first[node]]++ == 0) leaders_.push_back(node);
  }
  for (int node = 0; node < nodes; ++node) {
    colours_[node] = mix(sums_[twins.first[node]] * kMaxNodes + graph.labels[node]);
  }

  const int wanted = count_of(leaders_);
  int classes = refine(colours_, wanted);
  while (classes < wanted && work_left_ > 0) {
    collect_target_cell();
    uint64_t best_score = 0;
    for (const int node : cell_) {
      trial_ = colours_;
      const int trial_classes = individualise(trial_, node, wanted);
      const uint64_t score = std::accumulate(trial_.begin(), trial_.end(), uint64_t{0});
      if (node == cell_.front() || score < best_score) {
        best_score = score;
        classes = trial_classes;
        best_.swap(trial_);
      }
      if (work_left_ < kWorkLimit / 2) break;
    }
    colours_.swap(best_);
  }

  order.resize(nodes);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int node) { return std::tuple(-graph.degree(node), colours_[node], node); });
}

}  // namespace ged
