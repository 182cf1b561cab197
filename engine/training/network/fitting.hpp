#pragma once

#include "engine/training/network/examples.hpp"

namespace ged::mata {

// Means over the held-out pairs.
struct Losses {
  double matching = 0;    // the negative log-likelihood of the labelled mapping, for one node
  double similarity = 0;  // the squared error of the predicted similarity
};

struct Fit {
  Tensors tensors;  // after the best epoch
  int best_epoch = 0;
  std::vector<Losses> losses;  // before training, and after each epoch
};

Fit fit(const Examples& examples, const Training::Options& options, const Training::Report& report);

std::unique_ptr<Training> make_training(const Training::Options& options);

}  // namespace ged::mata
