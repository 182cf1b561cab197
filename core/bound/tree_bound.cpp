#include "core/bound/tree_bound.hpp"

#include <utility>

#include "core/graph/stored_graph.hpp"
#include "core/simd/kernels.hpp"

namespace ged {
namespace {

constexpr size_t kMostOfferBytes = 16 << 20;
constexpr int kMostQueryLabels = 512;
// Each root beyond those of the components costs the forest an edge.
constexpr int kMostRoots = 3;

void copy_without_loops(const Graph& graph, Graph& copy) {
  copy.node_names = graph.node_names;
  copy.edge_names = graph.edge_names;
  copy.labels = graph.labels;
  copy.edges = graph.edges;
  std::erase_if(copy.edges, [](const Edge& edge) { return edge.is_loop(); });
  copy.link();
}

// Reads a graph as StoredGraph::Elements reads its bytes.
struct GraphElements {
  const int* label;
  const Edge* edge;

  explicit GraphElements(const Graph& graph) : label(graph.labels.data()), edge(graph.edges.data()) {}
  int take_node() { return *label++; }
  template <bool Directed>
  const Edge& take_edge() {
    return *edge++;
  }
};

template <class Item>
void grow_to(std::vector<Item>& items, size_t size) {
  if (items.size() < size) items.resize(size);
}

}  // namespace

void TreeBound::aim(const Graph& query, const CostModel& costs, bool reversed) {
  query_ = &query;
  costs_ = &costs;
  reversed_ = reversed;
  state_ = State::unprepared;
}

TreeBound::State TreeBound::prepare() {
  if (query_->node_count() == 0 || query_->max_degree > Forest::kMostDegree ||
      query_->node_names.size() + query_->edge_names.size() > kMostQueryLabels)
    return State::unusable;
  if (query_->has_loops) copy_without_loops(*query_, copy_);
  const Graph& query = query_->has_loops ? copy_ : *query_;
  layout_.build(query);
  if (layout_.slots > Forest::kMostDegree) return State::unusable;

  node_counts_.assign(query.node_names.size() + 1, 0);
  edge_counts_.assign(query.edge_names.size() + 1, 0);
  for (const int label : query.labels) ++node_counts_[label];
  for (const Edge& edge : query.edges) ++edge_counts_[edge.label];
  scale_ = LaneScale(costs_->small_cost());
  nodes_.bind(query_->node_names, layout_.node_labels, costs_->node_classes(), node_counts_, scale_, reversed_);
  edges_.bind(query_->edge_names, layout_.edge_labels, costs_->edge_classes(), edge_counts_, scale_, reversed_);
  return State::ready;
}

// A node's parent is its lowest neighbour, if that is lower. That spans a graph that is numbered along a walk, as a
// SMILES is. Nothing if a node has too many edges, or a number is out of range.
template <class Elements>
std::optional<TreeBound::Planting> TreeBound::plant(GraphSize size, Elements elements) {
  std::ranges::fill(node_counts_, 0);
  std::ranges::fill(edge_counts_, 0);
  const size_t cells = layout_.partner.size();
  Forest::Row* const rows = rows_.data();
  int64_t insertion = 0;
  int* counts = node_counts_.data();
  const LabelGains::Gains* of_label = of_node_label_.data();
  const int node_labels = node_labels_;
  for (Forest::Row& row : std::span(rows, size.nodes)) {
    const int label = elements.take_node();
    if (label >= node_labels) return std::nullopt;
    const LabelGains::Gains& gains = of_label[label];
    insertion += gains.insertion;
    ++counts[gains.counterpart];
    row.node_gain = gains.cells;
    row.edge_gain = nullptr;
    row.offer_count = 0;
  }
  int joined = 0;
  int loops = 0;
  counts = edge_counts_.data();
  of_label = of_edge_label_.data();
  const LabelGains::Cell* const offers = offers_.data();
  const int edge_labels = edge_labels_;
  for (int left = size.edges; left > 0; --left) {
    const Edge& edge = elements.template take_edge<false>();
    if (edge.label >= edge_labels || edge.high >= size.nodes) return std::nullopt;
    if (edge.low >= edge.high) {
      ++loops;
      continue;
    }
    const LabelGains::Gains& gains = of_label[edge.label];
    insertion += gains.insertion;
    ++counts[gains.counterpart];
    Forest::Row& low = rows[edge.low];
    Forest::Row& high = rows[edge.high];
    const int at_low = low.offer_count;
    const int at_high = high.offer_count;
    if (std::max(at_low, at_high) >= Forest::kMostDegree) return std::nullopt;
    // Indexing by this spares a branch that no processor could predict.
    const int joins = static_cast<int>(high.edge_gain == nullptr);
    const LabelGains::Cell* const halved = gains.cells + cells;
    low.offers[at_low] = std::array{halved, offers + edge.high * cells}[joins];
    low.offer_count = at_low + 1;
    high.edge_gain = std::array{high.edge_gain, gains.cells}[joins];
    high.offers[at_high] = halved;
    high.offer_count = at_high + 1 - joins;
    joined += joins;
  }
  return Planting{insertion, size.nodes, size.nodes - joined, size.edges - loops};
}

const Graph& TreeBound::in_breadth_first_order(const Graph& candidate) {
  copy_without_loops(candidate, copy_);
  order_.clear();
  is_seen_.assign(candidate.node_count(), 0);
  const auto reach = [&](int node) {
    if (std::exchange(is_seen_[node], 1) == 0) order_.push_back(node);
  };
  for (int root = 0, next = 0; root < candidate.node_count(); ++root) {
    for (reach(root); next < count_of(order_); ++next) {
      for (const Arc& arc : copy_.arcs_of(order_[next])) reach(arc.to);
    }
  }
  renumber(copy_, order_, renumbered_);
  return renumbered_;
}

bool TreeBound::make_room(GraphSize size) {
  if (state_ == State::unprepared) state_ = prepare();
  const size_t cells = (size.nodes + 2) * layout_.partner.size();
  if (state_ == State::unusable || cells * sizeof(LabelGains::Cell) > kMostOfferBytes ||
      2 * size.edges > Forest::kMostDegree * size.nodes)
    return false;
  grow_to(offers_, cells);
  grow_to(rows_, size.nodes);
  grow_to(of_node_label_, size.nodes);
  grow_to(of_edge_label_, size.edges);
  return true;
}

Cost TreeBound::map(const Planting& forest) {
  const int64_t prices = nodes_.set_prices(node_counts_.data(), forest.nodes, 1) + edges_.set_prices(edge_counts_.data(), forest.edges, 2);
  const auto table_of = [](const LabelGains& labels) { return Forest::LabelPrices{labels.prices().data(), count_of(labels.prices())}; };
  const int64_t most_gain = prices + kernels<int16_t>().map_forest({rows_.data(), forest.nodes, layout_.slots, layout_.blocks,
                                                                    &layout_, table_of(nodes_), table_of(edges_), offers_.data()});
  return scale_.to_cost(std::max<int64_t>(0, nodes_.deletion() + edges_.deletion() + forest.insertion - most_gain));
}

std::optional<Cost> TreeBound::lower_bound(const Graph& candidate) {
  if (!make_room({candidate.node_count(), candidate.edge_count()})) return std::nullopt;
  node_labels_ = candidate.node_names.size();
  edge_labels_ = candidate.edge_names.size();
  grow_to(of_node_label_, node_labels_);
  grow_to(of_edge_label_, edge_labels_);
  for (int label = 0; label < node_labels_; ++label) of_node_label_[label] = nodes_.of(candidate.node_names[label]);
  for (int label = 0; label < edge_labels_; ++label) of_edge_label_[label] = edges_.of(candidate.edge_names[label]);
  const auto plant_graph = [&](const Graph& graph) { return plant({graph.node_count(), graph.edge_count()}, GraphElements(graph)); };
  std::optional<Planting> forest = plant_graph(candidate);
  if (forest && forest->roots > kMostRoots) forest = plant_graph(in_breadth_first_order(candidate));
  return forest ? std::optional(map(*forest)) : std::nullopt;
}

std::optional<Cost> TreeBound::lower_bound(std::string_view candidate) {
  StoredGraph stored(candidate);
  const GraphSize size = stored.size();
  if (stored.is_directed() || !make_room(size)) return std::nullopt;
  node_labels_ = stored.take_labels(size.nodes, [&](int label, std::string_view name) { of_node_label_[label] = nodes_.of(name); });
  edge_labels_ = stored.take_labels(size.edges, [&](int label, std::string_view name) { of_edge_label_[label] = edges_.of(name); });
  const std::optional<Planting> forest = plant(size, stored.take_elements(node_labels_, edge_labels_));
  return forest && forest->roots <= kMostRoots ? std::optional(map(*forest)) : std::nullopt;
}

}  // namespace ged
