#pragma once

#include <map>
#include <optional>

#include "core/graph/graph.hpp"

namespace ged::similarity {

struct Compound {
  Graph graph;
  // The number of its class, or its activity.
  double outcome = 0;
};

// Compounds are alike if their outcomes differ by at most the tolerance.
struct Compounds {
  std::vector<Compound> all;
  double tolerance = 0;

  int size() const { return count_of(all); }
  const Graph& graph(int number) const { return all[number].graph; }
  bool are_alike(int a, int b) const { return std::abs(all[a].outcome - all[b].outcome) <= tolerance; }
};

// A uniform sample of an input of any size, which depends on the seed but not on the input's order.
class Sampler {
 public:
  static constexpr size_t kMostCompounds = 5000;
  // The soft distance between larger graphs takes too long to train on.
  static constexpr int kMostNodes = 200;

  struct Split {
    Compounds training;
    Compounds held_out;
    bool holds_out_classes = false;
  };

  explicit Sampler(int seed) : seed_(seed) {}

  void add_to_class(std::string_view encoded, std::string_view name);
  void add_with_activity(std::string_view encoded, double activity);

  int64_t seen() const { return seen_; }
  int64_t too_large() const { return too_large_; }
  // Holds out a fifth of the classes if there are ten or more, and otherwise a fifth of the compounds. A tolerance
  // goes with activities.
  Split split(std::optional<double> tolerance) const;

 private:
  struct Kept {
    std::string encoded;
    uint64_t class_key;
    double activity;
  };

  void add(std::string_view encoded, uint64_t class_key, double activity);

  int seed_;
  int64_t seen_ = 0;
  int64_t too_large_ = 0;
  std::map<uint64_t, Kept> kept_;  // the distinct rows of least rank
};

}  // namespace ged::similarity
