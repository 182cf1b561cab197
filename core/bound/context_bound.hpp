#pragma once

#include "core/cost/cost_model.hpp"

namespace ged {

// A lower bound on what contexts add to the cost of any path between one query and a row. An element pays its
// type's weight unless it is mapped to one of the same type, and no more can be than the other graph has.
class ContextBound {
 public:
  struct Result {
    Cost lower = 0;
    Cost rebuild_cost = 0;  // the weights of both graphs
  };

  // The costs must outlast the bound.
  void build(const Graph& query, const CostModel& costs);
  Result compare(const Graph& row);

 private:
  struct Count {
    int in_query = 0;
    int unmatched = 0;
  };
  struct InContext {
    const Context* context;
    const TypeTable<Cost>* weights;
    TypeTable<Count> counts;
    std::vector<Count*> of_query;
  };

  std::vector<InContext> contexts_;
  Cost query_weight_ = 0;
  Typer typer_;
};

// The cost of deleting all of `a` and inserting all of `b`.
Cost rebuild_cost(const Graph& a, const Graph& b, const CostModel& costs);

}  // namespace ged
