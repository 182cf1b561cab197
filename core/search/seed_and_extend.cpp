#include "core/search/first_guesses.hpp"

#include <algorithm>
#include <array>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "core/interrupt.hpp"
#include "core/random.hpp"
#include "core/search/rooted_views.hpp"

namespace ged {
namespace {

constexpr int kRadii = 12;

// A hash of what a node sees within each radius.
using Views = std::array<uint64_t, kRadii>;

std::vector<Views> views_of(const Graph& graph) {
  const std::vector<uint64_t> node_keys = keys_of(graph.node_names);
  const std::vector<uint64_t> edge_keys = keys_of(graph.edge_names);
  std::vector<Views> views(graph.node_count());
  for (int radius = 0; radius < kRadii; ++radius) {
    for (int node = 0; node < graph.node_count(); ++node) {
      poll();
      uint64_t sum = radius == 0 ? node_keys[graph.labels[node]] : views[node][radius - 1];
      if (radius > 0) {
        for (const Arc& arc : graph.arcs_of(node)) sum += mix(views[arc.to][radius - 1] + edge_keys[arc.label]);
      }
      views[node][radius] = mix(sum);
    }
  }
  return views;
}

class Grower {
 public:
  Grower(const Graph& rows, const Graph& columns)
      : rows_(rows),
        columns_(columns),
        row_views_(views_of(rows)),
        column_views_(views_of(columns)),
        mapping_(rows.node_count(), kNone),
        used_(columns.node_count()) {}

  Mapping run() {
    for (int radius = kRadii - 1; radius >= 0; --radius) seed_at(radius);
    int column = 0;
    for (int row = 0; row < rows_.node_count(); ++row) {
      if (mapping_[row] != kNone) continue;
      while (used_[column]) ++column;
      match(row, column);
      extend(0);
    }
    return mapping_;
  }

 private:
  struct Group {
    std::vector<int> rows, columns;
  };
  // A row, and the image of one of its mapped neighbours.
  struct Lead {
    int likeness;
    int age;
    int row;
    int anchor;
    bool operator<(const Lead& other) const {
      return std::tie(likeness, other.age) < std::tie(other.likeness, age);
    }
  };

  // Rare views come first: they are the least likely to agree by chance.
  void seed_at(int radius) {
    std::unordered_map<uint64_t, int> numbers;
    std::vector<Group> groups;
    for (int row = 0; row < rows_.node_count(); ++row) {
      if (mapping_[row] != kNone) continue;
      const auto [entry, is_new] = numbers.emplace(row_views_[row][radius], count_of(groups));
      if (is_new) groups.emplace_back();
      groups[entry->second].rows.push_back(row);
    }
    for (int column = columns_.node_count() - 1; column >= 0; --column) {
      const auto entry = numbers.find(column_views_[column][radius]);
      if (!used_[column] && entry != numbers.end()) groups[entry->second].columns.push_back(column);
    }
    std::ranges::stable_sort(groups, {},
                             [](const Group& group) { return group.rows.size() + group.columns.size(); });
    for (Group& group : groups) {
      const bool is_unique = group.rows.size() == 1 && group.columns.size() == 1 && radius > 0;
      for (const int row : group.rows) {
        if (!is_unique && !group.columns.empty()) extend(0);
        while (!group.columns.empty() && used_[group.columns.back()]) group.columns.pop_back();
        if (mapping_[row] == kNone && !group.columns.empty()) match(row, group.columns.back());
      }
    }
    extend(radius);
  }

  // The unused column next to the anchor that is most like the row, and how like.
  std::pair<int, int> best_near(int row, int anchor) const {
    std::pair<int, int> best{kNone, -1};
    for (const Arc& arc : columns_.arcs_of(anchor)) {
      if (used_[arc.to]) continue;
      const Views& views = row_views_[row];
      const auto likeness =
          static_cast<int>(std::ranges::mismatch(views, column_views_[arc.to]).in1 - views.begin());
      if (likeness > best.second) best = {arc.to, likeness};
      if (likeness == kRadii) break;
    }
    return best;
  }

  void match(int row, int column) {
    mapping_[row] = column;
    used_[column] = true;
    for (const Arc& arc : rows_.arcs_of(row)) {
      poll();
      if (mapping_[arc.to] == kNone) leads_.push({best_near(arc.to, column).second, age_++, arc.to, column});
    }
  }

  void extend(int least_likeness) {
    while (!leads_.empty() && leads_.top().likeness >= least_likeness) {
      poll();
      Lead lead = leads_.top();
      leads_.pop();
      if (mapping_[lead.row] != kNone) continue;
      const auto [column, likeness] = best_near(lead.row, lead.anchor);
      if (likeness == lead.likeness) {
        match(lead.row, column);
      } else {
        lead.likeness = likeness;
        leads_.push(lead);
      }
    }
  }

  const Graph& rows_;
  const Graph& columns_;
  const std::vector<Views> row_views_, column_views_;
  Mapping mapping_;
  std::vector<bool> used_;
  std::priority_queue<Lead> leads_;
  int age_ = 0;
};

}  // namespace

Mapping seed_and_extend(const Graph& rows, const Graph& columns) { return Grower(rows, columns).run(); }

}  // namespace ged
