#include "core/graph/builder.hpp"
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

Datum canonical_datum(const ged::Graph& graph) { return graph_datum(ged::encode(ged::canonical_form(graph))); }

}  // namespace

SQL_FUNCTION(graph_node_count) { PG_RETURN_INT32(size_of(PG_GETARG_DATUM(0)).nodes); }
SQL_FUNCTION(graph_edge_count) { PG_RETURN_INT32(size_of(PG_GETARG_DATUM(0)).edges); }

SQL_FUNCTION(graph_is_directed) {
  PG_RETURN_BOOL(with_graph(fcinfo, [](const ged::Graph& graph) { return graph.directed; }));
}

SQL_FUNCTION(graph_nodes) {
  const RowSink rows(fcinfo);
  with_graph(fcinfo, [&](const ged::Graph& graph) {
    const auto annotations = ged::Annotations::of(graph);
    std::vector<std::string> names(annotations.names.size());
    std::ranges::transform(annotations.names, names.begin(), ged::text_of);
    call_server([&] {
      for (int node = 0; node < graph.node_count(); ++node) {
        rows.add([&] {
          return Row<4>{Int32GetDatum(node), text_of_label(graph.name_of(node)),
                        names.empty() ? std::nullopt : std::optional(text_of_label(names[node])),
                        jsonb_of(annotations.of_node(node))};
        });
      }
    });
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(graph_edges) {
  const RowSink rows(fcinfo);
  with_graph(fcinfo, [&](const ged::Graph& graph) {
    const auto annotations = ged::Annotations::of(graph);
    call_server([&] {
      for (int number = 0; number < graph.edge_count(); ++number) {
        const ged::Edge& edge = graph.edges[number];
        rows.add([&] {
          return Row<4>{Int32GetDatum(edge.source()), Int32GetDatum(edge.target()),
                        text_of_label(graph.edge_names[edge.label]), jsonb_of(annotations.of_edge(number))};
        });
      }
    });
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(graph_to_json) {
  return with_graph(fcinfo, [](const ged::Graph& graph) {
    const auto annotations = ged::Annotations::of(graph);
    return call_server([&] { return node_link_of(graph, annotations); });
  });
}

SQL_FUNCTION(graph_strip) {
  ArrayIterator iterator = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, nullptr);
  return with_graph(fcinfo, [&](const ged::Graph& graph) {
    std::vector<std::string> kept;
    Datum name = 0;
    for (bool is_null = false; call_server([&] { return array_iterate(iterator, &name, &is_null); });) {
      if (!is_null) kept.emplace_back(as_utf8(call_server([&] { return bytes_of(name); })));
    }
    return graph_datum(ged::encode(ged::stripped(graph, kept)));
  });
}

// graph_hash in SQL. The symbol of that name hashes the stored bytes, as catalogs of earlier releases expect.
SQL_FUNCTION(graph_identity_hash) {
  const Datum canonical = with_graph(fcinfo, canonical_datum);
  auto* uuid = static_cast<pg_uuid_t*>(palloc(sizeof(pg_uuid_t)));
  bytes_of(DirectFunctionCall1(sha256_bytea, canonical)).copy(reinterpret_cast<char*>(uuid->data), UUID_LEN);
  PG_RETURN_UUID_P(uuid);
}

SQL_FUNCTION(graph_canonical) { return with_graph(fcinfo, canonical_datum); }
