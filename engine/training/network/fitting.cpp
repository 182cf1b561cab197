#include "engine/training/network/fitting.hpp"

#include <numbers>
#include <numeric>

#include "core/random.hpp"
#include "engine/training/network/segcn.hpp"

namespace ged::mata {
namespace {

constexpr double kLearningRate = 4e-3;
constexpr double kWeightDecay = 5e-4;
// The squared error is a few thousandths, and would otherwise be lost beside the log-likelihood.
constexpr double kSimilarityWeight = 30;
constexpr int64_t kMostStepValues = int64_t{1} << 22;

// All weights in one vector, so that a step of Adam (Kingma and Ba) is a handful of operations. The network sees
// each times a gain, which evens out the scales of the inputs; a gain of 0 leaves an input out.
class Parameters {
 public:
  Parameters(const Vocabulary& vocabulary, const Training::Options& options, at::Device device)
      : shapes_(tensor_shapes(vocabulary)) {
    Random random(mix(options.seed));
    std::vector<float> values;
    std::vector<float> gains;
    for (const auto& [name, shape] : shapes_) {
      sizes_.push_back(shape.size() == 1 ? shape[0] : shape[0] * shape[1]);
      const float range = shape.size() == 1 ? 0 : initial_range(name, shape);
      for (int64_t i = 0; i < sizes_.back(); ++i)
        values.push_back(range * (static_cast<float>(random.below(1 << 16)) / (1 << 15) - 1));
      if (name == "head0.weight") start_as_difference(std::span(values).last(sizes_.back()));
      gains.resize(values.size(), gain_of(name, options.plain_gcn));
    }
    values_ = tensor_on(device, values).requires_grad_();
    gains_ = tensor_on(device, gains);
    mean_ = at::zeros_like(gains_);
    square_ = at::zeros_like(gains_);
  }

  Segcn::Weights weights() const {
    const std::vector<at::Tensor> parts = (values_ * gains_).split_with_sizes(sizes_);
    Segcn::Weights named;
    auto part = parts.begin();
    for (const auto& [name, shape] : shapes_) named[name] = (part++)->view(shape);
    return named;
  }

  Tensors snapshot() const {
    Tensors tensors;
    for (const auto& [name, weight] : weights()) {
      const at::Tensor copy = weight.detach().cpu();
      tensors[name] = {shapes_.at(name), {copy.data_ptr<float>(), copy.data_ptr<float>() + copy.numel()}};
    }
    return tensors;
  }

  // With decoupled weight decay (Loshchilov and Hutter).
  void descend(const at::Tensor& loss, double rate) {
    constexpr double kMeanDecay = 0.9;
    constexpr double kSquareDecay = 0.99;
    loss.backward();
    const c10::NoGradGuard no_gradient;
    const at::Tensor gradient = values_.grad().nan_to_num_(0, 0, 0);
    gradient.div_(gradient.square().sum().sqrt().clamp_min(1));  // one odd group must not throw the weights far
    ++steps_;
    mean_.lerp_(gradient, 1 - kMeanDecay);
    // The small term keeps the squares of idle weights from becoming subnormal, which is slow.
    square_.lerp_(gradient.square().add_(1e-16), 1 - kSquareDecay);
    const double unbiased = std::sqrt(1 - std::pow(kSquareDecay, steps_)) / (1 - std::pow(kMeanDecay, steps_));
    values_.mul_(1 - rate * kWeightDecay).addcdiv_(mean_, square_.sqrt(), -rate * unbiased);
    gradient.zero_();
  }

 private:
  static float initial_range(const std::string& name, const TensorShape& shape) {
    if (name == "input.label" || name == "input.edges" || name == "degree_embedding") return 0.5F;
    // Both sigmoids start near their middle: one that saturates early never recovers.
    const float scale = name == "similarity" || name == "head2.weight" ? 0.1F : name == "input.walk" ? 0.3F : 1;
    return scale * std::sqrt(2 / static_cast<float>(shape[0]));
  }

  // The head learns much sooner from the difference of two graphs, so their weights start as opposites.
  static void start_as_difference(std::span<float> weights) {
    const size_t half = weights.size() / 2;
    for (size_t i = 0; i < half; ++i) weights[half + i] = -weights[i];
  }

  static float gain_of(const std::string& name, bool plain_gcn) {
    if (plain_gcn && (name == "input.degree" || name == "input.edges" || name == "input.walk")) return 0;
    if (name == "input.walk" || name == "head0.weight") return 4;
    return name == "attention" ? 0.25F : 1;
  }

  std::map<std::string, TensorShape> shapes_;
  std::vector<int64_t> sizes_;
  at::Tensor values_, gains_, mean_, square_;
  int steps_ = 0;
};

// A group as the tensors that a step needs.
struct Step {
  Step(const Examples& examples, const Group& group, at::Device device)
      : graphs(features_in(examples, group), examples.vocabulary, device) {
    std::vector<int64_t> first_node = {0};
    for (const int graph : group.graphs)
      first_node.push_back(first_node.back() + examples.graphs[graph].node_count());
    std::vector<int64_t> places;
    std::vector<int64_t> cells;
    std::vector<float> targets;
    for (const Example& pair : group.pairs) {
      const PairNodes nodes{first_node[pair.rows], count_of(pair.mapping), first_node[pair.columns],
                            first_node[pair.columns + 1] - first_node[pair.columns]};
      pairs.push_back(nodes);
      places.insert(places.end(), {pair.rows, pair.columns});
      targets.push_back(regression_target(pair.distance, examples.features[group.graphs[pair.rows]].profile,
                                          examples.features[group.graphs[pair.columns]].profile));
      for (int row = 0; row < nodes.rows; ++row)
        cells.push_back((nodes.first_row + row) * first_node.back() + nodes.first_column + pair.mapping[row]);
    }
    sides = tensor_on(device, places, {-1, 2}).t().contiguous();
    mapped_cells = tensor_on(device, cells);
    similarities = tensor_on(device, targets);
  }

  static std::vector<const Features*> features_in(const Examples& examples, const Group& group) {
    std::vector<const Features*> features;
    for (const int graph : group.graphs) features.push_back(&examples.features[graph]);
    return features;
  }

  GraphBatch graphs;
  std::vector<PairNodes> pairs;  // sorted by their columns
  at::Tensor sides;              // [2][pair]
  at::Tensor mapped_cells;       // of the labelled mappings, in the matrix of all nodes against all
  at::Tensor similarities;
};

// The assignment matrices of a step's pairs, each in its block of the matrix of all nodes against all.
at::Tensor assign_all(const at::Tensor& logits, const Step& step) {
  const at::Tensor flat = logits.detach().view(-1);
  at::Tensor chances = at::zeros_like(flat);
  for (std::span left(step.pairs); !left.empty();) {
    const auto batch = first_batch(left, kMostStepValues, 0);
    const PairBatch pairs(batch, logits.device());
    const at::Tensor cells = (pairs.rows * logits.size(0)).unsqueeze(1) + pairs.columns;
    const at::Tensor listed = cells.view(-1);
    chances.index_add_(0, listed, assign(flat.index_select(0, listed).view_as(cells), pairs).view(-1));
    left = left.subspan(batch.size());
  }
  return chances;
}

struct Outcome {
  at::Tensor logits;
  at::Tensor chances;
  at::Tensor similarity_loss;
};

Outcome forward(const Segcn& network, const Step& step) {
  const at::Tensor nodes = network.encode(step.graphs);
  const at::Tensor logits = network.project(nodes).mm(nodes.t());
  const at::Tensor pooled = network.pool(step.graphs, nodes);
  const at::Tensor predicted = network.compare(pooled, step.sides[0], pooled, step.sides[1]).sigmoid();
  return {logits.view(-1), assign_all(logits, step), at::mse_loss(predicted, step.similarities)};
}

// Has the gradient of the loss, though not its value. Once Sinkhorn has converged, the gradient of a whole
// mapping's negative log-likelihood by the log of the similarities is the assignment matrix less the mapping's.
// So nothing is propagated back through the rounds.
at::Tensor surrogate_loss(const Outcome& outcome, const Step& step) {
  const auto mapped = static_cast<double>(step.mapped_cells.size(0));
  const at::Tensor excess = outcome.chances.index_add(
      0, step.mapped_cells, at::full({1}, -1, outcome.chances.options()).expand_as(step.mapped_cells));
  const at::Tensor logits = outcome.logits.detach();
  const at::Tensor slopes = logits.neg().clamp_min_(kLeastLogit).sigmoid_();
  // Outside this range the similarities stop following the logits, and training can stall there for good.
  constexpr double kLeastUsefulLogit = -16;
  constexpr double kPullBack = 0.01;
  const at::Tensor gradient =
      (logits - logits.clamp(kLeastUsefulLogit, 0)).mul_(kPullBack / static_cast<double>(logits.size(0)));
  return outcome.logits.dot(gradient.addcmul_(excess, slopes, 1 / mapped)) +
         kSimilarityWeight * outcome.similarity_loss;
}

Losses validate(const Parameters& parameters, const Examples& examples, at::Device device) {
  const c10::NoGradGuard no_gradient;
  const Segcn network(parameters.weights());
  const auto groups = static_cast<double>(examples.validation.size());
  Losses losses;
  for (const Group& group : examples.validation) {
    const Step step(examples, group, device);
    const Outcome outcome = forward(network, step);
    const at::Tensor of_mapping = outcome.chances.index_select(0, step.mapped_cells).clamp_min(kLeastSimilarity);
    losses.matching -= of_mapping.log().mean().item<double>() / groups;
    losses.similarity += outcome.similarity_loss.item<double>() / groups;
  }
  return losses;
}

// A short rise, and then half a cosine.
double learning_rate(double done, double steps) {
  constexpr double kRisingSteps = 100;
  return kLearningRate *
         std::min(done * steps / std::min(kRisingSteps, steps / 4), (1 + std::cos(std::numbers::pi * done)) / 2);
}

Fit run_epochs(const Examples& examples, const Training::Options& options, const Training::Report& report) {
  // A step's tensors are too small for threads to pay, and on one thread its sums come out the same every time.
  const at::Device device = open_device(options.device, 1);
  Parameters parameters(examples.vocabulary, options, device);
  Fit result{parameters.snapshot(), 0, {validate(parameters, examples, device)}};
  const auto total = [](const Losses& losses) { return losses.matching + kSimilarityWeight * losses.similarity; };
  std::vector<int> order(examples.training.size());
  std::iota(order.begin(), order.end(), 0);
  Random random(options.seed + 1);
  const double steps = static_cast<double>(options.epochs) * count_of(order);
  for (int epoch = 1; epoch <= options.epochs; ++epoch) {
    for (int i = 0; i < count_of(order); ++i) {
      std::swap(order[i], order[i + random.below(count_of(order) - i)]);
      const double done = (epoch - 1 + (i + 0.5) / count_of(order)) / options.epochs;
      const Step step(examples, examples.training[order[i]], device);
      parameters.descend(surrogate_loss(forward(Segcn(parameters.weights()), step), step),
                         learning_rate(done, steps));
      report(done);
    }
    result.losses.push_back(validate(parameters, examples, device));
    if (total(result.losses.back()) < total(result.losses[result.best_epoch])) {
      result.best_epoch = epoch;
      result.tensors = parameters.snapshot();
    }
  }
  return result;
}

}  // namespace

Fit fit(const Examples& examples, const Training::Options& options, const Training::Report& report) {
  return with_torch([&] { return run_epochs(examples, options, report); });
}

}  // namespace ged::mata
