#include "core/graph/codec.hpp"

#include "core/error.hpp"
#include "core/graph/builder.hpp"
#include "core/graph/json_events.hpp"
#include "core/graph/stored_graph.hpp"

namespace ged {
namespace {

class BitWriter {
 public:
  explicit BitWriter(std::string& out) : out_(out) {}

  void put(int value, int bits) {
    pending_ |= static_cast<uint64_t>(value) << held_;
    for (held_ += bits; held_ >= 8; held_ -= 8, pending_ >>= 8) out_ += static_cast<char>(pending_);
  }
  void finish() { put(0, (8 - held_) % 8); }

 private:
  std::string& out_;
  uint64_t pending_ = 0;
  int held_ = 0;
};

// Fills the graph's labels and edges. False if one is out of range or out of order.
template <bool Directed>
bool take_elements(const StoredGraph::Elements& stored, Graph& graph) {
  // A copy, which stays in registers.
  StoredGraph::Elements elements = stored;
  // A test that fails leaves the sign bit set.
  int signs = 0;
  for (const int last_label = graph.node_names.size() - 1; int& place : graph.labels) {
    const int label = place = elements.take_node();
    signs |= last_label - label;
  }
  const int last_node = graph.node_count() - 1;
  const int last_label = graph.edge_names.size() - 1;
  const int least_gap = graph.has_loops ? 0 : 1;
  const int least_step = graph.has_parallels ? 0 : 1;
  int least_ends = 0;
  for (Edge& place : graph.edges) {
    const auto [low, high, label, descends] = elements.take_edge<Directed>();
    const int ends = (low * kMaxNodes + high) * 2 + static_cast<int>(descends);
    signs |= (ends - least_ends) | (high - low - (least_gap | static_cast<int>(descends))) | (last_node - high) |
             (last_label - label);
    least_ends = ends + least_step;
    // Field by field: a copy of the whole would go through the stack, and stall there.
    place.low = low;
    place.high = high;
    place.label = label;
    place.descends = descends;
  }
  return signs >= 0;
}

// JSON must be valid, and in the spelling that the readers give it.
void check_json(const Value& value) {
  const auto* json = std::get_if<JsonText>(&value);
  if (json == nullptr) return;
  ValueCollector collector;
  parse_json_events(json->text, collector);
  if (collector.take() != value) refuse_value("it is not in normal form");
}

}  // namespace

std::string encode(const Graph& graph) {
  const int flags = (graph.directed ? StoredGraph::kDirected : 0) | (graph.has_loops ? StoredGraph::kHasLoops : 0) |
                    (graph.annotations.empty() ? 0 : StoredGraph::kHasAnnotations) |
                    (graph.has_parallels ? StoredGraph::kHasParallels : 0);
  std::string out{static_cast<char>(StoredGraph::version_for(flags)), static_cast<char>(flags)};
  out.reserve(16 + graph.node_names.packed().size() + graph.edge_names.packed().size() + 2 * graph.labels.size() +
              6 * graph.edges.size() + graph.annotations.size());
  put_count(out, graph.node_count());
  put_count(out, graph.edge_count());
  for (const Dictionary* names : {&graph.node_names, &graph.edge_names}) {
    put_count(out, names->size());
    out += names->packed();
  }
  BitWriter bits(out);
  for (const int label : graph.labels) bits.put(label, StoredGraph::bits_for(graph.node_names.size()));
  for (const Edge& edge : graph.edges) {
    poll();
    bits.put(edge.label, StoredGraph::bits_for(graph.edge_names.size()));
    if (graph.directed) bits.put(static_cast<int>(edge.descends), 1);
    bits.put(edge.high, StoredGraph::bits_for(graph.node_count()));
    bits.put(edge.low, StoredGraph::bits_for(graph.node_count()));
  }
  bits.finish();
  out += graph.annotations;
  return out;
}

GraphSize decode_size(std::string_view bytes) { return StoredGraph::take_header(bytes); }

void decode(std::string_view bytes, Graph& graph) {
  StoredGraph stored(bytes);
  const auto [nodes, edges] = stored.size();
  graph.directed = stored.is_directed();
  graph.has_loops = stored.has_loops();
  graph.has_parallels = stored.has_parallels();
  stored.take_dictionary(nodes, graph.node_names);
  stored.take_dictionary(edges, graph.edge_names);
  const StoredGraph::Elements elements = stored.take_elements(graph.node_names.size(), graph.edge_names.size());
  graph.annotations.clear();
  if (!stored.rest().empty()) graph.annotations = stored.rest();

  graph.labels.resize(nodes);
  graph.edges.resize(edges);
  if (!(graph.directed ? take_elements<true>(elements, graph) : take_elements<false>(elements, graph)))
    refuse_value("a node or an edge is out of range or out of order");
  graph.link();
}

Graph decode_untrusted(std::string_view bytes) {
  try {
    Graph graph;
    decode(bytes, graph);
    Annotations annotations = Annotations::of(graph);
    annotations.for_each_value([](std::string_view /*attribute*/, const Value& value) { check_json(value); });
    if (encode(rebuilt(graph, std::move(annotations))) != bytes) refuse_value("it is not in normal form");
    return graph;
  } catch (const Error& error) {
    throw Error(ErrorKind::bad_binary, error.what());
  }
}

}  // namespace ged
