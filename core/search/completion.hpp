#pragma once

#include "core/cost/assignment.hpp"
#include "core/cost/problem.hpp"

namespace ged {

// Sends the unmapped rows to unused columns for the most node gain; edges are not looked at.
class Completion {
 public:
  // Returns the gain added, less `offset` for each pair.
  Cost complete(const Problem& problem, Mapping& mapping, Cost offset);

 private:
  void match_equal_labels_first(const Problem& problem, Mapping& mapping);

  std::vector<int> rows_, columns_;
  Mapping inverse_;
  Assignment assignment_;
};

}  // namespace ged
