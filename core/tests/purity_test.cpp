// A result depends on its arguments alone, whatever a solver, an evaluator or a prepared graph has done before.
#include <numeric>
#include <thread>

#include "core/graph/builder.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

struct Question {
  std::string a;
  std::string b;
  CostModel costs;
  Measure measure;
};
// The lower bound, the cost, the mapping, the value, and how far a limit just below that gets.
using Answer = std::tuple<Cost, Cost, Mapping, double, double, int>;

// The same skeleton, perhaps with directions, loops and numbers.
std::string decorated(Random& random, const Graph& graph, bool directed, bool has_numbers) {
  GraphBuilder builder(directed);
  for (const int label : graph.labels)
    builder.add_node(graph.node_names[label],
                     has_numbers ? Attributes{{"x", int64_t{random.below(4)}}} : Attributes{});
  for (const Edge& edge : graph.edges) {
    builder.add_edge(edge.low, edge.high, graph.edge_names[edge.label]);
    if (directed && random.below(8) == 0) builder.add_edge(edge.high, edge.low, "back");
  }
  if (directed) builder.add_edge(0, 0, "loop");
  return encode(builder.finish());
}

Question any_question(Random& random, const std::vector<Question>& earlier) {
  const int nodes = 4 + random.below(random.below(12) == 0 ? 110 : 28);
  const bool is_dense = nodes < 24 && random.below(6) == 0;
  const auto any_graph = [&] {
    return is_dense ? random_graph(random, {nodes, nodes * (nodes - 1) / 5}) : molecule(random, nodes);
  };
  const Graph first = any_graph();
  const Graph second = nodes > 40 || random.below(3) == 0 ? edited(random, first, 4) : any_graph();
  const bool directed = random.below(3) == 0;
  const bool has_numbers = random.below(4) == 0;

  Costs costs = random.below(3) == 0 ? Costs{} : random_costs(random);
  if (has_numbers) costs.nodes.attributes["x"] = 0.5;
  if (random.below(3) == 0) costs.nodes.contexts["label ring degree"].other = 0.5;
  const Method methods[] = {Method::automatic, Method::automatic, Method::automatic, Method::branch};
  Question question{decorated(random, first, directed, has_numbers),
                    decorated(random, second, directed, has_numbers),
                    costs.model(),
                    {.method = nodes < 9 ? Method::exact : methods[random.below(4)],
                     .effort = nodes > 40 ? 0.1 : 1,
                     .relative = random.below(2) == 0}};
  // The graph that was just prepared comes again under other costs.
  if (!earlier.empty() && nodes >= 9 && random.below(4) == 0) question.a = earlier.back().a;
  return question;
}

struct Workspace {
  Answer answer(const Question& question) {
    Measure measure = question.measure;
    measure.costs = &question.costs;
    const Solution path = find_path(a.load(question.a), b.load(question.b), measure);
    const double value = value_between(a, b, measure);
    evaluator.aim(question.a, measure);
    Screening at_value;
    EXPECT_EQ(evaluator.value_up_to(question.b, value, at_value), value);
    Screening below;
    EXPECT_EQ(evaluator.value_up_to(question.b, 0.9 * value - 1e-9, below), std::nullopt);
    return {path.doubled_lower, path.upper, path.mapping, value, below.lower, below.stage};
  }

  PreparedGraph a, b;
  Evaluator evaluator;
};

TEST(Purity, AnswersInAnyOrderEqualThoseOfAFreshThread) {
  Random random(1);
  std::vector<Question> questions;
  std::vector<Answer> expected;
  for (int i = 0; i < 150; ++i) {
    questions.push_back(any_question(random, questions));
    std::thread([&] { expected.push_back(Workspace().answer(questions.back())); }).join();
  }
  std::vector<int> order(questions.size());
  std::iota(order.begin(), order.end(), 0);
  Workspace used;
  for (int pass = 0; pass < 2; ++pass) {
    for (const int i : order) ASSERT_EQ(used.answer(questions[i]), expected[i]) << "question " << i;
    for (int i = 1; i < count_of(order); ++i) std::swap(order[i], order[random.below(i + 1)]);
  }
}

}  // namespace
}  // namespace ged::test
