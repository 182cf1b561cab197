#include "core/graph/codec.hpp"
#include "core/graph/context.hpp"
#include "extension/server/conversions.hpp"

using namespace pg_ged;

namespace {

// Calls add(graph, element, type) on the server side.
template <class Add>
Datum list_types(FunctionCallInfo fcinfo, ged::Context::Of elements, Add add) {
  const std::string_view bytes = bytes_of(PG_GETARG_DATUM(0));
  const std::string_view name = bytes_of(PG_GETARG_DATUM(1));
  guarded([&] {
    const ged::Context context(name, elements);
    ged::Graph graph;
    ged::decode(bytes, graph);
    ged::Typer typer;
    typer.start(graph);
    for (int element = 0, count = ged::count_of(typer.types_in(context)); element < count; ++element) {
      const std::string type = typer.name_of(context, element);
      call_server([&] { add(graph, element, type); });
    }
  });
  PG_RETURN_VOID();
}

}  // namespace

SQL_FUNCTION(graph_node_types) {
  const RowSink rows(fcinfo);
  return list_types(fcinfo, ged::Context::Of::nodes,
                    [&](const ged::Graph& /*graph*/, int node, std::string_view type) {
                      rows.add([&] { return Row<2>{Int32GetDatum(node), text_of_label(type)}; });
                    });
}

SQL_FUNCTION(graph_edge_types) {
  const RowSink rows(fcinfo);
  return list_types(
      fcinfo, ged::Context::Of::edges, [&](const ged::Graph& graph, int number, std::string_view type) {
        const ged::Edge& edge = graph.edges[number];
        rows.add([&] {
          return Row<3>{Int32GetDatum(edge.source()), Int32GetDatum(edge.target()), text_of_label(type)};
        });
      });
}
