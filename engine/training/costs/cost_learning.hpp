#pragma once

#include <functional>
#include <set>

#include "core/cost/cost_model.hpp"

namespace ged {

// Learns edit costs under which ged_approx is near given targets, from a uniform sample of an input of any size.
// The result depends on the seed, but not on the order of the input or the number of threads.
class CostLearner {
 public:
  static constexpr int kMostPairs = 100'000;
  static constexpr size_t kMostSampleBytes = size_t{128} << 20;
  // The commonest labels get costs of their own; the others share the constants.
  static constexpr int kMostNodeLabels = 16;
  static constexpr int kMostEdgeLabels = 8;

  struct Options {
    int threads = 1;
    int64_t seed = 0;
    int pairs = 5000;  // the most to sample
    bool per_label = true;
    bool symmetric = false;
  };

  struct Errors {
    double rmse = 0;
    double mae = 0;
  };
  struct Result {
    RealCosts costs;
    int64_t pairs_seen = 0;
    int training_pairs = 0;
    int held_out_pairs = 0;  // none of a very small sample
    int parameters = 0;
    int rounds = 0;  // of calibration
    // Of ged_approx on the training pairs: under the costs that ged_soft alone gave, and under the final ones.
    Errors uncalibrated;
    Errors training;
    // On the held-out pairs: under the final costs, and under the best multiple of unit costs.
    Errors held_out;
    Errors held_out_unit;
  };

  // Gets the share of the work that is done, on the thread that called run().
  using Report = std::function<void(double)>;

  explicit CostLearner(const Options& options);

  void add(std::string_view encoded_a, std::string_view encoded_b, double target);
  Result run(const Report& report) const;

  struct Example {
    uint64_t rank;
    std::string a;
    std::string b;
    double target;
    bool operator<(const Example& other) const { return rank < other.rank; }
  };

 private:
  Options options_;
  int64_t seen_ = 0;
  size_t bytes_ = 0;
  uint64_t least_dropped_ = UINT64_MAX;
  std::set<Example> sample_;  // the distinct examples of least rank
};

}  // namespace ged
