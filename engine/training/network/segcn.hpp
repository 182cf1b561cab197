#pragma once

#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include "core/mata/features.hpp"
#include "engine/graph_batches.hpp"
#include "engine/torch_interface.hpp"

// The network of core/mata/network.cpp in LibTorch, for many graphs and pairs at once, on any device.
namespace ged::mata {

template <class Number>
at::Tensor tensor_on(at::Device device, const std::vector<Number>& values, at::IntArrayRef shape = -1) {
  const at::Tensor borrowed =
      at::from_blob(const_cast<Number*>(values.data()), std::ssize(values), at::dtype<Number>());
  return borrowed.view(shape).to(device, borrowed.scalar_type(), /*non_blocking=*/false, /*copy=*/true);
}

// Sets the number of LibTorch's threads too. Throws DeviceFailure if LibTorch cannot use the device.
at::Device open_device(TorchDevice device, int threads);

// The engine does not know LibTorch's exceptions, so none may leave the module.
DeviceFailure failure_of_torch(const c10::Error& error);
template <class Run>
auto with_torch(Run run) {
  try {
    return run();
  } catch (const c10::Error& error) {
    throw failure_of_torch(error);
  }
}

// Some graphs as one, whose components they are. Each member is the field of Features with its name.
struct GraphBatch {
  GraphBatch(std::span<const Features* const> graphs, const Vocabulary& vocabulary, at::Device device);

  at::Tensor labels, degrees, edge_labels, walks, first_neighbour, neighbours, weights;
  at::Tensor first_node;  // by graph
  at::Tensor graph_of;    // by node
};

// Pairs padded to one size. The pairs are the last dimension, so that sums over rows or columns vectorise.
struct PairBatch {
  PairBatch(std::span<const PairNodes> pairs, at::Device device);

  // [row][pair] and [column][pair]: the node, and whether there is one. Padding repeats the last node.
  at::Tensor rows, has_row, columns, has_column;
  at::Tensor dummies;  // [pair]
};

class Segcn {
 public:
  // By the names of tensor_shapes().
  using Weights = std::map<std::string, at::Tensor>;
  explicit Segcn(Weights weights) : weights_(std::move(weights)) {}

  at::Tensor encode(const GraphBatch& graphs) const;
  at::Tensor pool(const GraphBatch& graphs, const at::Tensor& nodes) const;
  // The product of these with other nodes' embeddings is the logit of their similarity.
  at::Tensor project(const at::Tensor& nodes) const { return nodes.matmul(weights_.at("similarity")); }
  // For the pairs (a[a_places[i]], b[b_places[i]]) of pooled graphs, the logit of the predicted similarity.
  at::Tensor compare(const at::Tensor& a, const at::Tensor& a_places, const at::Tensor& b,
                     const at::Tensor& b_places) const;

 private:
  at::Tensor layer(const std::string& name, const at::Tensor& inputs) const;

  Weights weights_;
};

// Sinkhorn on the similarities of [row][column][pair] logits, without gradient. Padding comes out as 0.
at::Tensor assign(const at::Tensor& logits, const PairBatch& pairs);

}  // namespace ged::mata
