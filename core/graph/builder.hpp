#pragma once

#include <map>
#include <memory_resource>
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

// What becomes of edges with the same ends and direction.
enum class Parallels {
  all,       // each is kept
  distinct,  // one that is repeated with the same label and attributes is still one
  merged,    // only the least is kept, by label and then by attributes, so their order does not matter
};

// The one gate for graphs from outside: it enforces the limits. Edges may come before the nodes they join.
class GraphBuilder {
 public:
  explicit GraphBuilder(bool directed = false, Parallels parallels = Parallels::all)
      : directed_(directed), parallels_(parallels) {}

  void add_node(std::string_view label, Attributes attributes = {});
  void add_edge(int64_t from, int64_t to, std::string_view label, Attributes attributes = {});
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
    void keep_only(std::span<const Edge> edges);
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
  void describe_edge_at(int number, std::string_view label, Attributes attributes);
  bool is_new_parallel(const Edge& edge, std::string_view label, Attributes& attributes);
  void sort_edges();

  bool directed_;
  Parallels parallels_;
  Names node_names_;
  Names edge_names_;
  std::vector<int> labels_;
  std::vector<Edge> edges_;
  Annotations annotations_;
  int64_t annotation_bytes_ = 0;
  std::vector<bool> joined_;  // the adjacency matrix
  int bundle_count_ = 0;
  // Built only once two edges are parallel: the numbers of the first `bundled_` edges, by their place in joined_.
  std::unordered_map<size_t, std::vector<int>> bundles_;
  int bundled_ = 0;
};

// The graph with these names and attributes in place of its own.
Graph rebuilt(const Graph& graph, Annotations annotations);
// The graph without its names, and with only the attributes of nodes and edges that are listed.
Graph stripped(const Graph& graph, std::span<const std::string> kept = {});

}  // namespace ged
