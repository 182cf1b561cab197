#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/graph/annotations.hpp"
#include "core/graph/context.hpp"
#include "core/random.hpp"

// Costs name types by these hashes, so they are part of the model format.
namespace ged {
namespace {

using Property = Context::Property;

constexpr int kCodeDigits = 12;
constexpr std::array<std::string_view, 2> kRingWords{"chain", "ring"};
constexpr std::array<std::string_view, 2> kAromaticWords{"aliphatic", "aromatic"};

Type with_value(Type type, uint64_t value) { return (type + value + 1) * kGoldenRatio; }
// One round of mixing, since a search does this for every node of every row.
Type scrambled(Type type) {
  type = (type ^ type >> 31) * 0xbf58476d1ce4e5b9ULL;
  return type ^ type >> 29;
}
Type finished(Type type) { return scrambled(type) >> (64 - 4 * kCodeDigits) | 1; }

// In halves, so that an aromatic bond is whole.
int half_order_of(std::string_view bond) {
  if (bond == "ar") return 3;
  return bond.size() == 1 && bond[0] >= '1' && bond[0] <= '4' ? 2 * (bond[0] - '0') : 0;
}

// The electrons in the outer shell of the elements that take hydrogens; 0 for any other label.
int outer_electrons_of(std::string_view element) {
  constexpr std::pair<std::string_view, int> kElements[] = {{"C", 4}, {"N", 5},  {"O", 6},  {"S", 6},
                                                            {"F", 7}, {"Cl", 7}, {"Br", 7}, {"I", 7},
                                                            {"P", 5}, {"B", 3},  {"Si", 4}, {"Se", 6}};
  const auto* const found = std::ranges::find(kElements, element, &std::pair<std::string_view, int>::first);
  return found == std::end(kElements) ? 0 : found->second;
}

std::optional<uint64_t> value_named(Property property, std::string_view word) {
  if (property == Property::label) return hash_text(word);
  if (property == Property::ring || property == Property::aromatic) {
    const auto& words = property == Property::ring ? kRingWords : kAromaticWords;
    return word == words[0] || word == words[1] ? std::optional<uint64_t>(word == words[1]) : std::nullopt;
  }
  uint64_t count = 0;
  std::from_chars(word.begin(), word.end(), count);
  return std::to_string(count) == word ? std::optional(count) : std::nullopt;
}

}  // namespace

Type Context::type_named(std::string_view name) const {
  const auto refuse = [&] {
    return Error(ErrorKind::bad_argument, quote(name) + " is no type of context " + quote(name_),
                 "graph_node_types and graph_edge_types list the types of a graph.");
  };
  if (is_coded()) {
    Type code = 0;
    const bool is_code =
        name.size() == kCodeDigits && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
    std::from_chars(name.begin(), name.end(), code, 16);
    if (!is_code || code == 0) throw refuse();
    return code;
  }
  // From the right, since the label, which comes first, may have spaces.
  const std::vector<Property>& properties = elements_ == Of::edges ? of_edge_ : of_node_;
  std::vector<uint64_t> values(properties.size());
  std::string_view rest = name;
  for (size_t i = properties.size(); i-- > 0;) {
    const size_t space = i == 0 ? std::string_view::npos : rest.rfind(' ');
    const std::optional<uint64_t> value = value_named(properties[i], rest.substr(space + 1));
    if (!value || (i > 0 && space == std::string_view::npos)) throw refuse();
    values[i] = *value;
    rest = rest.substr(0, space);
  }
  Type type = 0;
  for (const uint64_t value : values) type = with_value(type, value);
  return finished(type);
}

void Typer::start(const Graph& graph) {
  graph_ = &graph;
  is_found_ = {};
  for (const auto& [names, keys] : {std::pair(&graph.node_names, &label_keys_), {&graph.edge_names, &edge_keys_}}) {
    keys->resize(names->size());
    for (int label = 0; label < names->size(); ++label) {
      poll();
      (*keys)[label] = hash_text((*names)[label]);
    }
  }
}

// Each node's parent is its first neighbour with a lower number. In the order of a SMILES that spans each
// component.
void Typer::take_forest_by_number() {
  parent_.assign(graph_->node_count(), kNone);
  for (auto edge = graph_->edges.rbegin(); edge != graph_->edges.rend(); ++edge) {
    if (!edge->is_loop()) parent_[edge->high] = edge->low;
  }
  order_.resize(parent_.size());
  std::iota(order_.begin(), order_.end(), 0);
}

void Typer::take_forest_breadth_first() {
  std::vector<bool> is_reached(parent_.size());
  parent_.assign(parent_.size(), kNone);
  order_.clear();
  for (int root = 0, next = 0; root < graph_->node_count(); ++root) {
    if (is_reached[root]) continue;
    is_reached[root] = true;
    for (order_.push_back(root); next < count_of(order_); ++next) {
      for (const Arc& arc : graph_->arcs_of(order_[next])) {
        if (is_reached[arc.to]) continue;
        is_reached[arc.to] = true;
        parent_[arc.to] = order_[next];
        order_.push_back(arc.to);
      }
    }
  }
}

// Each edge gets a random key. Those of the edges outside the forest that leave a subtree add up, by exclusive or,
// to what crosses the edge above it; and only a bridge has nothing crossing it (Pritchard and Thurimella). False if
// something leaves a whole tree, so that the forest does not span the graph.
bool Typer::sample_circulation() {
  circulation_.assign(parent_.size(), 0);
  const Edge* previous = nullptr;
  for (uint64_t count = 0; const Edge& edge : graph_->edges) {
    const uint64_t key = mix(++count);
    const bool is_opposite_arc = previous != nullptr && previous->low == edge.low && previous->high == edge.high;
    const bool descends = parent_[edge.high] == edge.low;
    const bool ascends = parent_[edge.low] == edge.high;
    const bool is_in_forest = (descends | ascends) & !is_opposite_arc;
    circulation_[edge.low] ^= is_in_forest ? 0 : key;
    circulation_[edge.high] ^= is_in_forest ? 0 : key;
    previous = &edge;
  }
  uint64_t leaving = 0;
  for (auto node = order_.rbegin(); node != order_.rend(); ++node) {
    if (parent_[*node] == kNone) {
      leaving |= circulation_[*node];
    } else {
      circulation_[parent_[*node]] ^= circulation_[*node];
    }
  }
  return leaving == 0;
}

bool Typer::is_in_ring(const Edge& edge) const {
  const auto is_bridge_above = [&](int node, int other) -> int {
    const bool is_bridge = circulation_[node] == 0;
    return (parent_[node] == other) & is_bridge;
  };
  return (is_bridge_above(edge.low, edge.high) | is_bridge_above(edge.high, edge.low)) == 0;
}

void Typer::find_rings() {
  take_forest_by_number();
  if (!sample_circulation()) {
    take_forest_breadth_first();
    sample_circulation();
  }
  std::vector<uint64_t>& in_ring = values_[static_cast<int>(Property::ring)];
  for (const Edge& edge : graph_->edges) {
    const auto is_ring_edge = static_cast<uint64_t>(is_in_ring(edge));
    in_ring[edge.low] |= is_ring_edge;
    in_ring[edge.high] |= is_ring_edge;
  }
}

// What the usual valence leaves, given the charge; unless the graph says otherwise.
void Typer::count_hydrogens() {
  const Graph& graph = *graph_;
  std::vector<uint64_t>& hydrogens = values_[static_cast<int>(Property::hydrogens)];
  valences_.resize(graph.node_names.size());
  for (int label = 0; label < graph.node_names.size(); ++label)
    valences_[label] = outer_electrons_of(graph.node_names[label]);
  half_orders_.assign(graph.node_count() + graph.edge_names.size(), 0);
  int* const of_label = half_orders_.data() + graph.node_count();
  for (int label = 0; label < graph.edge_names.size(); ++label)
    of_label[label] = half_order_of(graph.edge_names[label]);
  for (const Edge& edge : graph.edges) {
    half_orders_[edge.low] += of_label[edge.label];
    half_orders_[edge.high] += of_label[edge.label];
  }
  const auto count = [&](int node, int charge) {
    const int electrons = valences_[graph.labels[node]] == 0 ? 0 : valences_[graph.labels[node]] - charge;
    hydrogens[node] = std::max(0, 2 * std::min(electrons, 8 - electrons) - half_orders_[node]) / 2;
  };
  for (int node = 0; node < graph.node_count(); ++node) count(node, 0);

  // Attributes come in the order of their names, so a count that is given has the last word.
  std::string_view in = graph.annotations;
  std::string_view name;
  take_attributes(
      in, graph.node_count(), [&](std::string_view next) { name = next; },
      [&](int node, std::string_view stored) {
        if (name != "charge" && name != "hydrogens") return;
        const auto number = static_cast<int>(std::clamp(number_in(stored).value_or(0), -99.0, 99.0));
        if (name == "charge") return count(node, number);
        hydrogens[node] = std::max(0, number);
      });
}

std::span<const uint64_t> Typer::values_of(Property property) {
  const Graph& graph = *graph_;
  std::vector<uint64_t>& values = values_[static_cast<int>(property)];
  if (std::exchange(is_found_[static_cast<int>(property)], true)) return values;
  poll();
  values.assign(graph.node_count(), 0);
  switch (property) {
    case Property::label:
      for (int node = 0; node < graph.node_count(); ++node) values[node] = label_keys_[graph.labels[node]];
      break;
    case Property::degree:
      for (int node = 0; node < graph.node_count(); ++node) values[node] = graph.degree(node);
      break;
    case Property::aromatic:
      for (const int aromatic = graph.edge_names.find("ar"); const Edge& edge : graph.edges) {
        values[edge.low] |= static_cast<uint64_t>(edge.label == aromatic);
        values[edge.high] |= static_cast<uint64_t>(edge.label == aromatic);
      }
      break;
    case Property::ring:
      find_rings();
      break;
    case Property::hydrogens:
      count_hydrogens();
  }
  return values;
}

uint64_t Typer::value_of(const Edge& edge, Property property) {
  if (property == Property::label) return edge_keys_[edge.label];
  values_of(Property::ring);
  return static_cast<uint64_t>(is_in_ring(edge));
}

void Typer::type_nodes(const Context& context) {
  const size_t nodes = graph_->labels.size();
  node_types_.assign(nodes, 0);
  for (const Property property : context.of_node_) {
    const std::span<const uint64_t> values = values_of(property);
    for (size_t node = 0; node < nodes; ++node) node_types_[node] = with_value(node_types_[node], values[node]);
  }
  for (int sphere = 0; sphere < context.spheres_; ++sphere) {
    poll();
    for (Type& type : node_types_) type = scrambled(type);
    sums_ = node_types_;
    for (const Edge& edge : graph_->edges) {
      sums_[edge.low] += node_types_[edge.high] * (edge_keys_[edge.label] << 2 | 3);
      sums_[edge.high] += node_types_[edge.low] * (edge_keys_[edge.label] << 2 | 3);
    }
    node_types_.swap(sums_);
  }
  for (Type& type : node_types_) type = finished(type);
}

void Typer::type_edges(const Context& context) {
  if (context.has_ends_) type_nodes(context);
  edge_types_.clear();
  for (const Edge& edge : graph_->edges) {
    Type type = 0;
    for (const Property property : context.of_edge_) type = with_value(type, value_of(edge, property));
    if (context.has_ends_) type = with_value(type, mix(node_types_[edge.low]) + mix(node_types_[edge.high]));
    edge_types_.push_back(finished(type));
  }
}

std::span<const Type> Typer::types_in(const Context& context) {
  const bool of_edges = context.elements_ == Context::Of::edges;
  of_edges ? type_edges(context) : type_nodes(context);
  return of_edges ? edge_types_ : node_types_;
}

std::string Typer::name_of(const Context& context, int element) {
  const bool of_edges = context.elements_ == Context::Of::edges;
  std::string name;
  if (context.is_coded()) {
    const Type code = (of_edges ? edge_types_ : node_types_)[element];
    for (int digit = kCodeDigits; digit-- > 0;) name += "0123456789abcdef"[code >> 4 * digit & 15];
    return name;
  }
  for (const Property property : of_edges ? context.of_edge_ : context.of_node_) {
    const uint64_t value = of_edges ? value_of(graph_->edges[element], property) : values_of(property)[element];
    if (property == Property::label) {
      name += of_edges ? graph_->edge_names[graph_->edges[element].label] : graph_->name_of(element);
    } else if (property == Property::ring || property == Property::aromatic) {
      name += (property == Property::ring ? kRingWords : kAromaticWords)[value];
    } else {
      name += std::to_string(value);
    }
    name += ' ';
  }
  name.pop_back();
  return name;
}

}  // namespace ged
