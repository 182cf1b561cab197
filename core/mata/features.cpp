#include "core/mata/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/graph/folding.hpp"
#include "core/interrupt.hpp"
#include "core/random.hpp"

namespace ged::mata {
namespace {

std::vector<int> places_in(const std::vector<std::string>& known, const Dictionary& names) {
  std::vector<int> places(names.size());
  for (int label = 0; label < names.size(); ++label) {
    poll();
    const std::string_view name = first_label_in(names[label]);
    const auto found = std::lower_bound(known.begin(), known.end(), name);
    if (found != known.end() && *found == name) places[label] = static_cast<int>(found - known.begin()) + 1;
  }
  return places;
}

// The walk operator A D^-1 has the same diagonal in every power as the symmetric S = D^-1/2 A D^-1/2, and the
// diagonal of S^(s+t) is the product of a column of S^s and that of S^t. So half the steps give all of them.
class ReturnChances {
 public:
  explicit ReturnChances(const Graph& graph)
      : graph_(graph), scales_(graph.node_count()), here_(graph.node_count()), next_(graph.node_count()) {
    for (int node = 0; node < graph.node_count(); ++node)
      scales_[node] = 1 / std::sqrt(static_cast<float>(std::max(graph.degree(node), 1)));
  }

  std::vector<float> of_all_nodes() {
    const int nodes = graph_.node_count();
    std::vector<float> chances(static_cast<size_t>(nodes) * kWalkSteps);
    for (int first = 0; first < nodes; first += kStarts) {
      const int starts = std::min(kStarts, nodes - first);
      std::ranges::fill(here_, Lanes{});
      for (int lane = 0; lane < starts; ++lane) here_[first + lane][lane] = 1;
      for (int step = 0; step < kWalkSteps; step += 2) {
        const auto [odd, even] = advance();
        for (int lane = 0; lane < starts; ++lane) {
          chances[(first + lane) * kWalkSteps + step] = odd[lane];
          chances[(first + lane) * kWalkSteps + step + 1] = even[lane];
        }
      }
    }
    return chances;
  }

 private:
  // The walks from this many nodes advance together.
  static constexpr int kStarts = 16;
  using Lanes = std::array<float, kStarts>;

  // From S^t to S^(t+1). Returns the diagonals of S^(2t+1) and S^(2t+2).
  std::pair<Lanes, Lanes> advance() {
    poll();
    Lanes odd{};
    Lanes even{};
    for (int node = 0; node < graph_.node_count(); ++node) {
      Lanes sum{};
      for (const Arc& arc : graph_.arcs_of(node)) {
        const float weight = scales_[node] * scales_[arc.to];
        for (int lane = 0; lane < kStarts; ++lane) sum[lane] += weight * here_[arc.to][lane];
      }
      for (int lane = 0; lane < kStarts; ++lane) odd[lane] += sum[lane] * here_[node][lane];
      for (int lane = 0; lane < kStarts; ++lane) even[lane] += sum[lane] * sum[lane];
      next_[node] = sum;
    }
    here_.swap(next_);
    return {odd, even};
  }

  const Graph& graph_;
  std::vector<float> scales_;
  std::vector<Lanes> here_, next_;
};

std::vector<float> edge_label_features(const Graph& graph, const Vocabulary& vocabulary) {
  const std::vector<int> places = places_in(vocabulary.edges, graph.edge_names);
  const size_t width = vocabulary.edges.size() + 1;
  std::vector<float> counts(graph.node_count() * width);
  for (const Edge& edge : graph.edges) {
    ++counts[edge.low * width + places[edge.label]];
    ++counts[edge.high * width + places[edge.label]];
  }
  for (float& count : counts) count = count == 0 ? 0 : std::log(1 + count);
  return counts;
}

void normalise_adjacency(const Graph& graph, Features& features) {
  features.first_neighbour.reserve(graph.node_count() + 1);
  features.neighbours.reserve(graph.node_count() + graph.arcs.size());
  features.weights.reserve(graph.node_count() + graph.arcs.size());
  for (int node = 0; node < graph.node_count(); ++node) {
    const auto add = [&](int other) {
      features.neighbours.push_back(other);
      features.weights.push_back(
          1 / std::sqrt(static_cast<float>((graph.degree(node) + 1) * (graph.degree(other) + 1))));
    };
    features.first_neighbour.push_back(count_of(features.neighbours));
    add(node);
    for (const Arc& arc : graph.arcs_of(node)) add(arc.to);
  }
  features.first_neighbour.push_back(count_of(features.neighbours));
}

int size_difference(const Profile& a, const Profile& b) {
  return std::abs(a.nodes - b.nodes) + std::abs(a.edges - b.edges);
}

}  // namespace

Profile profile_of(const Graph& graph) {
  uint64_t hash = 0;
  for (const Dictionary* names : {&graph.node_names, &graph.edge_names}) {
    for (int label = 0; label < names->size(); ++label) {
      poll();
      hash = mix(hash + hash_text((*names)[label]));
    }
  }
  for (const int label : graph.labels) hash = mix(hash + label);
  for (const Edge& edge : graph.edges)
    hash = mix(hash + (uint64_t{kMaxNodes} * edge.label + edge.high) * kMaxNodes + edge.low);
  return {graph.node_count(), graph.edge_count(), hash};
}

Features features_of(const Graph& graph, const Vocabulary& vocabulary) {
  Features features;
  features.profile = profile_of(graph);
  const std::vector<int> places = places_in(vocabulary.nodes, graph.node_names);
  features.labels.resize(graph.node_count());
  features.degrees.resize(graph.node_count());
  for (int node = 0; node < graph.node_count(); ++node) {
    features.labels[node] = places[graph.labels[node]];
    features.degrees[node] = std::min(graph.degree(node), kTopDegree);
  }
  features.edge_labels = edge_label_features(graph, vocabulary);
  features.walks = ReturnChances(graph).of_all_nodes();
  normalise_adjacency(graph, features);
  return features;
}

float regression_target(int distance, const Profile& a, const Profile& b) {
  return std::exp(-2.0F * static_cast<float>(distance - size_difference(a, b)) /
                  static_cast<float>(a.nodes + b.nodes));
}

double predicted_distance(float logit, const Profile& a, const Profile& b) {
  if (a == b) return 0;
  const double beyond_sizes = std::log1p(std::exp(-static_cast<double>(logit))) * (a.nodes + b.nodes) / 2;
  // No distance is greater. This also turns a NaN, from weights that overflow, into a number.
  return std::fmin(size_difference(a, b) + beyond_sizes, std::max(a.nodes, b.nodes) + a.edges + b.edges);
}

}  // namespace ged::mata
