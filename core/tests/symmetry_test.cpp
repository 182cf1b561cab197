#include <numeric>

#include "core/graph/builder.hpp"
#include "core/graph/canonical.hpp"
#include "core/search/operand.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

Graph rings(std::initializer_list<int> sizes) {
  GraphBuilder builder;
  for (const int size : sizes) {
    const int first = builder.node_count();
    for (int i = 0; i < size; ++i) {
      builder.add_node("");
      builder.add_edge(first + i, first + (i + 1) % size, "");
    }
  }
  return builder.finish();
}

// A Cayley graph of Z4 x Z4.
Graph torus(std::initializer_list<std::pair<int, int>> steps) {
  GraphBuilder builder;
  for (int node = 0; node < 16; ++node) {
    builder.add_node("");
    for (const auto& [x, y] : steps) builder.add_edge(node, (node / 4 + x) % 4 * 4 + (node + y) % 4, "");
  }
  return builder.finish();
}

std::string invariant_form(const Graph& graph) {
  InvariantOrder workspace;
  return encode(PreparedGraph(graph).ordered(workspace).graph());
}

TEST(Twins, AreThePairsWhoseExchangeChangesNothing) {
  Random random(1);
  Twins twins;
  Graph exchanged;
  for (int i = 0; i < 500; ++i) {
    const Graph graph = small_graph(random, 7);
    twins.find(graph);
    for (int u = 0; u < graph.node_count(); ++u) {
      for (int v = 0; v < u; ++v) {
        std::vector<int> order(graph.node_count());
        std::iota(order.begin(), order.end(), 0);
        std::swap(order[u], order[v]);
        renumber(graph, order, exchanged);
        ASSERT_EQ(twins.first[u] == twins.first[v], std::is_eq(compare(graph, exchanged))) << "case " << i;
      }
    }
  }
}

TEST(CanonicalForm, IsEqualExactlyForIsomorphicGraphs) {
  Random random(2);
  int isomorphic = 0;
  for (int i = 0; i < 400; ++i) {
    const Shape shape{4 + i % 2, 1 + random.below(6), 1 + random.below(2), 1 + random.below(2)};
    const Graph a = random_graph(random, shape);
    const Graph b = random_graph(random, shape);
    const bool expected = brute_force(a, b, {}) == 0;
    isomorphic += static_cast<int>(expected);
    ASSERT_EQ(encode(canonical_form(a)) == encode(canonical_form(b)), expected) << "case " << i;
  }
  EXPECT_GT(isomorphic, 30);
}

TEST(CanonicalForm, IgnoresNumbering) {
  Random random(3);
  for (int i = 0; i < 600; ++i) {
    const Graph graph = i % 3 == 0   ? molecule(random, 40)
                        : i % 3 == 1 ? small_graph(random, 10)
                                     : random_graph(random, {40, 25, 1, 2});
    ASSERT_EQ(encode(canonical_form(graph)), encode(canonical_form(shuffled(random, graph)))) << "case " << i;
  }
}

// Chains that hang from one hub. With few labels, many of them are equal.
Graph spider(Random& random, int chains, int length, int edge_labels) {
  GraphBuilder builder;
  builder.add_node("C");
  for (int node = 1; node <= chains * length; ++node) {
    builder.add_node("C");
    builder.add_edge((node - 1) % length == 0 ? 0 : node - 1, node, std::to_string(random.below(edge_labels)));
  }
  return builder.finish();
}

TEST(CanonicalForm, IgnoresTheNumberingOfTreesWithEqualBranches) {
  Random random(7);
  for (int i = 0; i < 300; ++i) {
    const Graph graph = i == 0 ? spider(random, 2047, 2, 1) : spider(random, 2 + i % 30, 2 + i % 4, 1 + i % 3);
    ASSERT_EQ(encode(canonical_form(graph)), encode(canonical_form(shuffled(random, graph)))) << i;
  }
}

TEST(CanonicalForm, TellsStronglyRegularGraphsApart) {
  Random random(4);
  const Graph shrikhande = torus({{0, 1}, {1, 0}, {1, 1}});
  const Graph rook = torus({{0, 1}, {0, 2}, {1, 0}, {2, 0}});
  EXPECT_NE(encode(canonical_form(shrikhande)), encode(canonical_form(rook)));
  EXPECT_EQ(encode(canonical_form(shrikhande)), encode(canonical_form(shuffled(random, shrikhande))));
}

TEST(InvariantOrder, IgnoresNumbering) {
  Random random(5);
  for (int i = 0; i < 1500; ++i) {
    const Graph graph = i % 3 == 0   ? molecule(random, 40)
                        : i % 3 == 1 ? small_graph(random, 12)
                                     : random_graph(random, {30, 20, 1, 1});
    ASSERT_EQ(invariant_form(graph), invariant_form(shuffled(random, graph))) << "case " << i;
  }
}

TEST(InvariantOrder, SeparatesRingsThatLookAlikeLocally) {
  Random random(6);
  for (const Graph& graph : {rings({6, 3, 3}), rings({5, 6, 7, 5}), rings({12, 13, 25}), rings({60})}) {
    for (int i = 0; i < 10; ++i) ASSERT_EQ(invariant_form(graph), invariant_form(shuffled(random, graph)));
  }
}

}  // namespace
}  // namespace ged::test
