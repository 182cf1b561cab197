#include "extension/distances/query_evaluator.hpp"

#include "core/cost/costs_json.hpp"
#include "core/graph/bytes.hpp"

namespace pg_ged {

using Direction = ged::Cascade::Direction;

void QueryEvaluator::load(std::string_view query, Jsonb* costs, ged::Measure measure, bool is_source) {
  measure.costs = &costs_.load(costs);
  const std::pair wanted(costs_.version(), is_source);
  if (aimed_with_ == wanted && query == this->query() && measure == cascade().measure()) return;
  aimed_with_.reset();
  measure.check_ranges();
  aim(query, measure, is_source ? Direction::from_query : Direction::to_query);
  aimed_with_ = wanted;
}

std::string_view QueryEvaluator::load(const DistanceArguments& pair) {
  const bool repeats = pair.from == last_from_;
  if (!repeats) last_from_ = pair.from;
  load(repeats ? pair.from : pair.to, pair.costs, pair.measure, repeats);
  return repeats ? pair.to : pair.from;
}

void QueryEvaluator::write_to(std::string& out) const {
  ged::put_text(out, query());
  ged::put_text(out, ged::write_costs_json(costs_.model().given()));
  ged::put_count(out, static_cast<uint64_t>(cascade().measure().method));
  ged::put_count(out, static_cast<uint64_t>(cascade().measure().relative));
  ged::put_count(out, static_cast<uint64_t>(cascade().direction()));
}

void QueryEvaluator::read_from(std::string_view& in) {
  const std::string_view query = ged::take_text(in);
  worker_costs_ = ged::read_costs_json(ged::take_text(in));
  const ged::Measure measure{.costs = &worker_costs_,
                             .method = static_cast<ged::Method>(ged::take_wide_count(in)),
                             .relative = ged::take_wide_count(in) != 0};
  aim(query, measure, static_cast<Direction>(ged::take_wide_count(in)));
}

}  // namespace pg_ged
