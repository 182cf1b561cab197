#pragma once

#include "core/soft/cost_vector.hpp"
#include "engine/training/similarity/compounds.hpp"

namespace ged::similarity {

// Costs as a function of what is learned. In each context a type weighs scale * rarity^power * its own factor,
// where rarity is the logarithm of how seldom training compounds have it, from 0 to 1. Scales and powers carry over
// to any compounds; the factors start at 1 and are held near it.
class WeightModel {
 public:
  explicit WeightModel(const Compounds& training);

  const CostVector& costs() const { return costs_; }
  // Multiples of one step, which keeps searches quick.
  RealCosts rounded_costs() const;
  int listed_types() const { return listed_types_; }

  // Moves against the gradient by the slots of costs(). `pace` falls from 1 to 0 over the training.
  void descend(std::span<const double> gradient, double pace);

 private:
  // A parameter that many costs share, with Adam's moving averages (Kingma and Ba).
  struct Shared {
    double value;
    double slope = 0;
    double squared_slope = 0;
  };
  // exp(scale + power * log_rarity + log_factor), as a share of the heaviest.
  struct Weight {
    Cost slot;
    int scale;
    int power;
    double log_rarity;
    double log_factor = 0;
  };

  int add_shared(double value);
  void update_costs();

  CostVector costs_;
  std::vector<Shared> shared_;
  std::vector<Weight> weights_;
  int listed_types_ = 0;
  int steps_ = 0;
};

}  // namespace ged::similarity
