#include <nlohmann/json.hpp>

#include "core/graph/codec.hpp"
#include "core/mata/network.hpp"
#include "core/tests/random_model.hpp"
#include "engine/graph_batches.hpp"
#include "engine/torch_interface.hpp"
#include "engine/training/network/graph_sample.hpp"

// Tests pg_ged_torch.so as the engine loads it, on the GPU too where there is one.
namespace ged::test {
namespace {

std::vector<TorchDevice> devices() {
  if (load_torch_module().has_cuda()) return {TorchDevice::cpu, TorchDevice::cuda};
  return {TorchDevice::cpu};
}

std::string trained(const std::vector<Graph>& graphs, const Training::Options& options) {
  const std::unique_ptr<Training> training = load_torch_module().start_training(options);
  for (const Graph& graph : graphs) training->add(encode(graph));
  double reported = 0;
  return training->run([&](double done) {
    EXPECT_TRUE(done >= reported && done <= 1);
    reported = done;
  });
}

std::vector<Graph> small_molecules(int count) {
  Random random(1);
  std::vector<Graph> graphs(count);
  for (Graph& graph : graphs) graph = molecule(random, 4 + random.below(6));
  return graphs;
}

void expect_agreement(const std::string& file, TorchDevice device) {
  Random random(2);
  std::vector<Graph> graphs = {Graph(), random_graph(random, {1, 0}), random_graph(random, {80, 2900, 9, 9})};
  graphs[0].link();
  while (graphs.size() < 60)
    graphs.push_back(graphs.size() % 2 == 0 ? small_graph(random, 9) : molecule(random, 5 + random.below(50)));
  const Model model = read_model(file);
  const mata::Network network(model.vocabulary, model.tensors);
  std::vector<std::string> listed;
  std::vector<mata::Embedding> embeddings;
  std::vector<BatchInference::Pair> pairs;
  for (const Graph& graph : graphs) {
    PreparedGraph prepared(graph);
    embeddings.push_back(network.embed(prepared));
    for (int other = 0; other < count_of(graphs); other += 2) pairs.push_back({count_of(listed), other});
    listed.push_back(encode(graph));
  }
  const std::unique_ptr<BatchInference> batch = load_torch_module().open_model(file, device, 2);
  const std::vector<std::string_view> encoded(listed.begin(), listed.end());
  batch->add(encoded);
  const std::vector<Candidates> candidates = batch->candidates(pairs, 4);
  const std::vector<double> distances = batch->predict(pairs);
  int equal = 0;
  for (int i = 0; i < count_of(pairs); ++i) {
    const auto [a, b] = pairs[i];
    EXPECT_NEAR(distances[i], network.predict(embeddings[a], embeddings[b]), 1e-4 * (1 + distances[i]));
    equal += static_cast<int>(candidates[i] == network.candidates(embeddings[a], embeddings[b], 4));
  }
  // Rounding may turn a near tie.
  EXPECT_GT(equal, 0.9 * count_of(pairs));

  // How the graphs were cut into batches leaves no trace.
  batch->clear();
  for (const std::string_view graph : encoded) batch->add({&graph, 1});
  batch->add({});
  EXPECT_TRUE(batch->candidates(pairs, 4) == candidates);
  EXPECT_EQ(batch->predict(pairs), distances);
}

TEST(TorchModule, AgreesWithEigenOnRandomWeights) {
  Random random(1);
  for (const TorchDevice device : devices()) expect_agreement(write_model(random_model(random, 2)), device);
}

TEST(TorchModule, LearnsMappingsAndDistances) {
  for (const TorchDevice device : devices()) {
    const std::string file =
        trained(small_molecules(200), {.device = device, .threads = 2, .epochs = 4, .pairs = 8000});
    const nlohmann::json metrics = nlohmann::json::parse(read_model(file).metrics);
    const int best = metrics["best_epoch"];
    EXPECT_LT(metrics["matching_loss"][best].get<double>(), 0.8 * metrics["matching_loss"][0].get<double>());
    EXPECT_LT(metrics["similarity_loss"][best].get<double>(), 0.5 * metrics["similarity_loss"][0].get<double>());
    EXPECT_GT(metrics["mata_accuracy"], 0.8);
    expect_agreement(file, device);
  }
}

TEST(TorchModule, TheSeedAloneDecidesTheModel) {
  std::vector<Graph> graphs = small_molecules(12);
  const std::string file = trained(graphs, {.seed = 7, .epochs = 1});
  std::ranges::reverse(graphs);
  EXPECT_TRUE(trained(graphs, {.threads = 2, .seed = 7, .epochs = 1}) == file);
  EXPECT_FALSE(read_model(trained(graphs, {.seed = 8, .epochs = 1})).tensors == read_model(file).tensors);
}

TEST(TorchModule, PlainGcnSeesOnlyLabels) {
  const Model model = read_model(trained(small_molecules(12), {.epochs = 1, .plain_gcn = true}));
  for (const auto& [name, tensor] : model.tensors) {
    const bool is_structure = name == "input.degree" || name == "input.edges" || name == "input.walk";
    EXPECT_EQ(std::ranges::count(tensor.values, 0) == count_of(tensor.values), is_structure) << name;
  }
}

TEST(TorchModule, RefusesTooFewDifferentGraphs) {
  Random random(3);
  std::vector<Graph> renumberings(10);
  for (Graph& graph : renumberings) graph = shuffled(random, small_molecules(1)[0]);
  EXPECT_TRUE(fails_with(ErrorKind::bad_argument, "at least 4", [&] { trained(renumberings, {}); }));
}

TEST(TorchModule, SaysWhatIsMissing) {
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "LibTorch", [] { load_torch_module("no such folder"); }));
}

TEST(GraphSample, StaysWithinItsLimits) {
  Random random(4);
  mata::GraphSample many(0);
  for (int i = 0; i < 15'000; ++i) many.add(encode(random_graph(random, {8, 9, 9})));
  EXPECT_EQ(many.seen(), 15'000);
  EXPECT_EQ(many.finish().size(), mata::GraphSample::kMostGraphs);

  mata::GraphSample large(0);
  large.add(encode(molecule(random, 2000)));
  large.add(encode(random_graph(random, {500, 0})));
  std::vector<Graph> pieces = large.finish();
  ASSERT_EQ(pieces.size(), 2);
  for (const Graph& piece : pieces) EXPECT_EQ(piece.node_count(), mata::GraphSample::kMostNodes);
  EXPECT_GE(pieces[0].edge_count() + pieces[1].edge_count(), mata::GraphSample::kMostNodes - 1);
}

TEST(Batches, ShrinkUntilTheyFit) {
  std::vector<size_t> firsts;
  int64_t most = 64;
  const auto fitting = [&](int64_t memory) {
    return [&, memory](size_t first, int64_t size) {
      if (size > memory) throw std::bad_alloc();
      firsts.push_back(first);
      return static_cast<size_t>(size);
    };
  };
  mata::in_shrinking_batches<std::bad_alloc>(24, most, fitting(10));
  EXPECT_EQ(firsts, (std::vector<size_t>{0, 8, 16}));
  EXPECT_THROW(mata::in_shrinking_batches<std::bad_alloc>(24, most, fitting(0)), std::bad_alloc);
}

}  // namespace
}  // namespace ged::test
