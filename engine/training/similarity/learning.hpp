#pragma once

#include <functional>

#include "core/cost/cost_model.hpp"
#include "engine/training/similarity/compounds.hpp"

namespace ged::similarity {

struct Learned {
  RealCosts costs;
  int listed_types = 0;
};

// Learns weights of contexts under which like compounds are near by ged_relative. It is neighbourhood components
// analysis (Goldberger et al.) on the soft distance: each compound picks a neighbour at random, the nearer the
// likelier, and the gradient raises the chance that it picks one like itself. The result does not depend on the
// number of threads.
//
// `report` gets the share of the work that is done.
Learned learn_costs(const Compounds& training, int threads, const std::function<void(double)>& report);

}  // namespace ged::similarity
