#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "core/cost/cost_model.hpp"
#include "core/error.hpp"
#include "core/graph/graph.hpp"
#include "core/random.hpp"
#include "core/search/evaluator.hpp"

// Seeded inputs, and an oracle that shares no code with the searches or the cost model.
namespace ged::test {

struct Shape {
  int nodes;
  int edges;
  int node_labels = 3;
  int edge_labels = 2;
};

Graph random_graph(Random& random, Shape shape);
// Of up to `most_nodes` nodes, from empty to complete.
Graph small_graph(Random& random, int most_nodes);
// Connected, with chains, a few rings and degrees up to 4.
Graph molecule(Random& random, int atoms);
Graph shuffled(Random& random, const Graph& graph);
// At most `edits` unit edits away, and shuffled.
Graph edited(Random& random, const Graph& graph, int edits);

struct Costs {
  EditCosts<double> nodes;
  EditCosts<double> edges;
  CostModel model() const { return {nodes, edges}; }
};

// Unit, constant or per-label; round or many-digit; with zeros, and sometimes of very different sizes.
Costs random_costs(Random& random, bool symmetric = false);

// An absent label is an absent node or edge.
double edit_cost(const EditCosts<double>& costs, std::optional<std::string_view> from,
                 std::optional<std::string_view> to);
double mapping_cost(const Graph& a, const Graph& b, const Costs& costs, const Mapping& mapping);
double least_over_mappings(int rows, int columns, const std::function<double(const Mapping&)>& cost_of);
// The least mapping_cost over all mappings.
double brute_force(const Graph& a, const Graph& b, const Costs& costs);

bool refutes(Cascade& cascade, const Graph& row, double limit, int stages = kStages);

inline double soft_distance(const Graph& a, const Graph& b, const CostModel& costs, double alpha = kDefaultAlpha,
                            double beta = kDefaultBeta) {
  return SoftAssignment(a, b, CostVector(costs.given()), {alpha, beta}).value();
}

// Weak prices and a narrow beam leave the work to branching, which the usual plans seldom need on small graphs.
SearchPlan weak_plan(int beam_width);

inline constexpr double kTolerance = 1e-5;

// The kind and message of the error that `action` raises.
template <class Action>
testing::AssertionResult fails_with(ErrorKind kind, std::string_view cause, Action action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.kind() == kind && std::string_view(error.what()).find(cause) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "failed with: " << error.what();
  }
  return testing::AssertionFailure() << "did not fail";
}

}  // namespace ged::test
