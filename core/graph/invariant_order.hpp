#pragma once

#include "core/graph/graph.hpp"
#include "core/graph/twins.hpp"

namespace ged {

// Orders nodes by their place in the graph, not by their numbers, so that a heuristic gives one value
// for all numberings. It is colour refinement with individualisation and one step of lookahead:
// canonical unless a node's choice still looks like another's after refining, as in strongly regular graphs.
class InvariantOrder {
 public:
  void find(const Graph& graph, const Twins& twins, std::vector<int>& order);

 private:
  using Colours = std::vector<uint64_t>;

  int count_classes(const Colours& colours);
  int refine(Colours& colours, int classes_wanted);
  int individualise(Colours& colours, int node, int classes_wanted);
  void collect_target_cell();

  struct Tally {
    uint64_t colour;
    int count;
  };
  Tally& tally_of(uint64_t colour);

  const Graph* graph_ = nullptr;
  int64_t work_left_ = 0;
  std::vector<int> leaders_;  // one node for each class of twins
  std::vector<int> cell_;
  Colours colours_, trial_, best_, sums_;
  std::vector<Tally> tallies_;
  const Twins* twins_ = nullptr;
};

}  // namespace ged
