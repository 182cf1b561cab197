#pragma once

#include <memory>

#include "core/mata/features.hpp"
#include "core/mata/greedy_top_k.hpp"
#include "core/search/operand.hpp"

namespace ged::mata {

// All that the network needs of a graph to compare it with any other: about 260 bytes a node.
struct Embedding {
  Profile profile;
  std::vector<float> nodes;   // [node][channel], in invariant order
  std::vector<float> pooled;  // [channel]
};

// Scales the rows and the columns of a positive [row][column] matrix in turn to sum to 1, ending with the rows.
// It is padded to a square with dummy rows of ones.
void sinkhorn(std::span<float> values, int rows, int columns);

// MATA*'s network (SEGCN and its two heads), inferred with Eigen. Any number of threads may share one.
class Network {
 public:
  // The tensors have the shapes of tensor_shapes(), as read_model() ensures.
  Network(Vocabulary vocabulary, const Tensors& tensors);
  ~Network();

  Embedding embed(PreparedGraph& graph) const;

  // [row][column]: the chance that an optimal mapping has the pair. The rows are no more than the columns.
  std::vector<float> assignment(const Embedding& rows, const Embedding& columns) const;
  Candidates candidates(const Embedding& a, const Embedding& b, int top_k) const;

  // An estimate of the distance under unit costs; no bound.
  double predict(const Embedding& a, const Embedding& b) const;

 private:
  struct Weights;
  Vocabulary vocabulary_;
  std::unique_ptr<const Weights> weights_;
};

}  // namespace ged::mata
