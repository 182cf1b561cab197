#include <functional>

#include "core/cost/edit_path.hpp"
#include "extension/distances/pair_call.hpp"
#include "extension/server/conversions.hpp"

using namespace pg_ged;

namespace {

// Server side.
std::optional<Datum> node_or_null(int node) {
  return node == ged::kNone ? std::nullopt : std::optional(Int32GetDatum(node));
}
std::optional<Datum> label_or_null(std::optional<std::string_view> label) {
  return label ? std::optional(text_of_label(*label)) : std::nullopt;
}

// Elements count by position, whatever the array's subscripts.
std::span<const int> read_mapping(ArrayType* array) {
  if (ARR_NDIM(array) > 1 || ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)) > ged::kMaxNodes) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("mapping must be a one-dimensional array with an element for each node of the first graph"));
  }
  Datum* images = nullptr;
  bool* deleted = nullptr;
  int size = 0;
  deconstruct_array(array, INT4OID, sizeof(int32), true, TYPALIGN_INT, &images, &deleted, &size);
  auto* mapping = static_cast<int*>(palloc(size * sizeof(int)));
  for (int node = 0; node < size; ++node) {
    mapping[node] = deleted[node] ? ged::kNone : DatumGetInt32(images[node]);
    if (!deleted[node] && mapping[node] < 0) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("mapping refers to node %d", mapping[node]),
              errhint("Nodes are numbered from 0, and a deleted node maps to NULL."));
    }
  }
  return {mapping, static_cast<size_t>(size)};
}

// For functions whose third argument is a mapping: calls use(pair, problem, mapping).
template <class Use>
auto with_mapping(FunctionCallInfo fcinfo, int costs_argument, Use use) {
  const std::span<const int> images = read_mapping(PG_GETARG_ARRAYTYPE_P(2));
  return with_pair(fcinfo, graph_arguments(fcinfo, PG_GETARG_JSONB_P(costs_argument)), [&](const Pair& pair) {
    const ged::Problem problem = pair.problem();
    const ged::Mapping mapping(images.begin(), images.end());
    ged::check_mapping(problem, mapping);
    return use(pair, problem, mapping);
  });
}

Datum mapping_datum(const Pair& /*pair*/, const ged::Solution& solution) {
  return call_server([&] { return array_of(solution.mapping); });
}

void add_path_rows(const RowSink& rows, const Pair& pair, const ged::Solution& solution) {
  const std::vector<ged::Edit> path = ged::edit_path(pair.problem(), solution.mapping);
  call_server([&] {
    int step = 0;
    for (const ged::Edit& edit : path) {
      rows.add([&] {
        return Row<9>{Int32GetDatum(++step),
                      varlena_of(ged::name_of(edit.kind)),
                      node_or_null(edit.a_node),
                      node_or_null(edit.a_node2),
                      node_or_null(edit.b_node),
                      node_or_null(edit.b_node2),
                      label_or_null(edit.old_label),
                      label_or_null(edit.new_label),
                      Float8GetDatum(pair.costs.to_distance(edit.cost))};
      });
    }
  });
}

}  // namespace

SQL_FUNCTION(ged_mapping) { return with_solution(fcinfo, Distance::approx, mapping_datum); }

SQL_FUNCTION(ged_mapping_with_model) { return with_solution(fcinfo, Distance::guided, mapping_datum); }

SQL_FUNCTION(ged_soft_mapping) {
  const ged::Measure projection{.method = ged::Method::projection,
                                .sharpness = {PG_GETARG_FLOAT8(3), PG_GETARG_FLOAT8(4)}};
  return with_pair(fcinfo, graph_arguments(fcinfo, PG_GETARG_JSONB_P(2), projection),
                   [](const Pair& pair) { return mapping_datum(pair, pair.solve()); });
}

SQL_FUNCTION(ged_path) {
  with_solution(fcinfo, Distance::approx, std::bind_front(add_path_rows, RowSink(fcinfo)));
  PG_RETURN_VOID();
}

SQL_FUNCTION(ged_path_with_model) {
  with_solution(fcinfo, Distance::guided, std::bind_front(add_path_rows, RowSink(fcinfo)));
  PG_RETURN_VOID();
}

SQL_FUNCTION(ged_mapping_cost) {
  PG_RETURN_FLOAT8(
      with_mapping(fcinfo, 3, [](const Pair& pair, const ged::Problem& problem, const ged::Mapping& mapping) {
        return pair.costs.to_distance(ged::path_cost(problem, mapping));
      }));
}

SQL_FUNCTION(ged_apply) {
  const int steps = PG_GETARG_INT32(3);
  if (steps < 0)
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("steps is %d, but cannot be negative", steps));
  return with_mapping(fcinfo, 4,
                      [&](const Pair& /*pair*/, const ged::Problem& problem, const ged::Mapping& mapping) {
                        return graph_datum(ged::encode(ged::apply_edits(problem, mapping, steps)));
                      });
}
