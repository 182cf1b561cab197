
#include <nlohmann/json.hpp>

#include "core/mata/network.hpp"
#include "core/search/evaluator.hpp"
#include "engine/training/network/fitting.hpp"
#include "engine/training/network/graph_sample.hpp"
#include "model_store/model.hpp"

namespace ged::mata {
namespace {

constexpr int kMostJudgedPairs = 500;

double rounded(double value) { return std::round(value * 1e6) / 1e6; }

// How the finished model does on held-out pairs, inferred and searched as the server will.
nlohmann::json judge(const Model& model, const Examples& examples) {
  const Network network(model.vocabulary, model.tensors);
  const int64_t stride = 1 + count_pairs(examples.validation) / kMostJudgedPairs;
  int64_t passed = 0;
  double pairs = 0;
  double matched = 0;
  double excess = 0;
  double error = 0;
  for (const Group& group : examples.validation) {
    for (const Example& pair : group.pairs) {
      if (pair.rows == pair.columns || passed++ % stride != 0) continue;
      PreparedGraph a(examples.graphs[group.graphs[pair.rows]]);
      PreparedGraph b(examples.graphs[group.graphs[pair.columns]]);
      const Embedding of_a = network.embed(a);
      const Embedding of_b = network.embed(b);
      const CandidateSource source = [&](auto& /*a*/, auto& /*b*/, int top_k) {
        return network.candidates(of_a, of_b, top_k);
      };
      const Cost found = find_path(a, b, {.method = Method::mata, .candidates = &source}).upper;
      ++pairs;
      matched += found <= pair.distance ? 1 : 0;
      excess += static_cast<double>(found - pair.distance);
      error += std::abs(network.predict(of_a, of_b) - pair.distance);
    }
  }
  return {{"mata_accuracy", rounded(matched / pairs)},
          {"mata_mean_excess", rounded(excess / pairs)},
          {"predict_mean_error", rounded(error / pairs)}};
}

class SampledTraining : public Training {
 public:
  explicit SampledTraining(const Options& options) : options_(options), sample_(options.seed) {}

  void add(std::string_view encoded_graph) override { sample_.add(encoded_graph); }

  std::string run(const Report& report) override {
    // Labelling takes about as long as two epochs.
    const double labelling = 2.0 / (2 + options_.epochs);
    const Examples examples =
        make_examples(sample_.finish(), options_, [&](double done) { report(labelling * done); });
    Fit result = fit(examples, options_, [&](double done) { report(labelling + (0.99 - labelling) * done); });
    Model model;
    model.vocabulary = examples.vocabulary;
    model.tensors = std::move(result.tensors);
    model.parameters = describe(examples).dump();
    nlohmann::json metrics = judge(model, examples);
    metrics["best_epoch"] = result.best_epoch;
    for (const Losses& losses : result.losses) {
      metrics["matching_loss"].push_back(rounded(losses.matching));
      metrics["similarity_loss"].push_back(rounded(losses.similarity));
    }
    model.metrics = metrics.dump();
    return write_model(model);
  }

 private:
  nlohmann::json describe(const Examples& examples) const {
    return {{"backbone", options_.plain_gcn ? "gcn" : "segcn"},
            {"layers", kConvolutions},
            {"channels", kChannels},
            {"walk_steps", kWalkSteps},
            {"seed", options_.seed},
            {"epochs", options_.epochs},
            {"device", options_.device == TorchDevice::cuda ? "cuda" : "cpu"},
            {"input_graphs", sample_.seen()},
            {"training_graphs", count_of(examples.graphs) - examples.held_out},
            {"validation_graphs", examples.held_out},
            {"training_pairs", count_pairs(examples.training)},
            {"validation_pairs", count_pairs(examples.validation)}};
  }

  Options options_;
  GraphSample sample_;
};

}  // namespace

std::unique_ptr<Training> make_training(const Training::Options& options) {
  return std::make_unique<SampledTraining>(options);
}

}  // namespace ged::mata
