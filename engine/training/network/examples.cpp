#include "engine/training/network/examples.hpp"

#include <cmath>
#include <numeric>
#include <set>
#include <thread>

#include "core/error.hpp"
#include "core/search/completion.hpp"
#include "core/search/solver.hpp"
#include "threads/parallel.hpp"

namespace ged::mata {
namespace {

constexpr int kFewestGraphs = 4;
constexpr int kHeldOutOneIn = 10;
constexpr int kLargestGroup = 20;
constexpr int kNodesInGroup = 400;
constexpr int kFewestGroups = 24;
// Random pairs are nearly all far apart, so one group in this many is of graphs of like size.
constexpr int kAlikeOneIn = 4;

constexpr double kMostDefaultPairs = 100'000;
// In the units of labelling_work(): about half a minute.
constexpr double kDefaultLabellingWork = 30e6;

// Roughly the microseconds that a pair of graphs of this one's size takes.
double labelling_work(const Graph& graph) {
  const double nodes = graph.node_count();
  return nodes <= kAlwaysExactNodes ? 20 : nodes * (nodes + graph.edge_count()) / 3;
}

// The commonest labels. Those of only one graph are left out, so that the network meets unknown labels too.
std::vector<std::string> common_labels(std::span<const Graph> graphs, Dictionary Graph::*names, size_t most) {
  std::map<std::string_view, int> counts;
  for (const Graph& graph : graphs) {
    std::set<std::string_view> labels;
    for (int label = 0; label < (graph.*names).size(); ++label)
      labels.insert(first_label_in((graph.*names)[label]));
    for (const std::string_view label : labels) ++counts[label];
  }
  std::vector<std::pair<int, std::string_view>> ranked;
  for (const auto& [label, count] : counts) {
    if (count > 1) ranked.emplace_back(-count, label);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> labels;
  size_t bytes = 0;
  for (const auto& [count, label] : ranked) {
    // The model's header has to hold them, at up to 7 bytes for one once they are escaped.
    constexpr size_t kMostVocabularyBytes = 60'000;
    bytes += label.size();
    if (labels.size() == most || bytes > kMostVocabularyBytes) break;
    labels.emplace_back(label);
  }
  std::ranges::sort(labels);
  return labels;
}

class GroupDrawer {
 public:
  GroupDrawer(const std::vector<Features>& features, int first, int end, int size)
      : features_(features), by_size_(end - first), size_(std::min(size, end - first)) {
    std::iota(by_size_.begin(), by_size_.end(), first);
    sort_by_size(by_size_);
  }

  // Groups of about this many pairs in all, or of each pair twice if that is fewer.
  std::vector<Group> draw(double pairs, int fewest, Random& random) const {
    const double graphs = count_of(by_size_);
    const int groups = static_cast<int>(std::min(pairs, graphs * (graphs + 1)) / (size_ * (size_ + 1) / 2.0));
    std::vector<Group> drawn;
    for (int group = 1; group <= std::max(groups, fewest); ++group)
      drawn.push_back(draw_among(group % kAlikeOneIn == 0 ? 4 * size_ : count_of(by_size_), random));
    return drawn;
  }

 private:
  void sort_by_size(std::vector<int>& graphs) const {
    std::ranges::sort(graphs, {}, [&](int graph) { return features_[graph].profile; });
  }

  Group draw_among(int neighbours, Random& random) const {
    neighbours = std::min(neighbours, count_of(by_size_));
    const int first = random.below(count_of(by_size_) - neighbours + 1);
    Group group;
    while (count_of(group.graphs) < size_) {
      const int graph = by_size_[first + random.below(neighbours)];
      if (std::ranges::count(group.graphs, graph) == 0) group.graphs.push_back(graph);
    }
    sort_by_size(group.graphs);
    for (int columns = 0; columns < size_; ++columns) {
      for (int rows = 0; rows <= columns; ++rows) group.pairs.push_back({rows, columns, 0, {}});
    }
    return group;
  }

  const std::vector<Features>& features_;
  std::vector<int> by_size_;
  int size_;
};

void label_group(const std::vector<Graph>& graphs, Solver& solver, Group& group) {
  std::vector<PreparedGraph> prepared;
  prepared.reserve(group.graphs.size());
  for (const int graph : group.graphs) prepared.emplace_back(graphs[graph]);
  Problem problem;
  Completion completion;
  for (Example& pair : group.pairs) {
    PreparedGraph& rows = prepared[pair.rows];
    PreparedGraph& columns = prepared[pair.columns];
    pair.mapping = solver.approximate(rows, columns, kUnitCosts, kDefaultEffort).mapping;
    problem.bind(rows.graph(), columns.graph(), kUnitCosts);
    completion.complete(problem, pair.mapping, 0);
    pair.distance = static_cast<int>(problem.cost_of(pair.mapping));
  }
}

void draw_groups(Examples& examples, const Training::Options& options) {
  const int graphs = count_of(examples.graphs);
  double nodes = 0;
  double work = 0;
  for (const Graph& graph : examples.graphs) {
    nodes += graph.node_count();
    work += labelling_work(graph);
  }
  const int size = std::clamp(static_cast<int>(kNodesInGroup * graphs / nodes), 2, kLargestGroup);
  const double pairs =
      options.pairs > 0 ? options.pairs : std::min(kMostDefaultPairs, kDefaultLabellingWork * graphs / work);
  Random random(options.seed);
  examples.training =
      GroupDrawer(examples.features, examples.held_out, graphs, size).draw(pairs, kFewestGroups, random);
  examples.validation =
      GroupDrawer(examples.features, 0, examples.held_out, size).draw(pairs / kHeldOutOneIn, 1, random);
}

}  // namespace

Examples make_examples(std::vector<Graph> graphs, const Training::Options& options,
                       const Training::Report& report) {
  if (count_of(graphs) < kFewestGraphs) {
    throw Error(ErrorKind::bad_argument, "training needs at least " + std::to_string(kFewestGraphs) +
                                             " different graphs with nodes, and the query has " +
                                             std::to_string(graphs.size()));
  }
  Examples examples;
  examples.held_out = std::max(2, count_of(graphs) / kHeldOutOneIn);
  examples.graphs = std::move(graphs);
  const auto trained_on = std::span(examples.graphs).subspan(examples.held_out);
  examples.vocabulary = {common_labels(trained_on, &Graph::node_names, kMostNodeLabels),
                         common_labels(trained_on, &Graph::edge_names, kMostEdgeLabels)};
  for (const Graph& graph : examples.graphs) examples.features.push_back(features_of(graph, examples.vocabulary));
  draw_groups(examples, options);

  const int trained = count_of(examples.training);
  const int groups = trained + count_of(examples.validation);
  const std::thread::id caller = std::this_thread::get_id();
  parallel_for(options.threads, groups, [&](int group) {
    thread_local Solver solver;
    if (std::this_thread::get_id() == caller) report(static_cast<double>(group) / groups);
    label_group(examples.graphs, solver,
                group < trained ? examples.training[group] : examples.validation[group - trained]);
  });
  return examples;
}

int64_t count_pairs(const std::vector<Group>& groups) {
  int64_t pairs = 0;
  for (const Group& group : groups) pairs += count_of(group.pairs);
  return pairs;
}

}  // namespace ged::mata
