#pragma once

#include <map>
#include <memory_resource>
#include <optional>
#include <string>
#include <unordered_map>

#include "core/error.hpp"
#include "core/graph/annotations.hpp"

namespace ged {

// The keys that node-link JSON needs for itself, which no attribute may have as its name.
bool is_reserved_for_nodes(std::string_view name);
bool is_reserved_for_edges(std::string_view name);

// For readers that hold on to their input before they build: the builder's own refusals.
void check_label(std::string_view label);
void check_node_name(const Value& name);
[[noreturn]] void refuse_too_many(int most, const char* elements);
[[noreturn]] void refuse_too_many_attributes();

// The one gate for graphs from outside: it enforces the limits, and lets no edge in twice.
// Edges may come before the nodes they join.
class GraphBuilder {
 public:
  // The edge that was there already.
  struct EarlierEdge {
    std::string_view label;
    bool has_other_attributes;
  };

  explicit GraphBuilder(bool directed = false) : directed_(directed) {}

  void add_node(std::string_view label, Attributes attributes = {});
  // An edge may be repeated, with the same label and attributes.
  void add_edge(int64_t from, int64_t to, std::string_view label, Attributes attributes = {});
  // As add_edge, but if the edge is there already, leaves it as it is, and does not throw.
  std::optional<EarlierEdge> merge_edge(int64_t from, int64_t to, std::string_view label,
                                        Attributes attributes = {});
  // A distinct name for each node. The integers from 0, in order, are no names.
  void name_nodes(std::vector<Value> names);
  void describe_graph(Attributes attributes);

  int node_count() const { return count_of(labels_); }
  Graph finish();

 private:
  class Names {
   public:
    int intern(std::string_view name);
    std::string_view name_of(int number) const { return by_number_[number]; }
    // Fills the dictionary, and returns each interned number's place in it.
    std::vector<int> sort_into(Dictionary& dictionary) const;

   private:
    // One arena, because freeing labels one by one would hold up a cancellation.
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::map<std::pmr::string, int, std::less<>> numbers_{&arena_};
    std::vector<std::string_view> by_number_;
  };

  void admit(Value& value, std::string_view attribute);
  void admit(Attributes& attributes, bool (*is_reserved)(std::string_view));
  void sort_edges();

  bool directed_;
  Names node_names_;
  Names edge_names_;
  std::vector<int> labels_;
  std::vector<Edge> edges_;
  Annotations annotations_;
  int64_t annotation_bytes_ = 0;
  std::vector<bool> joined_;  // the adjacency matrix
  // Built only once an edge is repeated: the number of each edge, by its place in joined_.
  std::unordered_map<size_t, int> repeated_;
};

// The graph without its names, and with only the attributes of nodes and edges that are listed.
Graph stripped(const Graph& graph, std::span<const std::string> kept = {});

}  // namespace ged
