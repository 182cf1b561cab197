#include "core/graph/canonical.hpp"
#include "core/graph/codec.hpp"
#include "extension/server/conversions.hpp"
#include "extension/type/node_link.hpp"

using namespace pg_ged;

namespace {

// Calls `use` on the C++ side with the function's first argument.
template <class Use>
auto with_graph(FunctionCallInfo fcinfo, Use use) {
  const std::string_view bytes = bytes_of(PG_GETARG_DATUM(0));
  return guarded([&] {
    ged::Graph graph;
    ged::decode(bytes, graph);
    return use(graph);
  });
}

ged::GraphSize size_of(Datum graph) {
  const std::string_view prefix =
      bytes_of(PointerGetDatum(PG_DETOAST_DATUM_SLICE(graph, 0, ged::kSizePrefixBytes)));
  return guarded([&] { return ged::decode_size(prefix); });
}

}  // namespace

SQL_FUNCTION(graph_node_count) { PG_RETURN_INT32(size_of(PG_GETARG_DATUM(0)).nodes); }
SQL_FUNCTION(graph_edge_count) { PG_RETURN_INT32(size_of(PG_GETARG_DATUM(0)).edges); }

SQL_FUNCTION(graph_nodes) {
  const RowSink rows(fcinfo);
  with_graph(fcinfo, [&](const ged::Graph& graph) {
    call_server([&] {
      for (int node = 0; node < graph.node_count(); ++node) {
        rows.add([&] { return Row<2>{Int32GetDatum(node), text_of_label(graph.name_of(node))}; });
      }
    });
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(graph_edges) {
  const RowSink rows(fcinfo);
  with_graph(fcinfo, [&](const ged::Graph& graph) {
    call_server([&] {
      for (const ged::Edge& edge : graph.edges) {
        rows.add([&] {
          return Row<3>{Int32GetDatum(edge.low), Int32GetDatum(edge.high),
                        text_of_label(graph.edge_names[edge.label])};
        });
      }
    });
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(graph_to_json) {
  return with_graph(fcinfo,
                    [](const ged::Graph& graph) { return call_server([&] { return node_link_of(graph); }); });
}

SQL_FUNCTION(graph_canonical) {
  return with_graph(fcinfo,
                    [](const ged::Graph& graph) { return graph_datum(ged::encode(ged::canonical_form(graph))); });
}
