#include "extension/index/access_method.hpp"

#include <cmath>

#include "core/containment/matcher.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// With fewer graphs than this, the statistics say less than a guess.
constexpr int kLeastSample = 20;
constexpr int kMostSample = 100;

std::optional<Datum> known_value(PlannerInfo* root, List* arguments, int argument) {
  const auto* known =
      reinterpret_cast<Const*>(estimate_expression_value(root, static_cast<Node*>(list_nth(arguments, argument))));
  return IsA(known, Const) && !known->constisnull ? std::optional(known->constvalue) : std::nullopt;
}

// The share of the histogram's graphs that contain the pattern. Only short searches are made, so that planning
// stays quick; one that cannot tell counts half.
std::optional<Selectivity> share_of_histogram(const VariableStatData& column, Datum pattern, int max_edits) {
  AttStatsSlot histogram;
  if (!HeapTupleIsValid(column.statsTuple) || !column.acl_ok ||
      !get_attstatsslot(&histogram, column.statsTuple, STATISTIC_KIND_HISTOGRAM, InvalidOid, ATTSTATSSLOT_VALUES))
    return std::nullopt;
  const int count = std::min(histogram.nvalues, kMostSample);
  std::array<std::string_view, kMostSample> sample;
  for (int i = 0; i < count; ++i) sample[i] = bytes_of(histogram.values[i * histogram.nvalues / count]);
  const std::string_view pattern_bytes = bytes_of(pattern);
  const double matches = guarded([&] {
    ged::Matcher matcher;
    matcher.aim(pattern_bytes, max_edits);
    double sum = 0;
    for (const std::string_view graph : std::span(sample.data(), count)) {
      const std::optional<bool> is_in = matcher.is_plainly_in(graph);
      sum += is_in ? static_cast<double>(*is_in) : 0.5;
    }
    return sum;
  });
  free_attstatsslot(&histogram);
  const double nulls = reinterpret_cast<Form_pg_statistic>(GETSTRUCT(column.statsTuple))->stanullfrac;
  return count < kLeastSample ? std::nullopt : std::optional((1 - nulls) * std::max(matches, 0.3) / count);
}

}  // namespace

// In a compound library, about twice as many rows match with each further edit.
Selectivity selectivity_within(PlannerInfo* root, List* arguments, int /*table*/) {
  constexpr double kUnknownDistance = 5;
  constexpr double kTypicalRebuildCost = 100;
  const std::optional<Datum> limit = known_value(root, arguments, 2);
  const bool is_relative = list_length(arguments) > 4 && DatumGetBool(known_value(root, arguments, 4).value_or(0));
  const double distance =
      limit ? DatumGetFloat8(*limit) * (is_relative ? kTypicalRebuildCost : 1) : kUnknownDistance;
  return distance < 16 ? 1e-5 * std::exp2(distance) : 0.75;
}

// Without a sample: a scaffold is in about one compound of a hundred, and in five times as many with each edit.
Selectivity selectivity_of_pattern(PlannerInfo* root, List* arguments, int table) {
  const std::optional<Datum> edits =
      list_length(arguments) > 2 ? known_value(root, arguments, 2) : Int32GetDatum(0);
  const int max_edits = edits ? std::max(0, DatumGetInt32(*edits)) : 1;
  std::optional<Selectivity> sampled;
  if (const std::optional<Datum> pattern = known_value(root, arguments, 1)) {
    VariableStatData column;
    examine_variable(root, static_cast<Node*>(linitial(arguments)), table, &column);
    sampled = share_of_histogram(column, *pattern, max_edits);
    ReleaseVariableStats(column);
  }
  return sampled.value_or(max_edits < 3 ? 0.01 * std::pow(5, max_edits) : 0.5);
}

}  // namespace pg_ged

SQL_FUNCTION(graph_has_subgraph_sel) {
  PG_RETURN_FLOAT8(pg_ged::selectivity_of_pattern(reinterpret_cast<PlannerInfo*>(PG_GETARG_POINTER(0)),
                                                  reinterpret_cast<List*>(PG_GETARG_POINTER(2)),
                                                  PG_GETARG_INT32(3)));
}

SQL_FUNCTION(graph_is_subgraph_sel) {
  auto* given = reinterpret_cast<List*>(PG_GETARG_POINTER(2));
  List* arguments = lappend(lappend(NIL, lsecond(given)), linitial(given));
  PG_RETURN_FLOAT8(pg_ged::selectivity_of_pattern(reinterpret_cast<PlannerInfo*>(PG_GETARG_POINTER(0)), arguments,
                                                  PG_GETARG_INT32(3)));
}
