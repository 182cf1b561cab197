#include "core/graph/json.hpp"

#include <nlohmann/json.hpp>

#include "core/graph/builder.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

using Json = nlohmann::json;

constexpr int kMostBytesBetweenValues = 1 << 20;

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(ErrorKind::bad_text, cause, R"(A graph is written {"nodes": ["C", "O"], "edges": [[0, 1, "1"]]}.)");
}

// Feeds the parser, and stops it inside an endless token, where no event would.
struct WatchedText {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char* at;
  int* bytes_since_value;

  char operator*() const { return *at; }
  bool operator==(const WatchedText&) const = default;
  WatchedText& operator++() {
    poll();
    if (++*bytes_since_value > kMostBytesBetweenValues) {
      throw Error(ErrorKind::limit_exceeded, "a JSON value is longer than 1 MB");
    }
    ++at;
    return *this;
  }
};

// Builds the graph as the text streams by, so that a value over a limit is refused as soon as it passes it.
class GraphReader : public nlohmann::json_sax<Json> {
 public:
  int bytes_since_value = 0;

  Graph finish() {
    if (!has_nodes_) refuse(R"(key "nodes" is missing)");
    return builder_.finish();
  }

  bool null() override { return unexpected("null"); }
  bool boolean(bool /*value*/) override { return unexpected("a boolean"); }
  bool binary(binary_t& /*value*/) override { return unexpected("binary data"); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return unexpected(printable(text)); }
  bool number_unsigned(number_unsigned_t value) override {
    return number_integer(static_cast<int64_t>(std::min<uint64_t>(value, INT64_MAX)));
  }
  bool number_integer(number_integer_t value) override {
    if (place_ != Place::edge || field_ >= 2) return unexpected("the number " + std::to_string(value));
    ends_[field_++] = value;
    return go(place_);
  }
  bool string(string_t& value) override {
    if (place_ == Place::nodes) {
      builder_.add_node(value);
    } else if (place_ == Place::edge && field_ == 2) {
      builder_.add_edge(ends_[0], ends_[1], value);
      ++field_;
    } else {
      unexpected("the string " + quote(value));
    }
    return go(place_);
  }

  bool start_object(size_t /*size*/) override {
    return place_ == Place::outside ? go(Place::top) : unexpected("an object");
  }
  bool end_object() override { return true; }
  bool key(string_t& name) override {
    if (name != "nodes" && name != "edges") refuse("unknown key " + quote(name));
    if (std::exchange(name == "nodes" ? has_nodes_ : has_edges_, true))
      refuse("key " + quote(name) + " is given twice");
    return go(name == "nodes" ? Place::before_nodes : Place::before_edges);
  }
  bool start_array(size_t /*size*/) override {
    if (place_ == Place::before_nodes) return go(Place::nodes);
    if (place_ == Place::before_edges) return go(Place::edges);
    if (place_ != Place::edges) return unexpected("an array");
    field_ = 0;
    return go(Place::edge);
  }
  bool end_array() override {
    if (place_ != Place::edge) return go(Place::top);
    if (field_ < 2) unexpected("the end of the edge");
    if (field_ == 2) builder_.add_edge(ends_[0], ends_[1], "");
    ++edge_number_;
    return go(Place::edges);
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view message = error.what();
    refuse("JSON " + printable(message.substr(message.find(' ') + 1), 200));
  }

 private:
  enum class Place { outside, top, before_nodes, nodes, before_edges, edges, edge };

  bool go(Place place) {
    place_ = place;
    bytes_since_value = 0;
    return true;
  }

  std::string expectation() const {
    const std::string edge = "edge " + std::to_string(edge_number_);
    switch (place_) {
      case Place::before_nodes:
        return R"(an array for "nodes")";
      case Place::before_edges:
        return R"(an array for "edges")";
      case Place::nodes:
        return "a string as the label of node " + std::to_string(builder_.node_count());
      case Place::edges:
        return "an array for " + edge;
      case Place::edge:
        return (field_ < 2    ? "a node number in "
                : field_ == 2 ? "a string as the label of "
                              : "the end of ") +
               edge;
      default:
        return "an object";
    }
  }
  bool unexpected(const std::string& found) const { refuse("expected " + expectation() + ", found " + found); }

  GraphBuilder builder_;
  Place place_ = Place::outside;
  bool has_nodes_ = false;
  bool has_edges_ = false;
  int64_t edge_number_ = 0;
  int field_ = 0;
  int64_t ends_[2] = {};
};

std::vector<std::string> as_json_strings(const Dictionary& names, bool ascii_only) {
  std::vector<std::string> strings;
  strings.reserve(names.size());
  for (int label = 0; label < names.size(); ++label) {
    poll();
    strings.push_back(Json(names[label]).dump(-1, ' ', ascii_only));
  }
  return strings;
}

}  // namespace

Graph parse_json(std::string_view text) {
  GraphReader reader;
  Json::sax_parse(WatchedText{text.data(), &reader.bytes_since_value},
                  WatchedText{text.data() + text.size(), &reader.bytes_since_value}, &reader);
  return reader.finish();
}

std::string format_json(const Graph& graph, bool ascii_only) {
  const auto node_names = as_json_strings(graph.node_names, ascii_only);
  const auto edge_names = as_json_strings(graph.edge_names, ascii_only);
  std::string text = R"({"nodes": [)";
  text.reserve(graph.edge_names.packed().size() + 24 * (graph.labels.size() + graph.edges.size()));
  const char* separator = "";
  for (const int label : graph.labels) text.append(std::exchange(separator, ", ")).append(node_names[label]);
  text += R"(], "edges": [)";
  separator = "[";
  for (const Edge& edge : graph.edges) {
    poll();
    text.append(std::exchange(separator, ", [")).append(std::to_string(edge.low)).append(", ");
    text.append(std::to_string(edge.high)).append(", ").append(edge_names[edge.label]).append("]");
  }
  text += "]}";
  return text;
}

}  // namespace ged
