#include "engine/training/network/segcn.hpp"

#include <ATen/Parallel.h>

#include "core/error.hpp"

namespace ged::mata {
namespace {

// For each bag, the weighted sum of its rows of `values`.
at::Tensor weighted_sums(const at::Tensor& values, const at::Tensor& rows, const at::Tensor& first_of_bag,
                         const at::Tensor& weights) {
  constexpr int kSum = 0;
  return std::get<0>(
      at::embedding_bag(values, rows, first_of_bag, false, kSum, false, weights.to(values.scalar_type())));
}

// The nodes of a padded side of some pairs, and whether each exists.
std::pair<at::Tensor, at::Tensor> padded_nodes(const at::Tensor& first, const at::Tensor& count, int64_t most) {
  const at::Tensor places = at::arange(most, first.options()).unsqueeze(1);
  return {first + at::minimum(places, count - 1), places < count};
}

}  // namespace

at::Device open_device(TorchDevice device, int threads) {
  at::set_num_threads(threads);
  if (device == TorchDevice::cpu) return at::kCPU;
  // Only running a kernel shows that LibTorch has code for this card, and that the card has room for cuBLAS.
  try {
    const at::Tensor ones = at::ones({2, 2}, at::device(at::kCUDA));
    if (ones.mm(ones).sum().item<float>() != 8) throw DeviceFailure("LibTorch multiplies wrongly on the GPU");
  } catch (const c10::Error& error) {
    if (!at::hasCUDA()) throw DeviceFailure("LibTorch was built without CUDA, or finds no GPU");
    throw failure_of_torch(error);
  }
  return at::kCUDA;
}

DeviceFailure failure_of_torch(const c10::Error& error) {
  const std::string message = error.what_without_backtrace();
  return DeviceFailure{"LibTorch failed: " + message.substr(0, message.find('\n'))};
}

GraphBatch::GraphBatch(std::span<const Features* const> graphs, const Vocabulary& vocabulary, at::Device device) {
  Features all;
  std::vector<int> firsts;
  std::vector<int> owners;
  size_t nodes = 0;
  for (const Features* graph : graphs) nodes += graph->labels.size();
  all.walks.reserve(nodes * kWalkSteps);
  all.edge_labels.reserve(nodes * (vocabulary.edges.size() + 1));
  const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  for (const Features* graph : graphs) {
    const int nodes_before = count_of(all.labels);
    const int arcs_before = count_of(all.neighbours);
    owners.resize(owners.size() + graph->labels.size(), count_of(firsts));
    firsts.push_back(nodes_before);
    append(all.labels, graph->labels);
    append(all.degrees, graph->degrees);
    append(all.edge_labels, graph->edge_labels);
    append(all.walks, graph->walks);
    append(all.weights, graph->weights);
    for (int node = 0; node < graph->profile.nodes; ++node)
      all.first_neighbour.push_back(arcs_before + graph->first_neighbour[node]);
    for (const int neighbour : graph->neighbours) all.neighbours.push_back(nodes_before + neighbour);
  }
  const auto indices = [&](const std::vector<int>& values) { return tensor_on(device, values).to(at::kLong); };
  labels = indices(all.labels);
  degrees = indices(all.degrees);
  edge_labels = tensor_on(device, all.edge_labels, {std::ssize(owners), std::ssize(vocabulary.edges) + 1});
  walks = tensor_on(device, all.walks, {std::ssize(owners), kWalkSteps});
  first_neighbour = indices(all.first_neighbour);
  neighbours = indices(all.neighbours);
  weights = tensor_on(device, all.weights);
  first_node = indices(firsts);
  graph_of = indices(owners);
}

PairBatch::PairBatch(std::span<const PairNodes> pairs, at::Device device) {
  std::vector<int64_t> fields;
  for (const PairNodes& pair : pairs)
    fields.insert(fields.end(), {pair.first_row, pair.rows, pair.first_column, pair.columns});
  const at::Tensor table = tensor_on(device, fields, {-1, 4}).t().contiguous();
  std::tie(rows, has_row) = padded_nodes(table[0], table[1], std::ranges::max(pairs, {}, &PairNodes::rows).rows);
  std::tie(columns, has_column) =
      padded_nodes(table[2], table[3], std::ranges::max(pairs, {}, &PairNodes::columns).columns);
  dummies = (table[3] - table[1]).to(at::kFloat);
}

at::Tensor Segcn::layer(const std::string& name, const at::Tensor& inputs) const {
  return at::addmm(weights_.at(name + ".bias"), inputs, weights_.at(name + ".weight"));
}

at::Tensor Segcn::encode(const GraphBatch& graphs) const {
  const at::Tensor encodings = at::cat(
      {at::embedding(weights_.at("degree_embedding"), graphs.degrees), graphs.edge_labels, graphs.walks}, 1);
  const at::Tensor first_layer =
      at::cat({weights_.at("input.degree"), weights_.at("input.edges"), weights_.at("input.walk")});
  const at::Tensor of_labels = at::embedding(weights_.at("input.label"), graphs.labels) + weights_.at("input.bias");
  at::Tensor nodes = layer("mix", at::addmm(of_labels, encodings, first_layer).relu());
  for (int depth = 0; depth < kConvolutions; ++depth) {
    const at::Tensor spread = weighted_sums(nodes, graphs.neighbours, graphs.first_neighbour, graphs.weights);
    nodes = nodes + layer("gcn" + std::to_string(depth), spread).relu();
  }
  return nodes;
}

at::Tensor Segcn::pool(const GraphBatch& graphs, const at::Tensor& nodes) const {
  constexpr int kMean = 1;
  const at::Tensor every_node = at::arange(nodes.size(0), graphs.first_node.options());
  const at::Tensor means = std::get<0>(at::embedding_bag(nodes, every_node, graphs.first_node, false, kMean));
  const at::Tensor contexts = means.mm(weights_.at("attention")).tanh();
  const at::Tensor shares = (at::embedding(contexts, graphs.graph_of) * nodes).sum(1).sigmoid();
  return weighted_sums(nodes, every_node, graphs.first_node, shares * kPoolingScale);
}

at::Tensor Segcn::compare(const at::Tensor& a, const at::Tensor& a_places, const at::Tensor& b,
                          const at::Tensor& b_places) const {
  const at::Tensor of_a = at::embedding(a, a_places);
  const at::Tensor of_b = at::embedding(b, b_places);
  const at::Tensor both_orders = at::cat({at::cat({of_a, of_b}, 1), at::cat({of_b, of_a}, 1)});
  return layer("head2", layer("head1", layer("head0", both_orders).relu()).relu()).view({2, -1}).mean(0);
}

at::Tensor assign(const at::Tensor& logits, const PairBatch& pairs) {
  const c10::NoGradGuard no_gradient;
  const at::Tensor has_row = pairs.has_row.unsqueeze(1).to(at::kFloat);
  const at::Tensor has_column = pairs.has_column.to(at::kFloat);
  // Padding is given a scale of 0. Since it repeats real nodes, no sum is 0.
  at::Tensor similarities = logits.clamp_min(kLeastLogit).sigmoid_().add_(kLeastSimilarity);
  at::Tensor products = at::empty_like(similarities);
  at::Tensor column_scales = has_column;
  const auto scale_rows = [&] { return has_row / at::mul_out(products, similarities, column_scales).sum(1, true); };
  for (int round = 0; round < kSinkhornRounds; ++round) {
    const at::Tensor row_scales = scale_rows();
    const at::Tensor sums = at::mul_out(products, similarities, row_scales).sum(0);
    column_scales = has_column / (sums + pairs.dummies / column_scales.sum(0));
  }
  const at::Tensor row_scales = scale_rows();
  return products.mul_(row_scales);
}

}  // namespace ged::mata
