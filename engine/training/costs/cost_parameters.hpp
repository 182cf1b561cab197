#pragma once

#include "core/cost/edit_path.hpp"
#include "core/soft/cost_vector.hpp"

namespace ged {

// Parameters with a weight each, such as a derivative. The weights of a parameter that comes twice add up.
using Slopes = std::vector<std::pair<int, double>>;

// The costs that are learned: the six constants, and a table for some labels. Parameters are numbered from 0.
class CostParameters {
 public:
  // With `symmetric`, deleting and inserting a label are one parameter.
  CostParameters(std::span<const std::string> node_labels, std::span<const std::string> edge_labels,
                 bool symmetric);

  int size() const { return size_; }
  CostVector costs_at(std::span<const double> parameters) const;

  // From a gradient by the slots of costs_at().
  Slopes slopes_of(std::span<const double> gradient) const;
  // How often the path pays each parameter.
  Slopes counts_of(std::span<const Edit> path) const;

  // What is expected before any pair is seen, for costs whose typical size is 1: each term's sum of
  // parameters times weights is near its `expected`, give or take 1.
  struct Belief {
    Slopes weights;
    double expected = 0;
  };
  std::span<const Belief> beliefs() const { return beliefs_; }

 private:
  void add_parameters(const EditCosts<Cost>& slots, bool symmetric);
  void add_beliefs(const EditCosts<Cost>& slots);

  CostVector shape_;
  std::vector<int> parameter_of_;  // by slot
  int size_ = 0;
  std::vector<Belief> beliefs_;
};

}  // namespace ged
