#include "core/graph/builder.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/interrupt.hpp"

namespace ged {
namespace {

size_t cell_of(const Edge& edge) {
  return static_cast<size_t>(edge.high) * (edge.high + 1) +
         static_cast<size_t>(2 * edge.low + static_cast<int>(edge.descends));
}

int sort_key(const Edge& edge) { return 2 * (edge.low * kMaxNodes + edge.high) + static_cast<int>(edge.descends); }

void check_text(const char* what, std::string_view text, size_t most) {
  if (text.size() > most) {
    throw Error(ErrorKind::limit_exceeded,
                what + (" " + quote(text)) + " is longer than " + std::to_string(most) + " bytes");
  }
  if (text.find('\0') != std::string_view::npos) {
    throw Error(ErrorKind::bad_text, what + (" " + quote(text)) + " contains a NUL character");
  }
}

void check_value(const char* what, const Value& value, size_t most) {
  if (const auto* text = std::get_if<std::string>(&value)) check_text(what, *text, most);
  if (const auto* json = std::get_if<JsonText>(&value)) check_text(what, json->text, most);
}

void normalise(Value& value) {
  if (const auto* real = std::get_if<double>(&value)) value = number_value(*real);
}

std::string describe_edge(int64_t from, int64_t to) {
  return "edge [" + std::to_string(from) + ", " + std::to_string(to) + "]";
}

[[noreturn]] void refuse_missing_node(int64_t from, int64_t to) {
  throw Error(ErrorKind::bad_text, describe_edge(from, to) + " refers to a node that does not exist",
              "Nodes are numbered from 0, in the order given.");
}

}  // namespace

bool is_reserved_for_nodes(std::string_view name) { return name == "id" || name == "label"; }
bool is_reserved_for_edges(std::string_view name) {
  return name == "source" || name == "target" || name == "label";
}

void check_label(std::string_view label) { check_text("label", label, kMaxLabelBytes); }
void check_node_name(const Value& name) { check_value("node id", name, kMostNameBytes); }

void refuse_too_many(int most, const char* elements) {
  throw Error(ErrorKind::limit_exceeded, "graph has more than " + std::to_string(most) + " " + elements);
}

void refuse_too_many_attributes() {
  throw Error(ErrorKind::limit_exceeded, "graph has more than 32 MB of names and attributes");
}

int GraphBuilder::Names::intern(std::string_view name) {
  if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
  check_label(name);
  const auto added = numbers_.emplace(name, count_of(by_number_)).first;
  by_number_.emplace_back(added->first);
  return added->second;
}

std::vector<int> GraphBuilder::Names::sort_into(Dictionary& dictionary) const {
  std::vector<int> place(numbers_.size());
  for (const auto& [name, number] : numbers_) {
    poll();
    place[number] = dictionary.size();
    dictionary.append(name);
  }
  return place;
}

void GraphBuilder::admit(Value& value, std::string_view attribute) {
  poll();
  normalise(value);
  check_value("value", value, kMostValueBytes);
  annotation_bytes_ += kBytesPerValue + std::ssize(attribute) + text_size_of(value);
  if (annotation_bytes_ > kMostAnnotationBytes) refuse_too_many_attributes();
}

void GraphBuilder::admit(Attributes& attributes, bool (*is_reserved)(std::string_view)) {
  for (auto& [name, value] : attributes) {
    check_text("attribute", name, kMaxLabelBytes);
    if (is_reserved(name)) {
      throw Error(ErrorKind::bad_text, "an attribute cannot be named " + quote(name),
                  "Node-link JSON needs that key for itself.");
    }
    admit(value, name);
  }
}

void GraphBuilder::add_node(std::string_view label, Attributes attributes) {
  if (node_count() == kMaxNodes) refuse_too_many(kMaxNodes, "nodes");
  admit(attributes, is_reserved_for_nodes);
  labels_.push_back(node_names_.intern(label));
  if (attributes.empty()) return;
  annotations_.nodes.resize(labels_.size());
  annotations_.nodes.back() = std::move(attributes);
}

void GraphBuilder::add_edge(int64_t from, int64_t to, std::string_view label, Attributes attributes) {
  const auto earlier = merge_edge(from, to, label, std::move(attributes));
  if (!earlier || (earlier->label == label && !earlier->has_other_attributes)) return;
  throw Error(
      ErrorKind::bad_text,
      describe_edge(from, to) + (earlier->label == label
                                     ? " is given twice, with different attributes"
                                     : " is given two labels, " + quote(earlier->label) + " and " + quote(label)),
      directed_ ? "A graph has no parallel edges."
                : R"(A graph has no parallel edges. For opposite arcs, add "directed": true.)");
}

std::optional<GraphBuilder::EarlierEdge> GraphBuilder::merge_edge(int64_t from, int64_t to, std::string_view label,
                                                                  Attributes attributes) {
  poll();
  if (std::min(from, to) < 0 || std::max(from, to) >= kMaxNodes) refuse_missing_node(from, to);
  Edge edge{static_cast<int>(std::min(from, to)), static_cast<int>(std::max(from, to)), kNone,
            directed_ && from > to};
  const size_t cell = cell_of(edge);
  if (cell >= joined_.size()) joined_.resize(2 * cell + 1);
  if (joined_[cell]) {
    for (int i = count_of(repeated_); i < count_of(edges_); ++i) repeated_[cell_of(edges_[i])] = i;
    for (auto& [name, value] : attributes) normalise(value);
    const int earlier = repeated_[cell];
    return EarlierEdge{edge_names_.name_of(edges_[earlier].label), annotations_.of_edge(earlier) != attributes};
  }
  if (count_of(edges_) == kMaxEdges) refuse_too_many(kMaxEdges, "edges");
  admit(attributes, is_reserved_for_edges);
  edge.label = edge_names_.intern(label);
  joined_[cell] = true;
  edges_.push_back(edge);
  if (!attributes.empty()) {
    annotations_.edges.resize(edges_.size());
    annotations_.edges.back() = std::move(attributes);
  }
  return std::nullopt;
}

void GraphBuilder::name_nodes(std::vector<Value> names) {
  if (count_of(names) != node_count()) {
    throw Error(ErrorKind::bad_text, "the graph has " + std::to_string(node_count()) + " nodes, but " +
                                         std::to_string(names.size()) + " names");
  }
  bool are_places = true;
  for (int node = 0; node < node_count(); ++node) {
    normalise(names[node]);
    are_places = are_places && names[node] == Value(int64_t{node});
  }
  if (are_places) return;
  std::set<Value> seen;
  for (Value& name : names) {
    check_node_name(name);
    admit(name, "");
    if (!seen.insert(name).second)
      throw Error(ErrorKind::bad_text, "two nodes have the name " + quote(text_of(name)));
  }
  annotations_.names = std::move(names);
}

void GraphBuilder::describe_graph(Attributes attributes) {
  admit(attributes, [](std::string_view /*name*/) { return false; });
  annotations_.graph = std::move(attributes);
}

void GraphBuilder::sort_edges() {
  if (!annotations_.edges.empty()) {
    std::vector<int> order(edges_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int edge) { return sort_key(edges_[edge]); });
    poll();
    annotations_.edges.resize(edges_.size());
    std::vector<Attributes> sorted;
    sorted.reserve(order.size());
    for (const int edge : order) sorted.push_back(std::move(annotations_.edges[edge]));
    annotations_.edges = std::move(sorted);
  }
  std::ranges::sort(edges_, {}, [](const Edge& edge) { return sort_key(edge); });
}

Graph GraphBuilder::finish() {
  Graph graph;
  const std::vector<int> node_place = node_names_.sort_into(graph.node_names);
  const std::vector<int> edge_place = edge_names_.sort_into(graph.edge_names);
  for (int& label : labels_) label = node_place[label];
  for (Edge& edge : edges_) {
    if (edge.high >= node_count()) refuse_missing_node(edge.source(), edge.target());
    edge.label = edge_place[edge.label];
    graph.has_loops |= edge.is_loop();
  }
  sort_edges();
  graph.labels = std::move(labels_);
  graph.edges = std::move(edges_);
  graph.directed = directed_;
  if (annotation_bytes_ > 0) graph.annotations = annotations_.pack();
  graph.link();
  return graph;
}

Graph stripped(const Graph& graph, std::span<const std::string> kept) {
  Annotations annotations = kept.empty() ? Annotations() : Annotations::of(graph);
  annotations.names.clear();
  annotations.graph.clear();
  const std::set<std::string_view> wanted(kept.begin(), kept.end());
  for (std::vector<Attributes>* elements : {&annotations.nodes, &annotations.edges}) {
    for (Attributes& attributes : *elements) {
      poll();
      std::erase_if(attributes, [&](const auto& entry) { return !wanted.contains(entry.first); });
    }
  }
  Graph result = graph;
  result.annotations = annotations.pack();
  return result;
}

}  // namespace ged
