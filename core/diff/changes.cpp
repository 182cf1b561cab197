#include "core/diff/changes.hpp"

#include <numeric>

#include "core/diff/anchored_search.hpp"

namespace ged {
namespace {

struct Version {
  explicit Version(const Graph& given) : graph(given), annotations(Annotations::of(given)) {
    for (int node = 0; node < graph.node_count(); ++node) names.push_back(text_of(annotations.name_of(node)));
  }

  const Graph& graph;
  Annotations annotations;
  std::vector<std::string> names;
};

// One format's name 1 is another's "1". They are two names only where a graph has both.
Mapping match_names(const Version& a, const Version& b) {
  Mapping mapping(a.names.size(), kNone);
  std::multimap<std::string_view, int> unmatched;
  for (int node = 0; node < count_of(b.names); ++node) unmatched.emplace(b.names[node], node);
  for (const bool needs_same_type : {true, false}) {
    for (int node = 0; node < count_of(mapping); ++node) {
      auto [at, end] = unmatched.equal_range(a.names[node]);
      while (at != end && needs_same_type && a.annotations.name_of(node) != b.annotations.name_of(at->second)) ++at;
      if (at == end || mapping[node] != kNone) continue;
      mapping[node] = at->second;
      unmatched.erase(at);
    }
  }
  return mapping;
}

Attributes attributes_missing_from(const Attributes& other, const Attributes& own) {
  Attributes missing;
  std::ranges::set_difference(own, other, std::inserter(missing, missing.end()));
  return missing;
}

Change change_of(const Edit& edit, const Attributes& before, const Attributes& after) {
  poll();
  return {edit, attributes_missing_from(after, before), attributes_missing_from(before, after)};
}

// A path lists only the edges that it pays for, and chooses blindly among parallel edges that cost the same. This
// finds the others, and lets an edge that is unchanged be the one that is kept.
class KeptEdges {
 public:
  // `images` gives the nodes of both versions the same numbers.
  KeptEdges(const Version& version, const Mapping& images, const std::vector<std::string>& priced) {
    for (int number = 0; number < version.graph.edge_count(); ++number) {
      poll();
      const Edge& edge = version.graph.edges[number];
      std::pair ends(images[edge.source()], images[edge.target()]);
      if (!version.graph.directed && ends.first > ends.second) std::swap(ends.first, ends.second);
      Entry entry{{ends, version.graph.edge_names[edge.label], {}}, &version.annotations.of_edge(number), number};
      for (const auto& attribute : *entry.attributes) {
        if (std::ranges::binary_search(priced, attribute.first)) std::get<Attributes>(entry.key).insert(attribute);
      }
      entries_.push_back(std::move(entry));
    }
    std::ranges::stable_sort(entries_, {}, contents_of);
  }

  void find_unchanged(KeptEdges& other) {
    for (auto own = entries_.begin(), its = other.entries_.begin();
         own != entries_.end() && its != other.entries_.end();) {
      const std::partial_ordering order = contents_of(*own) <=> contents_of(*its);
      if (std::is_eq(order)) own->is_unchanged = its->is_unchanged = true;
      if (std::is_lteq(order)) ++own;
      if (std::is_gteq(order)) ++its;
    }
  }

  // Moves the path's edits to the edges that changed, and returns those that are kept, in an order that pairs them
  // with the other version's.
  std::vector<int> settle(std::vector<Edit>& path, int Edit::*edge_of) {
    std::vector<Edit*> edits(entries_.size());
    for (Edit& edit : path) {
      if (edit.*edge_of != kNone) edits[edit.*edge_of] = &edit;
    }
    std::vector<int> kept;
    for (auto first = entries_.begin(), end = first; first != entries_.end(); first = end) {
      poll();
      end = std::find_if(first, entries_.end(), [&](const Entry& entry) { return entry.key != first->key; });
      std::stable_partition(first, end, [](const Entry& entry) { return entry.is_unchanged; });
      auto last_kept = end;
      for (auto entry = first; entry != end; ++entry) {
        if (Edit* edit = edits[entry->number]) edit->*edge_of = (--last_kept)->number;
      }
      for (auto entry = first; entry != last_kept; ++entry) kept.push_back(entry->number);
    }
    return kept;
  }

 private:
  // Edges with the same ends, label and priced attributes cost the same in any edit.
  using Key = std::tuple<std::pair<int, int>, std::string_view, Attributes>;
  struct Entry {
    Key key;
    const Attributes* attributes;
    int number;
    bool is_unchanged = false;
  };

  static std::tuple<const Key&, const Attributes&> contents_of(const Entry& entry) {
    poll();
    return {entry.key, *entry.attributes};
  }

  std::vector<Entry> entries_;
};

void add_free_edge_edits(const Version& a, const Version& b, const Mapping& mapping, const CostModel& costs,
                         std::vector<Edit>& path) {
  Mapping images = mapping;
  for (int node = 0; node < count_of(images); ++node) {
    if (images[node] == kNone) images[node] = kMaxNodes + node;
  }
  Mapping own(b.names.size());
  std::iota(own.begin(), own.end(), 0);
  KeptEdges before(a, images, costs.attributes().edges);
  KeptEdges after(b, own, costs.attributes().edges);
  before.find_unchanged(after);
  const std::vector<int> kept = before.settle(path, &Edit::a_edge);
  const std::vector<int> kept_images = after.settle(path, &Edit::b_edge);
  for (size_t i = 0; i < kept.size(); ++i) {
    poll();
    if (a.annotations.of_edge(kept[i]) == b.annotations.of_edge(kept_images.at(i))) continue;
    const Edge& edge = a.graph.edges[kept[i]];
    const std::string_view label = a.graph.edge_names[edge.label];
    path.push_back({EditKind::edge_sub, edge.source(), edge.target(), mapping[edge.source()],
                    mapping[edge.target()], label, label, 0, kept[i], kept_images[i]});
  }
}

void add_free_node_edits(const Version& a, const Version& b, const Mapping& mapping, bool has_names,
                         std::vector<Edit>& path) {
  Mapping kept = mapping;
  for (const Edit& edit : path) {
    if (edit.kind == EditKind::node_sub) kept[edit.a_node] = kNone;
  }
  for (int node = 0; node < count_of(kept); ++node) {
    const int image = kept[node];
    if (image == kNone) continue;
    if (a.annotations.of_node(node) != b.annotations.of_node(image) ||
        (has_names && a.names[node] != b.names[image]))
      path.push_back(
          {EditKind::node_sub, node, kNone, image, kNone, a.graph.name_of(node), b.graph.name_of(image)});
  }
}

const Attributes& attributes_in(const Version& version, int node, int edge) {
  if (edge != kNone) return version.annotations.of_edge(edge);
  return node == kNone ? Annotations::kNoAttributes : version.annotations.of_node(node);
}

}  // namespace

Diff diff_versions(PreparedGraph& a, PreparedGraph& b, const CostModel& costs) {
  Version before(a.graph());
  Version after(b.graph());
  Problem problem;
  problem.bind(a.graph(), b.graph(), costs);
  const bool has_names = !before.annotations.names.empty() || !after.annotations.names.empty();
  const Mapping by_name = match_names(before, after);
  Mapping mapping = extend_anchors(a, b, costs, has_names ? by_name : Mapping(by_name.size(), kNone));
  // The names 0, 1, 2 and so on are not stored, so these graphs may have had them.
  if (!has_names) {
    Problem folded;
    folded.bind(a.given(costs.attributes()).graph(), b.given(costs.attributes()).graph(), costs);
    Mapping by_number = by_name;
    folded.drop_losing_pairs(by_number);
    if (folded.cost_of(by_number) <= folded.cost_of(mapping)) mapping = by_number;
  }

  std::vector<Edit> path = edit_path(problem, mapping);
  add_free_edge_edits(before, after, mapping, costs, path);
  add_free_node_edits(before, after, mapping, has_names, path);
  std::ranges::stable_sort(path, {},
                           [](const Edit& edit) { return std::tie(edit.kind, edit.a_node, edit.a_node2); });

  Diff diff{std::move(before.names),
            std::move(after.names),
            {},
            change_of({}, before.annotations.graph, after.annotations.graph)};
  for (const Edit& edit : path) {
    diff.changes.push_back(change_of(edit, attributes_in(before, edit.a_node, edit.a_edge),
                                     attributes_in(after, edit.b_node, edit.b_edge)));
  }
  return diff;
}

}  // namespace ged
