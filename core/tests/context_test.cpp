// Costs that see context, against types that are spelt out in full and costs that are added up by hand.

#include <cmath>

#include "core/cost/costs_json.hpp"
#include "core/cost/edit_path.hpp"
#include "core/formats/json.hpp"
#include "core/search/cascade.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

using Names = std::vector<std::string>;
constexpr Context::Of kNodes = Context::Of::nodes;
constexpr Context::Of kEdges = Context::Of::edges;

Names type_names(const Graph& graph, std::string_view context_name, Context::Of elements) {
  const Context context(context_name, elements);
  Typer typer;
  typer.start(graph);
  Names names;
  for (const Type type : typer.types_in(context)) {
    names.push_back(typer.name_of(context, count_of(names)));
    EXPECT_EQ(context.type_named(names.back()), type);
  }
  return names;
}

bool is_in_a_ring(const Graph& graph, const Edge& edge) {
  std::set<int> reached{edge.low};
  for (int round = 0; round < graph.node_count(); ++round) {
    for (const Edge& other : graph.edges) {
      if (&other != &edge && (reached.contains(other.low) || reached.contains(other.high)))
        reached.insert({other.low, other.high});
    }
  }
  return reached.contains(edge.high);
}

// "label ring neighbours"
Names surroundings(const Graph& graph) {
  Names alone(graph.node_count(), "chain");
  for (const Edge& edge : graph.edges) {
    if (is_in_a_ring(graph, edge)) alone[edge.low] = alone[edge.high] = "ring";
  }
  for (int node = 0; node < graph.node_count(); ++node) alone[node] += graph.name_of(node);
  Names types = alone;
  for (int node = 0; node < graph.node_count(); ++node) {
    std::multiset<std::string> around;
    for (const Arc& arc : graph.arcs_of(node))
      around.insert(std::string(graph.edge_names[arc.label]) + " to " + alone[arc.to] + ";");
    for (const std::string& neighbour : around) types[node] += neighbour;
  }
  return types;
}

TEST(Contexts, TypeAtomsAndBondsAsAChemistWould) {
  // 2-(1H-Pyrrol-2-yl)acetate.
  const Graph graph = parse_json(R"({"nodes": [{"id": 0, "label": "N", "hydrogens": 1}, {"id": 1, "label": "C"},
      {"id": 2, "label": "C"}, {"id": 3, "label": "C"}, {"id": 4, "label": "C"}, {"id": 5, "label": "C"},
      {"id": 6, "label": "C"}, {"id": 7, "label": "O"}, {"id": 8, "label": "O", "charge": -1}],
      "links": [{"source": 0, "target": 1, "label": "ar"}, {"source": 1, "target": 2, "label": "ar"},
      {"source": 2, "target": 3, "label": "ar"}, {"source": 3, "target": 4, "label": "ar"}, {"source": 0, "target": 4, "label": "ar"},
      {"source": 4, "target": 5, "label": "1"}, {"source": 5, "target": 6, "label": "1"}, {"source": 6, "target": 7, "label": "2"},
      {"source": 6, "target": 8, "label": "1"}]})");
  EXPECT_EQ(type_names(graph, "label ring aromatic degree hydrogens", kNodes),
            (Names{"N ring aromatic 2 1", "C ring aromatic 2 1", "C ring aromatic 2 1", "C ring aromatic 2 1",
                   "C ring aromatic 3 0", "C chain aliphatic 2 2", "C chain aliphatic 3 0", "O chain aliphatic 1 0",
                   "O chain aliphatic 1 0"}));
  EXPECT_EQ(type_names(graph, "label ring", kEdges), (Names{"ar ring", "ar ring", "ar ring", "ar ring", "ar ring",
                                                            "1 chain", "1 chain", "2 chain", "1 chain"}));
}

TEST(Contexts, CodesAreEqualExactlyWhereSurroundingsAre) {
  Random random(1);
  std::map<std::string, std::string> code_of;
  std::map<std::string, std::string> spelling_of;
  for (int i = 0; i < 300; ++i) {
    const Graph graph = i % 2 == 0 ? molecule(random, 1 + i % 30) : random_graph(random, {12, i % 16});
    const Names codes = type_names(graph, "label ring neighbours", kNodes);
    const Names spelt = surroundings(graph);
    for (size_t node = 0; node < codes.size(); ++node) {
      ASSERT_EQ(code_of.try_emplace(spelt[node], codes[node]).first->second, codes[node]);
      ASSERT_EQ(spelling_of.try_emplace(codes[node], spelt[node]).first->second, spelt[node]);
    }
    for (int number = 0; const std::string& type : type_names(graph, "ring", kEdges))
      ASSERT_EQ(type == "ring", is_in_a_ring(graph, graph.edges[number++]));
  }
}

TEST(Contexts, RefuseWhatTheyCannotMean) {
  for (const auto& [costs, cause] : {std::pair(R"({"node_contexts": {"colour": {"other": 1}}})", "no property"),
                                     {R"({"edge_contexts": {"degree": {"other": 1}}})", "no property of an edge"},
                                     {R"({"node_contexts": {"ring label": {"other": 1}}})", "out of order"},
                                     {R"({"node_contexts": {"label ring": {"C Ring": 1}}})", "no type"},
                                     {R"({"node_contexts": {"label degree": {"2": 1}}})", "no type"},
                                     {R"({"node_contexts": {"neighbours": {"C": 1}}})", "no type"},
                                     {R"({"node_contexts": {"ring": 2}})", "must be a JSON object"}}) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_argument, cause, [text = costs] { read_costs_json(text); })) << costs;
  }
}

// Ring bonds are dear, and so are surroundings.
struct ContextCosts {
  Costs plain;
  double of_ring_edge;
  double of_surroundings;

  RealCosts real() const {
    RealCosts costs{plain.nodes, plain.edges};
    costs.edges.contexts["ring"].types["ring"] = of_ring_edge;
    costs.nodes.contexts["label ring neighbours"].other = of_surroundings;
    return costs;
  }

  double cost_of(const Graph& a, const Graph& b, const Mapping& mapping) const {
    const Names from = surroundings(a);
    const Names to = surroundings(b);
    const auto weight = [&](const Graph& graph, const Edge& edge) {
      return is_in_a_ring(graph, edge) ? of_ring_edge : 0;
    };
    double total = mapping_cost(a, b, plain, mapping) + of_surroundings * (a.node_count() + b.node_count());
    for (int node = 0; node < a.node_count(); ++node) {
      if (mapping[node] != kNone && from[node] == to[mapping[node]]) total -= 2 * of_surroundings;
    }
    for (const Edge& edge : b.edges) total += weight(b, edge);
    for (const Edge& edge : a.edges) {
      total += weight(a, edge);
      const int image = b.find_edge(mapping[edge.low], mapping[edge.high]);
      if (image == kNone || weight(a, edge) != weight(b, b.edges[image])) continue;
      // Keeping the edge saves both weights, but may take a dear relabelling.
      const std::string_view old_label = a.edge_names[edge.label];
      const std::string_view new_label = b.edge_names[b.edges[image].label];
      const double kept = edit_cost(plain.edges, old_label, new_label);
      const double rebuilt = edit_cost(plain.edges, old_label, {}) + edit_cost(plain.edges, {}, new_label);
      total += std::min(kept, rebuilt + 2 * weight(a, edge)) - std::min(kept, rebuilt) - 2 * weight(a, edge);
    }
    return total;
  }
};

TEST(Contexts, DistancesPathsAndBoundsAgreeWithBruteForce) {
  Random random(2);
  Solver solver;
  Cascade cascade;
  for (int i = 0; i < 200; ++i) {
    SCOPED_TRACE(i);
    PreparedGraph a(i % 2 == 0 ? small_graph(random, 4) : molecule(random, 4));
    PreparedGraph b(i % 2 == 0 ? small_graph(random, 4) : edited(random, a.graph(), 1));
    const ContextCosts costs{random_costs(random), 0.5 * random.below(5), 0.25 * random.below(4)};
    const CostModel model = read_costs_json(write_costs_json(costs.real()));
    const auto cost_of = [&](const Mapping& mapping) { return costs.cost_of(a.graph(), b.graph(), mapping); };
    const double distance = least_over_mappings(a.graph().node_count(), b.graph().node_count(), cost_of);

    const Solution found = solver.exact(a, b, model);
    ASSERT_NEAR(model.to_distance(found.upper), distance, kTolerance);
    Problem given;
    given.bind(a.graph(), b.graph(), model);
    ASSERT_EQ(path_cost(given, found.mapping), found.upper);
    const double rebuilt = cost_of(Mapping(a.graph().node_count(), kNone));
    ASSERT_NEAR(model.to_distance(rebuild_cost(a.graph(), b.graph(), model)), rebuilt, kTolerance);

    cascade.aim(a, {.costs = &model, .relative = i % 4 < 2});
    cascade.prepare_summaries();
    const double value = value_between(a, b, cascade.measure());
    ASSERT_NEAR(value, i % 4 < 2 && rebuilt > 0 ? distance / rebuilt : distance, kTolerance);
    ASSERT_FALSE(refutes(cascade, b.graph(), value));
    ASSERT_LE(cascade.bound_for(Signature::of(b.graph())), value);
    ASSERT_LE(cascade.bound_for({Composition::of(b.graph()), Composition::of(b.graph())}), value);
  }
}

TEST(Contexts, TheSoftGradientMatchesFiniteDifferences) {
  Random random(3);
  for (int i = 0; i < 10; ++i) {
    const Graph a = molecule(random, 9);
    const Graph b = edited(random, a, 3);
    CostVector costs(ContextCosts{{{1.31, 0.87, 1.13, {}}, {0.71, 1.09, 0.93, {}}}, 0.63, 0.29}.real());
    const std::vector<double> gradient = SoftAssignment(a, b, costs, {4, 4}).gradient();
    for (const Cost slot : {costs.edge_slots().contexts.at("ring").types.at("ring"),
                            costs.node_slots().contexts.at("label ring neighbours").other}) {
      const auto value_after = [&](double step) {
        costs.values()[slot] += step;
        return SoftAssignment(a, b, costs, {4, 4}).value();
      };
      const double above = value_after(1e-4);
      ASSERT_NEAR(gradient[slot], (above - value_after(-2e-4)) / 2e-4, 0.01 * (1 + std::abs(gradient[slot]))) << i;
      value_after(1e-4);
    }
  }
}

}  // namespace
}  // namespace ged::test
