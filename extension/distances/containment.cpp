#include <functional>

#include "core/containment/matcher.hpp"
#include "extension/distances/pair_call.hpp"
#include "extension/distances/query.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;

namespace {

// Server side. Calls use(matcher, graph) on the C++ side.
template <class Use>
auto with_matcher(FunctionCallInfo fcinfo, int graph_argument, const PatternQuery& query, Use use) {
  const std::string_view graph = bytes_of(PG_GETARG_DATUM(graph_argument));
  auto& matcher = kept_at<ged::Matcher>(fcinfo->flinfo);
  return guarded([&] {
    matcher.aim(query.pattern, query.max_edits);
    return use(matcher, graph);
  });
}

Datum test_containment(FunctionCallInfo fcinfo, int graph_argument, const PatternQuery& query) {
  PG_RETURN_BOOL(with_matcher(fcinfo, graph_argument, query, std::mem_fn(&ged::Matcher::is_in)));
}

}  // namespace

SQL_FUNCTION(graph_contains) {
  return test_containment(fcinfo, 0, {bytes_of(PG_GETARG_DATUM(1)), PG_GETARG_INT32(2)});
}

SQL_FUNCTION(graph_has_subgraph) { return test_containment(fcinfo, 0, {bytes_of(PG_GETARG_DATUM(1))}); }

SQL_FUNCTION(graph_is_subgraph) { return test_containment(fcinfo, 1, {bytes_of(PG_GETARG_DATUM(0))}); }

SQL_FUNCTION(graph_has_pattern) {
  const std::optional<PatternQuery> query = read_pattern(PG_GETARG_DATUM(1));
  if (!query) PG_RETURN_NULL();
  return test_containment(fcinfo, 0, *query);
}

SQL_FUNCTION(graph_match) {
  const PatternQuery query{bytes_of(PG_GETARG_DATUM(1)), PG_GETARG_INT32(2)};
  const auto array = with_matcher(fcinfo, 0, query, [](ged::Matcher& matcher, std::string_view graph) {
    const std::optional<ged::Mapping> mapping = matcher.find_in(graph);
    return mapping ? std::optional(call_server([&] { return array_of(*mapping); })) : std::nullopt;
  });
  if (!array) PG_RETURN_NULL();
  return *array;
}
