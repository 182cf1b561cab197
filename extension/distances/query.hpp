#pragma once

#include "core/search/measure.hpp"
#include "extension/server/datum.hpp"

// The composite types that carry a distance's other arguments into an operator. All is on the server side.
namespace pg_ged {

// A ged_query, or a bare graph: what an ordered scan measures rows from.
struct GraphQuery {
  std::string_view graph;
  Jsonb* costs = nullptr;  // null for unit costs
  bool relative = false;
};

// A ged_ball: the arguments of ged_within or ged_may_be_within other than the indexed graph.
struct Ball {
  GraphQuery center;
  double max_distance;
  bool from_center;   // the center is the first argument, which matters under asymmetric costs
  bool screens_only;  // it is ged_may_be_within

  ged::Measure measure() const {
    return {.method = screens_only ? ged::Method::automatic : ged::Method::exact, .relative = center.relative};
  }
};

// A ged_pattern, or a bare graph: the arguments of graph_contains other than the indexed graph.
struct PatternQuery {
  std::string_view pattern;
  int max_edits = 0;
};

// Nothing if one of the first `required` fields is NULL. Any later one that is NULL or missing is false.
template <size_t Count>
std::optional<std::array<Datum, Count>> fields_of(Datum composite, size_t required) {
  HeapTupleHeader row = DatumGetHeapTupleHeader(composite);
  std::array<Datum, Count> fields{};
  for (size_t i = 0; i < std::min<size_t>(Count, HeapTupleHeaderGetNatts(row)); ++i) {
    bool is_null = false;
    const Datum field = GetAttributeByNum(row, static_cast<AttrNumber>(i + 1), &is_null);
    if (is_null && i < required) return std::nullopt;
    if (!is_null) fields[i] = field;
  }
  return fields;
}

inline std::optional<GraphQuery> read_query(Datum query) {
  const auto fields = fields_of<3>(query, 3);
  if (!fields) return std::nullopt;
  const auto [graph, costs, relative] = *fields;
  return GraphQuery{bytes_of(graph), DatumGetJsonbP(costs), DatumGetBool(relative)};
}

inline std::optional<Ball> read_ball(Datum ball) {
  const auto fields = fields_of<6>(ball, 4);
  if (!fields) return std::nullopt;
  const auto [center, max_distance, costs, from_center, relative, screens_only] = *fields;
  return Ball{{bytes_of(center), DatumGetJsonbP(costs), DatumGetBool(relative)},
              DatumGetFloat8(max_distance),
              DatumGetBool(from_center),
              DatumGetBool(screens_only)};
}

inline std::optional<PatternQuery> read_pattern(Datum pattern) {
  const auto fields = fields_of<2>(pattern, 2);
  if (!fields) return std::nullopt;
  const auto [graph, max_edits] = *fields;
  return PatternQuery{bytes_of(graph), DatumGetInt32(max_edits)};
}

}  // namespace pg_ged
