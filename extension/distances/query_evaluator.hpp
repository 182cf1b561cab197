#pragma once

#include "core/search/evaluator.hpp"
#include "extension/readers/costs_input.hpp"

namespace pg_ged {

// The arguments of a distance. The measure lacks its costs.
struct DistanceArguments {
  std::string_view from;
  std::string_view to;
  Jsonb* costs;  // null for unit costs
  ged::Measure measure;
};

// C++ side. An evaluator for a query and costs from SQL. It is aimed again only when they change.
class QueryEvaluator : public ged::Evaluator {
 public:
  // With `is_source`, the query is edited into the rows.
  void load(std::string_view query, Jsonb* costs, ged::Measure measure, bool is_source);
  // Takes the first graph as the query if it was also the last call's, and else the second. Returns the other.
  std::string_view load(const DistanceArguments& pair);

  // For a worker, which has no database and so cannot read jsonb in its encoding.
  void write_to(std::string& out) const;
  void read_from(std::string_view& in);

 private:
  CostsArgument costs_;
  ged::CostModel worker_costs_;
  std::string last_from_;
  // The version of the costs and the direction, while the evaluator is aimed.
  std::optional<std::pair<int64_t, bool>> aimed_with_;
};

}  // namespace pg_ged
