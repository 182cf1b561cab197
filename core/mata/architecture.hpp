#pragma once

#include "core/mata/tensor.hpp"

// The shape of the MATA* network, which stored models, Eigen and LibTorch all follow. docs/algorithms.md has the
// equations. Changing anything here takes a new version of the model format.
namespace ged::mata {

inline constexpr int kChannels = 64;
inline constexpr int kConvolutions = 3;
inline constexpr int kWalkSteps = 16;
inline constexpr int kDegreeChannels = 16;
// Nodes of this degree and above share one embedding.
inline constexpr int kTopDegree = 63;
inline constexpr int kHeadChannels = 32;
inline constexpr int kSinkhornRounds = 12;
// Added to each similarity, so that no row or column sums to zero.
inline constexpr float kLeastSimilarity = 1e-12F;
// Below this a sigmoid is far under kLeastSimilarity, and would only be slow to compute with.
inline constexpr float kLeastLogit = -40;
// Brings the sum over a typical graph's nodes to the scale of one node.
inline constexpr float kPoolingScale = 0.1F;

inline constexpr int kMostNodeLabels = 1023;
inline constexpr int kMostEdgeLabels = 15;

// The labels that a model tells apart, in byte order. They count from 1; 0 stands for every other label.
struct Vocabulary {
  std::vector<std::string> nodes;
  std::vector<std::string> edges;
  bool operator==(const Vocabulary&) const = default;
};

// The name and shape of each tensor. A matrix has a row for each input.
std::map<std::string, TensorShape> tensor_shapes(const Vocabulary& vocabulary);

}  // namespace ged::mata
