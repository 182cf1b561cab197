#include "core/tests/support.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "core/graph/builder.hpp"

namespace ged::test {
namespace {

struct Draft {
  std::vector<std::string> nodes;
  std::map<std::pair<int, int>, std::string> edges;

  Graph finish() const {
    GraphBuilder builder;
    for (const std::string& label : nodes) builder.add_node(label);
    for (const auto& [ends, label] : edges) builder.add_edge(ends.first, ends.second, label);
    return builder.finish();
  }
};

Draft draft_of(const Graph& graph) {
  Draft draft;
  for (int node = 0; node < graph.node_count(); ++node) draft.nodes.emplace_back(graph.name_of(node));
  for (const Edge& edge : graph.edges) draft.edges[{edge.low, edge.high}] = graph.edge_names[edge.label];
  return draft;
}

std::string any_label(Random& random, int labels) { return std::to_string(1 + random.below(labels)); }

std::pair<int, int> any_ends(Random& random, int nodes) {
  const int from = random.below(nodes);
  const int to = (from + 1 + random.below(nodes - 1)) % nodes;
  return {std::min(from, to), std::max(from, to)};
}

EditCosts<double> random_edit_costs(Random& random, bool symmetric, bool per_label,
                                    const std::function<double()>& draw) {
  EditCosts<double> costs{draw(), draw(), draw(), {}};
  if (symmetric) costs.ins = costs.del;
  for (int i = 0; per_label && i < 3; ++i) {
    const std::string label = any_label(random, 3);
    const std::string other = any_label(random, 3);
    if (random.below(2) == 0) {
      auto& entry = costs.labels[label];
      entry.del = draw();
      entry.ins = symmetric ? *entry.del : draw();
    }
    if (label != other) costs.labels[label].sub[other] = costs.labels[other].sub[label] = draw();
  }
  return costs;
}

std::optional<std::string_view> edge_name(const Graph& graph, int from, int to) {
  if (from == kNone) return std::nullopt;
  for (const Arc& arc : graph.arcs_of(from)) {
    if (arc.to == to) return graph.edge_names[arc.label];
  }
  return std::nullopt;
}

}  // namespace

Graph random_graph(Random& random, Shape shape) {
  Draft draft;
  for (int node = 0; node < shape.nodes; ++node) draft.nodes.push_back(any_label(random, shape.node_labels));
  while (count_of(draft.edges) < shape.edges)
    draft.edges[any_ends(random, shape.nodes)] = any_label(random, shape.edge_labels);
  return draft.finish();
}

Graph small_graph(Random& random, int most_nodes) {
  const int nodes = std::max(random.below(most_nodes + 1), random.below(most_nodes + 1));
  return random_graph(random,
                      {nodes, random.below(nodes * (nodes - 1) / 2 + 1), 1 + random.below(3), 1 + random.below(3)});
}

Graph molecule(Random& random, int atoms) {
  Draft draft;
  std::vector<int> degrees(atoms);
  const auto bond = [&](int from, int to) {
    if (from < 0 || degrees[from] == 4) return false;
    draft.edges[{from, to}] = std::string(1, random.below(3) == 0 ? '2' : '1');
    ++degrees[from];
    ++degrees[to];
    return true;
  };
  for (int atom = 0; atom < atoms; ++atom) {
    draft.nodes.push_back(random.below(3) == 0 ? any_label(random, 4) : "1");
    if (random.below(3) != 0 || !bond(atom - 2 - random.below(3), atom)) bond(atom - 1, atom);
    if (random.below(9) == 0) bond(atom - 5, atom);
  }
  return draft.finish();
}

Graph shuffled(Random& random, const Graph& graph) {
  std::vector<int> place(graph.node_count());
  std::iota(place.begin(), place.end(), 0);
  for (int i = 1; i < count_of(place); ++i) std::swap(place[i], place[random.below(i + 1)]);
  const Draft before = draft_of(graph);
  Draft after{before.nodes, {}};
  for (int node = 0; node < count_of(place); ++node) after.nodes[place[node]] = before.nodes[node];
  for (const auto& [ends, label] : before.edges)
    after.edges[std::minmax(place[ends.first], place[ends.second])] = label;
  return after.finish();
}

Graph edited(Random& random, const Graph& graph, int edits) {
  Draft draft = draft_of(graph);
  for (int i = 0; i < edits; ++i) {
    const int kind = random.below(4);
    if (kind == 0) {
      draft.nodes[random.below(count_of(draft.nodes))] = any_label(random, 4);
    } else if (kind == 1 && count_of(draft.nodes) < kMaxNodes) {
      draft.nodes.push_back(any_label(random, 4));
    } else if (kind == 2 && !draft.edges.empty()) {
      draft.edges.erase(std::next(draft.edges.begin(), random.below(count_of(draft.edges))));
    } else {
      draft.edges[any_ends(random, count_of(draft.nodes))] = any_label(random, 2);
    }
  }
  return shuffled(random, draft.finish());
}

Costs random_costs(Random& random, bool symmetric) {
  const int style = random.below(5);
  if (style == 0) return {};
  const auto draw = [&] {
    if (random.below(10) == 0) return 0.0;
    if (style == 1) return 1.0 + random.below(4);
    if (style == 2) return 0.1 * (1 + random.below(40));
    if (style == 3) return (100'000 + random.below(3'000'000)) / 1e6;
    return random.below(4) == 0 ? 10'000.0 : 0.001 * (1 + random.below(2000));
  };
  const bool per_label = random.below(2) == 0;
  return {random_edit_costs(random, symmetric, per_label, draw),
          random_edit_costs(random, symmetric, per_label, draw)};
}

double edit_cost(const EditCosts<double>& costs, std::optional<std::string_view> from,
                 std::optional<std::string_view> to) {
  if (from == to) return 0;
  const auto entry = costs.labels.find(from ? *from : *to);
  const bool is_listed = entry != costs.labels.end();
  if (!to) return is_listed ? entry->second.del.value_or(costs.del) : costs.del;
  if (!from) return is_listed ? entry->second.ins.value_or(costs.ins) : costs.ins;
  return is_listed && entry->second.sub.contains(*to) ? entry->second.sub.find(*to)->second : costs.sub;
}

double mapping_cost(const Graph& a, const Graph& b, const Costs& costs, const Mapping& mapping) {
  double total = 0;
  std::vector<int> source(b.node_count(), kNone);
  for (int u = 0; u < a.node_count(); ++u) {
    const int v = mapping.at(u);
    if (v != kNone && std::exchange(source.at(v), u) != kNone) return INFINITY;
    total += edit_cost(costs.nodes, a.name_of(u), v == kNone ? std::nullopt : std::optional(b.name_of(v)));
  }
  for (int v = 0; v < b.node_count(); ++v)
    total += source[v] == kNone ? edit_cost(costs.nodes, {}, b.name_of(v)) : 0;
  for (const Edge& edge : a.edges) {
    const std::string_view from = a.edge_names[edge.label];
    const auto to = edge_name(b, mapping[edge.low], mapping[edge.high]);
    total += std::min(edit_cost(costs.edges, from, to),
                      edit_cost(costs.edges, from, {}) + edit_cost(costs.edges, {}, to));
  }
  for (const Edge& edge : b.edges) {
    if (!edge_name(a, source[edge.low], source[edge.high]))
      total += edit_cost(costs.edges, {}, b.edge_names[edge.label]);
  }
  return total;
}

double least_over_mappings(int rows, int columns, const std::function<double(const Mapping&)>& cost_of) {
  double best = INFINITY;
  Mapping mapping;
  const std::function<void()> extend = [&] {
    if (count_of(mapping) == rows) {
      best = std::min(best, cost_of(mapping));
      return;
    }
    for (int image = kNone; image < columns; ++image) {
      if (image != kNone && std::ranges::count(mapping, image) > 0) continue;
      mapping.push_back(image);
      extend();
      mapping.pop_back();
    }
  };
  extend();
  return best;
}

double brute_force(const Graph& a, const Graph& b, const Costs& costs) {
  return least_over_mappings(a.node_count(), b.node_count(),
                             [&](const Mapping& mapping) { return mapping_cost(a, b, costs, mapping); });
}

bool refutes(Cascade& cascade, const Graph& row, double limit, int stages) {
  Screening screening;
  cascade.screen(row, limit, stages, screening);
  return screening.lower > limit;
}

SearchPlan weak_plan(int beam_width) {
  SearchPlan plan = kTuning.quick;
  plan.root.sweeps = plan.branch.sweeps = 1;
  plan.first_width = plan.root_width = plan.branch_width = beam_width;
  return plan;
}

}  // namespace ged::test
