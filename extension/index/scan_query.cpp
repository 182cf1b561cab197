#include "extension/index/scan_query.hpp"

#include "core/cost/costs_json.hpp"
#include "core/graph/bytes.hpp"

namespace pg_ged {

void ScanQuery::aim(std::string_view graph, const ged::CostModel& costs, bool relative, bool is_source) {
  using Direction = ged::Cascade::Direction;
  is_source_ = is_source;
  cascade_.aim_with_summaries(graph_.load(graph), {.costs = &costs, .relative = relative},
                              is_source ? Direction::from_query : Direction::to_query);
}

void ScanQuery::load(const GraphQuery& query, bool is_source) {
  aim(query.graph, costs_.load(query.costs), query.relative, is_source);
}

void ScanQuery::write_to(std::string& out) const {
  ged::put_text(out, graph_.bytes());
  ged::put_text(out, ged::write_costs_json(costs_.model().given()));
  ged::put_count(out, static_cast<uint64_t>(cascade_.measure().relative));
  ged::put_count(out, static_cast<uint64_t>(is_source_));
}

void ScanQuery::read_from(std::string_view& in) {
  const std::string_view graph = ged::take_text(in);
  worker_costs_ = ged::read_costs_json(ged::take_text(in));
  const bool relative = ged::take_wide_count(in) != 0;
  aim(graph, worker_costs_, relative, ged::take_wide_count(in) != 0);
}

}  // namespace pg_ged
