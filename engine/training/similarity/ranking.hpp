#pragma once

#include "core/cost/cost_model.hpp"
#include "engine/training/similarity/compounds.hpp"

namespace ged::similarity {

// The share of a compound's ten nearest by ged_relative that are like it, on average over the first few hundred
// compounds. Those that tie for the last places share them.
double share_of_like_neighbours(const Compounds& compounds, const CostModel& costs, int threads);

// For each compound, the `count` others that are nearest by the weights of contexts alone. Half are like it, if so
// many are, so that every list shows both what to draw nearer and what to push away.
std::vector<std::vector<int>> list_rivals(const Compounds& compounds, int first_compounds, const CostModel& costs,
                                          size_t count, int threads);

}  // namespace ged::similarity
