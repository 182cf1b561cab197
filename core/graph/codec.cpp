#include "core/graph/codec.hpp"

#include <bit>
#include <cstring>

#include "core/error.hpp"
#include "core/graph/builder.hpp"
#include "core/graph/json_events.hpp"

namespace ged {
namespace {

static_assert(std::endian::native == std::endian::little, "BitReader loads little-endian words");

// Version 1 has no flags, and version 2 at least one.
enum GraphFlags { kDirected = 1, kHasLoops = 2, kHasAnnotations = 4, kAllFlags = 7 };

int version_for(int flags) { return flags == 0 ? 1 : 2; }

int bits_for(int values) { return values <= 1 ? 0 : static_cast<int>(std::bit_width(unsigned(values - 1))); }

GraphSize take_header(std::string_view& in) {
  if (in.size() < 2) refuse_value("the header is cut short");
  if (in[0] != 1 && in[0] != 2) refuse_value("its format version is unknown");
  if ((in[1] & ~kAllFlags) != 0 || in[0] != version_for(in[1])) refuse_value("its flags are unknown");
  in.remove_prefix(2);
  const int nodes = take_count(in, kMaxNodes);
  return {nodes, take_count(in, kMaxEdges)};
}

void take_dictionary(std::string_view& in, int most, Dictionary& dictionary) {
  const int count = take_count(in, most);
  if (!dictionary.unpack(in, count)) refuse_value("its labels are cut short");
  in.remove_prefix(dictionary.packed().size());
}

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

class BitReader {
 public:
  explicit BitReader(std::string_view in) : data_(in.data()), last_word_(in.size() - sizeof(uint64_t)) {
    if (in.size() < sizeof(uint64_t)) {
      in.copy(padded_, in.size());
      data_ = padded_;
      last_word_ = 0;
    }
  }

  // At most 56 bits. Near the end the load moves back, so that it never passes the last byte.
  uint64_t take(int bits) {
    const size_t start = std::min(position_ / 8, last_word_);
    uint64_t word = 0;
    std::memcpy(&word, data_ + start, sizeof word);
    word >>= (position_ - 8 * start) % 64;
    position_ += bits;
    return word & ((uint64_t{1} << bits) - 1);
  }

 private:
  char padded_[sizeof(uint64_t)] = {};
  const char* data_;
  size_t last_word_;
  size_t position_ = 0;
};

// Fills the graph's edges. False if one is out of range or out of order.
template <int DirectionBits>
bool take_edges(BitReader& bits, Graph& graph) {
  const int nodes = graph.node_count();
  const int labels = graph.edge_names.size();
  const int label_bits = bits_for(labels);
  const int end_bits = bits_for(nodes);
  const int least_gap = graph.has_loops ? 0 : 1;
  bool damaged = false;
  int previous_ends = -1;
  for (Edge& edge : graph.edges) {
    const uint64_t field = bits.take(2 * end_bits + DirectionBits + label_bits);
    const auto ends = static_cast<int>(field >> label_bits);
    const int descends = ends & DirectionBits;
    const int low = ends >> DirectionBits >> end_bits;
    const int high = ends >> DirectionBits & ((1 << end_bits) - 1);
    const auto label = static_cast<int>(field & ((1U << label_bits) - 1));
    damaged |= ends <= previous_ends || low + (least_gap | descends) > high || high >= nodes || label >= labels;
    previous_ends = ends;
    edge = {low, high, label, descends != 0};
  }
  return !damaged;
}

// JSON must be valid, and in the spelling that the readers give it.
void check_json(const Value& value) {
  const auto* json = std::get_if<JsonText>(&value);
  if (json == nullptr) return;
  ValueCollector collector;
  parse_json_events(json->text, collector);
  if (collector.take() != value) refuse_value("it is not in normal form");
}

Graph rebuilt(const Graph& graph) {
  Annotations annotations = Annotations::of(graph);
  annotations.for_each_value([](std::string_view /*attribute*/, const Value& value) { check_json(value); });
  GraphBuilder builder(graph.directed);
  for (int node = 0; node < graph.node_count(); ++node)
    builder.add_node(graph.name_of(node), annotations.of_node(node));
  for (int number = 0; number < graph.edge_count(); ++number) {
    const Edge& edge = graph.edges[number];
    builder.add_edge(edge.source(), edge.target(), graph.edge_names[edge.label], annotations.of_edge(number));
  }
  if (!annotations.names.empty()) builder.name_nodes(std::move(annotations.names));
  builder.describe_graph(std::move(annotations.graph));
  return builder.finish();
}

}  // namespace

std::string encode(const Graph& graph) {
  const int flags = (graph.directed ? kDirected : 0) | (graph.has_loops ? kHasLoops : 0) |
                    (graph.annotations.empty() ? 0 : kHasAnnotations);
  std::string out{static_cast<char>(version_for(flags)), static_cast<char>(flags)};
  out.reserve(16 + graph.node_names.packed().size() + graph.edge_names.packed().size() + 2 * graph.labels.size() +
              6 * graph.edges.size() + graph.annotations.size());
  put_count(out, graph.node_count());
  put_count(out, graph.edge_count());
  for (const Dictionary* names : {&graph.node_names, &graph.edge_names}) {
    put_count(out, names->size());
    out += names->packed();
  }
  BitWriter bits(out);
  for (const int label : graph.labels) bits.put(label, bits_for(graph.node_names.size()));
  for (const Edge& edge : graph.edges) {
    poll();
    bits.put(edge.label, bits_for(graph.edge_names.size()));
    if (graph.directed) bits.put(static_cast<int>(edge.descends), 1);
    bits.put(edge.high, bits_for(graph.node_count()));
    bits.put(edge.low, bits_for(graph.node_count()));
  }
  bits.finish();
  out += graph.annotations;
  return out;
}

GraphSize decode_size(std::string_view bytes) { return take_header(bytes); }

void decode(std::string_view bytes, Graph& graph) {
  const int flags = bytes.size() < 2 ? 0 : bytes[1];
  const auto [nodes, edges] = take_header(bytes);
  graph.directed = (flags & kDirected) != 0;
  graph.has_loops = (flags & kHasLoops) != 0;
  take_dictionary(bytes, nodes, graph.node_names);
  take_dictionary(bytes, edges, graph.edge_names);
  const int node_labels = graph.node_names.size();
  const int node_label_bits = bits_for(node_labels);
  const int edge_bits = 2 * bits_for(nodes) + static_cast<int>(graph.directed) + bits_for(graph.edge_names.size());
  const int size = (nodes * node_label_bits + edges * edge_bits + 7) / 8;
  if ((flags & kHasAnnotations) != 0 ? count_of(bytes) <= size : count_of(bytes) != size)
    refuse_value("its length is wrong");
  graph.annotations.clear();
  if (count_of(bytes) > size) graph.annotations = bytes.substr(size);

  BitReader bits(bytes);
  bool damaged = false;
  graph.labels.resize(nodes);
  for (int& label : graph.labels) {
    label = static_cast<int>(bits.take(node_label_bits));
    damaged |= label >= node_labels;
  }
  graph.edges.resize(edges);
  damaged |= !(graph.directed ? take_edges<1>(bits, graph) : take_edges<0>(bits, graph));
  if (damaged) refuse_value("a node or an edge is out of range or out of order");
  graph.link();
}

Graph decode_untrusted(std::string_view bytes) {
  try {
    Graph graph;
    decode(bytes, graph);
    if (encode(rebuilt(graph)) != bytes) refuse_value("it is not in normal form");
    return graph;
  } catch (const Error& error) {
    throw Error(ErrorKind::bad_binary, error.what());
  }
}

}  // namespace ged
