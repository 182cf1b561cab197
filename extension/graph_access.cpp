#include "core/graph/canonical.hpp"
#include "core/graph/codec.hpp"
#include "extension/datum.hpp"
#include "extension/fence.hpp"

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

// Server side.
class JsonbWriter {
 public:
  JsonbValue* mark(JsonbIteratorToken token) { return pushJsonbValue(&state_, token, nullptr); }
  void key(std::string_view name) { push_string(WJB_KEY, name); }
  void label(std::string_view name) {
    key("label");
    push_string(WJB_VALUE, in_database_encoding(name));
  }
  void number(std::string_view name, int number) {
    JsonbValue value{jbvNumeric, {}};
    value.val.numeric = int64_to_numeric(number);
    key(name);
    pushJsonbValue(&state_, WJB_VALUE, &value);
  }
  void flag_off(std::string_view name) {
    JsonbValue value{jbvBool, {}};
    value.val.boolean = false;
    key(name);
    pushJsonbValue(&state_, WJB_VALUE, &value);
  }
  template <class WriteMembers>
  void objects(std::string_view name, int count, WriteMembers write_members) {
    key(name);
    mark(WJB_BEGIN_ARRAY);
    for (int i = 0; i < count; ++i) {
      CHECK_FOR_INTERRUPTS();
      mark(WJB_BEGIN_OBJECT);
      write_members(i);
      mark(WJB_END_OBJECT);
    }
    mark(WJB_END_ARRAY);
  }

 private:
  void push_string(JsonbIteratorToken token, std::string_view text) {
    JsonbValue value{jbvString, {}};
    value.val.string = {ged::count_of(text), const_cast<char*>(text.data())};
    pushJsonbValue(&state_, token, &value);
  }

  JsonbParseState* state_ = nullptr;
};

Datum node_link_of(const ged::Graph& graph) {
  JsonbWriter json;
  json.mark(WJB_BEGIN_OBJECT);
  json.flag_off("directed");
  json.flag_off("multigraph");
  json.key("graph");
  json.mark(WJB_BEGIN_OBJECT);
  json.mark(WJB_END_OBJECT);
  json.objects("nodes", graph.node_count(), [&](int node) {
    json.number("id", node);
    json.label(graph.name_of(node));
  });
  json.objects("links", graph.edge_count(), [&](int i) {
    json.number("source", graph.edges[i].low);
    json.number("target", graph.edges[i].high);
    json.label(graph.edge_names[graph.edges[i].label]);
  });
  return JsonbPGetDatum(JsonbValueToJsonb(json.mark(WJB_END_OBJECT)));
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
  return with_graph(fcinfo, [](const ged::Graph& graph) {
    const std::string encoded = ged::encode(ged::canonical_form(graph));
    return call_server([&] { return varlena_of(encoded); });
  });
}
