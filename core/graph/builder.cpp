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

void GraphBuilder::Names::keep_only(std::span<const Edge> edges) {
  std::vector<bool> is_used(by_number_.size());
  for (const Edge& edge : edges) is_used[edge.label] = true;
  std::erase_if(numbers_, [&](const auto& entry) { return !is_used[entry.second]; });
}

std::vector<int> GraphBuilder::Names::sort_into(Dictionary& dictionary) const {
  std::vector<int> place(by_number_.size());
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
  poll();
  if (std::min(from, to) < 0 || std::max(from, to) >= kMaxNodes) refuse_missing_node(from, to);
  Edge edge{static_cast<int>(std::min(from, to)), static_cast<int>(std::max(from, to)), kNone,
            directed_ && from > to};
  const size_t cell = cell_of(edge);
  if (cell >= joined_.size()) joined_.resize(2 * cell + 1);
  if (joined_[cell] && !is_new_parallel(edge, label, attributes)) return;
  if (count_of(edges_) == kMaxEdges) refuse_too_many(kMaxEdges, "edges");
  bundle_count_ += static_cast<int>(!joined_[cell]);
  joined_[cell] = true;
  edges_.push_back(edge);
  describe_edge_at(count_of(edges_) - 1, label, std::move(attributes));
}

void GraphBuilder::describe_edge_at(int number, std::string_view label, Attributes attributes) {
  admit(attributes, is_reserved_for_edges);
  edges_[number].label = edge_names_.intern(label);
  if (!attributes.empty() && count_of(annotations_.edges) <= number) annotations_.edges.resize(number + 1);
  if (number < count_of(annotations_.edges)) annotations_.edges[number] = std::move(attributes);
}

// False if an earlier edge stands for this one.
bool GraphBuilder::is_new_parallel(const Edge& edge, std::string_view label, Attributes& attributes) {
  for (; bundled_ < count_of(edges_); ++bundled_) bundles_[cell_of(edges_[bundled_])].push_back(bundled_);
  for (auto& [name, value] : attributes) normalise(value);
  const std::vector<int>& bundle = bundles_[cell_of(edge)];
  const auto description_of = [&](int earlier) {
    return std::pair<std::string_view, const Attributes&>(edge_names_.name_of(edges_[earlier].label),
                                                          annotations_.of_edge(earlier));
  };
  const std::pair<std::string_view, const Attributes&> description(label, attributes);
  if (parallels_ == Parallels::merged) {
    if (description < description_of(bundle[0])) describe_edge_at(bundle[0], label, std::move(attributes));
    return false;
  }
  if (parallels_ == Parallels::distinct &&
      std::ranges::any_of(bundle, [&](int earlier) { return description_of(earlier) == description; }))
    return false;
  if (count_of(bundle) == kMaxParallelEdges) refuse_too_many(kMaxParallelEdges, "parallel edges between two nodes");
  return true;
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
  const auto place_of = [](const Edge& edge) { return std::pair(sort_key(edge), edge.label); };
  if (!annotations_.edges.empty()) {
    annotations_.edges.resize(edges_.size());
    std::vector<int> order(edges_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int edge) {
      return std::pair<std::pair<int, int>, const Attributes&>(place_of(edges_[edge]), annotations_.edges[edge]);
    });
    poll();
    std::vector<Attributes> sorted;
    sorted.reserve(order.size());
    for (const int edge : order) sorted.push_back(std::move(annotations_.edges[edge]));
    annotations_.edges = std::move(sorted);
  }
  std::ranges::sort(edges_, {}, place_of);
}

Graph GraphBuilder::finish() {
  Graph graph;
  // Merging may have left a label unused.
  if (parallels_ == Parallels::merged) edge_names_.keep_only(edges_);
  const std::vector<int> node_place = node_names_.sort_into(graph.node_names);
  const std::vector<int> edge_place = edge_names_.sort_into(graph.edge_names);
  for (int& label : labels_) label = node_place[label];
  for (Edge& edge : edges_) {
    if (edge.high >= node_count()) refuse_missing_node(edge.source(), edge.target());
    edge.label = edge_place[edge.label];
    graph.has_loops |= edge.is_loop();
  }
  sort_edges();
  graph.has_parallels = count_of(edges_) > bundle_count_;
  graph.labels = std::move(labels_);
  graph.edges = std::move(edges_);
  graph.directed = directed_;
  if (annotation_bytes_ > 0) graph.annotations = annotations_.pack();
  graph.link();
  return graph;
}

Graph rebuilt(const Graph& graph, Annotations annotations) {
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
  // Attributes decide the order of parallel edges.
  if (graph.has_parallels) return rebuilt(graph, std::move(annotations));
  Graph result = graph;
  result.annotations = annotations.pack();
  return result;
}

}  // namespace ged
