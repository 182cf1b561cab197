#pragma once

#include "core/search/cascade.hpp"
#include "extension/distances/arguments.hpp"
#include "extension/distances/query.hpp"
#include "extension/distances/recent_distances.hpp"

namespace pg_ged {

// C++ side. A graph that rows are compared with, and the filters that prove them distant from it.
class ScanQuery {
 public:
  void load(const GraphQuery& query, bool is_source = true);

  // For a worker, which has no database and so cannot read jsonb in its encoding.
  void write_to(std::string& out) const;
  void read_from(std::string_view& in);

  ged::Cascade& cascade() { return cascade_; }
  const ged::Cascade& cascade() const { return cascade_; }
  SolverLease solver_for(const ged::PreparedGraph& row) const { return {row.graph(), cascade_.query().graph()}; }
  DistanceKey key_for(std::string_view row) const {
    return {graph_.bytes(), row, costs_.bytes(), cascade_.measure().relative};
  }

 private:
  void aim(std::string_view graph, const ged::CostModel& costs, bool relative, bool is_source);

  GraphArgument graph_;
  CostsArgument costs_;
  ged::CostModel worker_costs_;
  bool is_source_ = true;  // it is edited into the rows
  ged::Cascade cascade_;
};

}  // namespace pg_ged
