#include "extension/type/node_link.hpp"

#include "extension/server/datum.hpp"

// The tree is built directly: pushJsonbValue takes several times the memory, and the time to free that
// would delay a cancellation.
namespace pg_ged {
namespace {

template <class Item>
Item* allocate(size_t count) {
  return static_cast<Item*>(palloc(count * sizeof(Item)));
}

JsonbValue string_of(std::string_view text) {
  JsonbValue value{jbvString, {}};
  value.val.string = {ged::count_of(text), const_cast<char*>(text.data())};
  return value;
}

// Keys are listed in jsonb's order: by length, then by bytes.
JsonbValue object_of(std::initializer_list<std::pair<std::string_view, JsonbValue>> members) {
  JsonbValue value{jbvObject, {}};
  value.val.object = {ged::count_of(members), allocate<JsonbPair>(members.size())};
  std::ranges::transform(members, value.val.object.pairs, [](const auto& member) {
    return JsonbPair{string_of(member.first), member.second, 0};
  });
  return value;
}

template <class ElementAt>
JsonbValue array_of(int count, ElementAt element_at) {
  JsonbValue value{jbvArray, {}};
  value.val.array = {count, allocate<JsonbValue>(count), false};
  for (int i = 0; i < count; ++i) {
    CHECK_FOR_INTERRUPTS();
    value.val.array.elems[i] = element_at(i);
  }
  return value;
}

}  // namespace

Datum node_link_of(const ged::Graph& graph) {
  const JsonbValue* ids = array_of(graph.node_count(), [](int node) {
                            JsonbValue id{jbvNumeric, {}};
                            id.val.numeric = int64_to_numeric(node);
                            return id;
                          }).val.array.elems;
  const JsonbValue nodes = array_of(graph.node_count(), [&](int node) {
    return object_of({{"id", ids[node]}, {"label", string_of(in_database_encoding(graph.name_of(node)))}});
  });
  const JsonbValue links = array_of(graph.edge_count(), [&](int number) {
    const ged::Edge& edge = graph.edges[number];
    const JsonbValue label = string_of(in_database_encoding(graph.edge_names[edge.label]));
    return object_of({{"label", label}, {"source", ids[edge.low]}, {"target", ids[edge.high]}});
  });
  JsonbValue no{jbvBool, {}};
  no.val.boolean = false;
  JsonbValue root = object_of(
      {{"graph", object_of({})}, {"links", links}, {"nodes", nodes}, {"directed", no}, {"multigraph", no}});
  return JsonbPGetDatum(JsonbValueToJsonb(&root));
}

}  // namespace pg_ged
