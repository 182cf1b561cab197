// MATA*'s search on candidates that no model chose, for bench/parts/mata.py.
// Usage: mata_controls random|branch TOP_K. Reads graphs as JSON, one a line and two a pair, and prints each pair's
// distance, then the seconds that the pairs took.
#include <chrono>
#include <cmath>
#include <iostream>

#include "core/formats/json.hpp"
#include "core/mata/greedy_top_k.hpp"
#include "core/mata/network.hpp"
#include "core/search/evaluator.hpp"

namespace {

using namespace ged;

// What BRANCH saves by matching two nodes, with half of each edge, under unit costs.
float branch_gain(const Problem& problem, int row, int column) {
  std::vector<int> unmatched(problem.columns->edge_names.size());
  for (const Arc& arc : problem.columns->arcs_of(column)) ++unmatched[arc.label];
  int halves = std::min(problem.rows->degree(row), problem.columns->degree(column));
  for (const Arc& arc : problem.rows->arcs_of(row)) {
    const int label = problem.edges.counterpart(arc.label);
    halves += static_cast<int>(label != kNone && unmatched[label]-- > 0);
  }
  return static_cast<float>(2 * problem.node_gain(row, column) + halves) / 2;
}

std::vector<float> branch_scores(const Graph& rows, const Graph& columns) {
  constexpr float kSharpness = 2;
  Problem problem;
  problem.bind(rows, columns, kUnitCosts);
  std::vector<float> scores;
  for (int row = 0; row < rows.node_count(); ++row) {
    for (int column = 0; column < columns.node_count(); ++column) {
      const float loss = static_cast<float>(2 + rows.degree(row)) - branch_gain(problem, row, column);
      scores.push_back(std::exp(-kSharpness * loss) + mata::kLeastSimilarity);
    }
  }
  mata::sinkhorn(scores, rows.node_count(), columns.node_count());
  return scores;
}

Candidates control_candidates(PreparedGraph& a, PreparedGraph& b, int top_k, Random* random) {
  InvariantOrder workspace;
  const bool b_gives_rows =
      mata::profile_of(b.ordered(workspace).graph()) < mata::profile_of(a.ordered(workspace).graph());
  const Graph& rows = (b_gives_rows ? b : a).ordered(workspace).graph();
  const Graph& columns = (b_gives_rows ? a : b).ordered(workspace).graph();
  std::vector<float> scores(static_cast<size_t>(rows.node_count()) * columns.node_count());
  if (random != nullptr) {
    for (float& score : scores) score = static_cast<float>(1 + random->below(1 << 20)) / (1 << 20);
  } else {
    scores = branch_scores(rows, columns);
  }
  Candidates candidates = mata::greedy_top_k(scores, rows.node_count(), columns.node_count(), top_k);
  candidates.b_gives_rows = b_gives_rows;
  return candidates;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  Random random(1);
  Random* chance = arguments[1] == std::string_view("random") ? &random : nullptr;
  const CandidateSource source = [&](auto& a, auto& b, int top_k) {
    return control_candidates(a, b, top_k, chance);
  };
  const Measure measure{.method = Method::mata, .candidates = &source, .top_k = std::atoi(arguments[2])};
  std::chrono::duration<double> spent{};
  for (std::string first, second; std::getline(std::cin, first) && std::getline(std::cin, second);) {
    PreparedGraph a(parse_json(first));
    PreparedGraph b(parse_json(second));
    const auto start = std::chrono::steady_clock::now();
    const Cost distance = find_path(a, b, measure).upper;
    spent += std::chrono::steady_clock::now() - start;
    std::cout << distance << '\n';
  }
  std::cout << spent.count() << '\n';
}
