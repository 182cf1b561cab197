#include "core/graph/folding.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/graph/annotations.hpp"
#include "core/graph/comparable_stereo.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

// Bytes that are in no UTF-8 text. In a label's name, they come before its other parts and before the attributes.
constexpr char kParallelMark = '\xfb';
constexpr char kDirectedMark = '\xfc';
constexpr char kUndirectedMark = '\xfd';
constexpr char kAbsentMark = '\xfe';
constexpr char kAttributesMark = '\xff';

int place_of(std::string_view name, const std::vector<std::string>& names) {
  const auto found = std::lower_bound(names.begin(), names.end(), name);
  return found != names.end() && *found == name ? static_cast<int>(found - names.begin()) : kNone;
}

void take_wanted(std::string_view& in, const std::vector<std::string>& wanted, Elements& elements) {
  elements.attributes.clear();
  elements.values.clear();
  elements.components.clear();
  elements.first_attribute.assign(elements.labels.size() + 2, 0);
  int name = kNone;
  const auto start = [&](std::string_view next) { name = place_of(next, wanted); };
  // Two passes of a counting sort; counts go two places up, as in Graph::link.
  std::string_view again = in;
  take_attributes(in, count_of(elements.labels), start, [&](int element, std::string_view /*stored*/) {
    elements.first_attribute[element + 2] += static_cast<int>(name != kNone);
  });
  std::partial_sum(elements.first_attribute.begin(), elements.first_attribute.end(),
                   elements.first_attribute.begin());
  elements.attributes.resize(elements.first_attribute.back());
  if (elements.attributes.empty()) return;
  take_attributes(again, count_of(elements.labels), start, [&](int element, std::string_view stored) {
    if (name == kNone) return;
    const auto first_component = static_cast<uint32_t>(elements.components.size());
    const uint32_t dimension = append_vector_in(stored, elements.components);
    elements.attributes[elements.first_attribute[element + 1]++] = {name,
                                                                    number_in(stored),
                                                                    static_cast<uint32_t>(elements.values.size()),
                                                                    static_cast<uint32_t>(stored.size()),
                                                                    first_component,
                                                                    dimension};
    elements.values += stored;
  });
}

void take_types(Typer& typer, const std::vector<Context>& contexts, Elements& elements) {
  elements.contexts = contexts.size();
  elements.types.resize(elements.labels.size() * contexts.size());
  for (size_t number = 0; number < contexts.size(); ++number) {
    for (size_t element = 0; const Type type : typer.types_in(contexts[number]))
      elements.types[element++ * contexts.size() + number] = type;
  }
}

// Names the combinations of parts that a graph has, and numbers the distinct ones in the order of their names.
class FoldedLabels {
 public:
  void start(const Elements& first, const Elements& second, bool directed) {
    elements_ = {&first, &second};
    directed_ = directed;
    entries_.clear();
    names_.clear();
    added_.clear();
    const bool is_bare = first.attributes.empty() && first.contexts == 0 && first.bundle_sizes.empty();
    entry_of_lone_part_.assign(is_bare ? 2 * first.label_names.size() : 0, kNone);
  }

  // Most combinations are one part with nothing but a label, and those are named only once.
  void add(Folding::Parts parts) {
    poll();
    added_.push_back(count_of(entries_));
    if (!entry_of_lone_part_.empty() && (parts[0] == kNone || parts[1] == kNone)) {
      const int part = static_cast<int>(parts[0] == kNone);
      int& known = entry_of_lone_part_[2 * elements_[part]->labels[parts[part]] + part];
      if (known == kNone) known = added_.back();
      added_.back() = known;
    }
    if (added_.back() == count_of(entries_)) add_entry(parts);
  }

  // Returns the label of each combination, in the order in which they were added.
  const std::vector<int>& finish(Dictionary& dictionary, std::vector<Folding::Parts>& parts) {
    const auto name_of = [&](const Entry& entry) {
      poll();
      return std::string_view(names_.data() + entry.start, entry.size);
    };
    std::ranges::sort(entries_, {}, name_of);
    dictionary.clear();
    parts.clear();
    labels_.resize(entries_.size());
    for (const Entry& entry : entries_) {
      if (parts.empty() || name_of(entry) != dictionary[dictionary.size() - 1]) {
        dictionary.append(name_of(entry));
        parts.push_back(entry.parts);
      }
      labels_[entry.number] = dictionary.size() - 1;
    }
    for (int& number : added_) number = labels_[number];
    return added_;
  }

  bool is_large() const {
    return names_.capacity() + entries_.capacity() * sizeof(Entry) + added_.capacity() * sizeof(int) > (1 << 16);
  }

 private:
  struct Entry {
    size_t start;
    size_t size;
    Folding::Parts parts;
    int number;
  };

  void add_entry(Folding::Parts parts) {
    const size_t start = names_.size();
    append_label(parts, 0);
    const bool is_arc = directed_ && elements_[0] == elements_[1];
    if (parts[1] != kNone || is_arc) {
      names_ += directed_ ? kDirectedMark : kUndirectedMark;
      append_label(parts, 1);
    }
    for (int part = 0; part < 2; ++part) {
      const int size = elements_[part]->bundle_size(parts[part]);
      if (size == 1) append_attributes(names_, part, parts[part]);
      if (size > 1) append_bundle(part, parts[part]);
    }
    for (int part = 0; part < 2; ++part) {
      if (elements_[part]->bundle_size(parts[part]) == 1) append_types(names_, part, parts[part]);
    }
    entries_.push_back({start, names_.size() - start, parts, count_of(entries_)});
  }

  void append_label(Folding::Parts parts, int part) {
    const Elements& elements = *elements_[part];
    if (parts[part] == kNone) names_ += kAbsentMark;
    for (int i = 0; i < elements.bundle_size(parts[part]); ++i)
      names_.append(i > 0 ? 1 : 0, kParallelMark).append(elements.label_names[elements.labels[parts[part] + i]]);
  }

  void append_attributes(std::string& name, int part, int element) const {
    for (const auto& attribute : elements_[part]->attributes_of(element)) {
      name += kAttributesMark;
      put_count(name, 2 * attribute.name + part);
      name += elements_[part]->value_of(attribute);
    }
  }

  void append_types(std::string& name, int part, int element) const {
    if (elements_[part]->contexts == 0) return;
    Type all = 0;
    for (const Type type : elements_[part]->types_of(element)) all = mix(all + type);
    name.append(1, kAttributesMark).append(reinterpret_cast<const char*>(&all), sizeof all);
  }

  // Sorted, since attributes that do not matter may have put edges of one label in another order.
  void append_bundle(int part, int first) {
    std::vector<std::pair<int, std::string>> edges;
    for (int edge = first; edge < first + elements_[part]->bundle_size(first); ++edge) {
      std::string& details = edges.emplace_back(elements_[part]->labels[edge], "").second;
      append_attributes(details, part, edge);
      append_types(details, part, edge);
    }
    if (std::ranges::all_of(edges, [](const auto& edge) { return edge.second.empty(); })) return;
    std::ranges::sort(edges);
    names_.append(1, kAttributesMark).append(1, kParallelMark).append(1, static_cast<char>(part));
    for (const auto& [label, details] : edges) put_text(names_, details);
  }

  std::array<const Elements*, 2> elements_{};
  bool directed_ = false;
  std::vector<Entry> entries_;
  std::string names_;
  std::vector<int> labels_;  // by entry
  std::vector<int> added_;   // the entry of each combination
  std::vector<int> entry_of_lone_part_;
};

void fold_nodes(const Graph& graph, Folding& folding, FoldedLabels& labels, Graph& folded) {
  std::vector<int>& loops = folded.labels;
  loops.assign(graph.node_count(), kNone);
  for (int edge = 0; graph.has_loops && edge < graph.edge_count(); edge += folding.edges.bundle_size(edge)) {
    if (graph.edges[edge].is_loop()) loops[graph.edges[edge].low] = edge;
  }
  labels.start(folding.nodes, folding.edges, graph.directed);
  for (int node = 0; node < graph.node_count(); ++node) labels.add({node, loops[node]});
  folded.labels = labels.finish(folded.node_names, folding.node_parts);
}

void fold_edges(const Graph& graph, Folding& folding, FoldedLabels& labels, Graph& folded) {
  labels.start(folding.edges, folding.edges, graph.directed);
  folded.edges.clear();
  for (int number = 0; number < graph.edge_count(); number += folding.edges.bundle_size(number)) {
    const Edge& edge = graph.edges[number];
    if (edge.is_loop()) continue;
    Folding::Parts from_low{kNone, kNone};
    from_low[static_cast<int>(edge.descends)] = number;
    const int next = number + folding.edges.bundle_size(number);
    if (next < graph.edge_count() && graph.edges[next].low == edge.low && graph.edges[next].high == edge.high)
      from_low[1] = number = next;
    folded.edges.push_back({edge.low, edge.high, kNone});
    labels.add(from_low);
    if (graph.directed) labels.add({from_low[1], from_low[0]});
  }
  auto label = labels.finish(folded.edge_names, folding.edge_parts).begin();
  folded.mirrors.resize(graph.directed ? folded.edge_names.size() : 0);
  for (Edge& edge : folded.edges) {
    edge.label = *label++;
    if (!graph.directed) continue;
    folded.mirrors[edge.label] = *label;
    folded.mirrors[*label++] = edge.label;
  }
}

}  // namespace

double distance_between(std::span<const double> a, std::span<const double> b) {
  if (a.size() < b.size()) std::swap(a, b);
  double squares = 0;
  for (size_t i = 0; i < b.size(); ++i) squares += (a[i] - b[i]) * (a[i] - b[i]);
  for (const double component : a.subspan(b.size())) squares += component * component;
  return std::sqrt(squares);
}

AttributeNames all_attributes_of(const Graph& graph) {
  AttributeNames names;
  std::string_view in = graph.annotations;
  for (const auto& part : {std::pair(&names.nodes, graph.node_count()), {&names.edges, graph.edge_count()}}) {
    take_attributes(
        in, part.second, [&](std::string_view name) { part.first->emplace_back(name); },
        [](int, std::string_view) {});
  }
  return names;
}

void Folding::take_elements(const Graph& graph, const AttributeNames& attributes) {
  directed = graph.directed;
  nodes.label_names = graph.node_names;
  nodes.labels = graph.labels;
  edges.label_names = graph.edge_names;
  edges.labels.resize(graph.edges.size());
  std::ranges::transform(graph.edges, edges.labels.begin(), &Edge::label);
  edges.bundle_sizes.assign(graph.has_parallels ? graph.edges.size() : 0, 1);
  for (int edge = count_of(edges.bundle_sizes) - 2; edge >= 0; --edge) {
    if (graph.edges[edge].is_parallel_to(graph.edges[edge + 1]))
      edges.bundle_sizes[edge] += edges.bundle_sizes[edge + 1];
  }
  std::string_view in = attributes.has_attributes() ? graph.annotations : std::string_view();
  take_wanted(in, attributes.nodes, nodes);
  if (attributes.edges.empty()) in = {};
  take_wanted(in, attributes.edges, edges);
  if (attributes.compares_stereo) make_stereo_comparable(graph, attributes, nodes, edges);
  thread_local Typer typer;
  if (attributes.has_contexts()) typer.start(graph);
  take_types(typer, attributes.node_contexts, nodes);
  take_types(typer, attributes.edge_contexts, edges);
}

const Folding& folding_of(const Graph& graph, Folding& spare) {
  if (graph.folding) return *graph.folding;
  spare.take_elements(graph, kNoAttributeNames);
  const auto find_examples = [](const Elements& elements, std::vector<Folding::Parts>& parts) {
    parts.assign(elements.label_names.size(), {0, kNone});
    for (int element = 0; element < count_of(elements.labels); ++element)
      parts[elements.labels[element]][0] = element;
  };
  find_examples(spare.nodes, spare.node_parts);
  find_examples(spare.edges, spare.edge_parts);
  return spare;
}

bool needs_folding(const Graph& graph, const AttributeNames& attributes) {
  bool needs = !graph.is_simple() || attributes.has_contexts();
  if (needs || attributes.empty()) return needs;
  std::string_view in = graph.annotations;
  for (const auto& part :
       {std::pair(&attributes.nodes, graph.node_count()), {&attributes.edges, graph.edge_count()}}) {
    take_attributes(
        in, part.second, [&](std::string_view name) { needs |= place_of(name, *part.first) != kNone; },
        [](int, std::string_view) {});
    if (needs) break;
  }
  return needs;
}

void fold(const Graph& graph, const AttributeNames& attributes, Graph& folded) {
  // Allocating would take as long as folding a small graph does.
  thread_local FoldedLabels kept;
  FoldedLabels labels = std::move(kept);
  if (folded.folding.use_count() != 1) folded.folding = std::make_shared<Folding>();
  folded.folding->take_elements(graph, attributes);
  fold_nodes(graph, *folded.folding, labels, folded);
  fold_edges(graph, *folded.folding, labels, folded);
  folded.link();
  if (!labels.is_large()) kept = std::move(labels);
}

std::string_view without_attributes(std::string_view name) { return name.substr(0, name.find(kAttributesMark)); }

std::string_view first_label_in(std::string_view name) {
  if (name.starts_with(kAbsentMark)) name.remove_prefix(2);
  return name.substr(
      0, name.find_first_of(std::string{kParallelMark, kDirectedMark, kUndirectedMark, kAttributesMark}));
}

}  // namespace ged
