#include "core/formats/json.hpp"

#include <utility>

#include "core/formats/json_reader.hpp"

namespace ged {
namespace {

class JsonWriter {
 public:
  JsonWriter(const Graph& graph, bool ascii_only)
      : graph_(graph), annotations_(Annotations::of(graph)), ascii_only_(ascii_only) {
    text_.reserve(graph.edge_names.packed().size() + 24 * (graph.labels.size() + graph.edges.size()));
  }

  std::string write() {
    write_nodes();
    write_edges();
    if (graph_.directed) text_ += R"(, "directed": true)";
    if (graph_.has_parallels) text_ += R"(, "multigraph": true)";
    const char* separator = R"(, "names": [)";
    for (const Value& name : annotations_.names)
      text_.append(std::exchange(separator, ", ")).append(json_of(name, ascii_only_));
    if (!annotations_.names.empty()) text_ += ']';
    write_members(R"(, "graph": {)", annotations_.graph);
    text_ += '}';
    return std::move(text_);
  }

 private:
  std::vector<std::string> as_strings(const Dictionary& names) const {
    std::vector<std::string> strings;
    strings.reserve(names.size());
    for (int label = 0; label < names.size(); ++label) {
      poll();
      strings.push_back(json_of(std::string(names[label]), ascii_only_));
    }
    return strings;
  }

  // Writes nothing if there are none.
  void write_members(const char* opening, const Attributes& attributes) {
    for (const auto& [name, value] : attributes) {
      poll();
      text_.append(std::exchange(opening, ", ")).append(json_of(name, ascii_only_)).append(": ");
      text_.append(json_of(value, ascii_only_));
    }
    if (!attributes.empty()) text_ += '}';
  }

  void write_nodes() {
    const auto labels = as_strings(graph_.node_names);
    text_ += R"({"nodes": [)";
    for (int node = 0; node < graph_.node_count(); ++node) {
      if (node > 0) text_ += ", ";
      if (!annotations_.of_node(node).empty()) text_ += R"({"label": )";
      text_ += labels[graph_.labels[node]];
      write_members(", ", annotations_.of_node(node));
    }
    text_ += ']';
  }

  void write_edges() {
    const auto labels = as_strings(graph_.edge_names);
    text_ += R"(, "edges": [)";
    for (int number = 0; number < graph_.edge_count(); ++number) {
      poll();
      const Edge& edge = graph_.edges[number];
      text_.append(number > 0 ? ", [" : "[").append(std::to_string(edge.source())).append(", ");
      text_.append(std::to_string(edge.target())).append(", ").append(labels[edge.label]);
      write_members(", {", annotations_.of_edge(number));
      text_ += ']';
    }
    text_ += ']';
  }

  const Graph& graph_;
  const Annotations annotations_;
  const bool ascii_only_;
  std::string text_;
};

}  // namespace

Graph parse_json(std::string_view text) {
  JsonGraphReader reader;
  parse_json_events(text, reader, kTextFormHint);
  return reader.finish().graph;
}

std::string format_json(const Graph& graph, bool ascii_only) { return JsonWriter(graph, ascii_only).write(); }

}  // namespace ged
