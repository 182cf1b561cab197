#pragma once

#include <optional>

#include "core/graph/builder.hpp"

namespace ged {

// The options of the SQL readers. An empty attribute name means unlabelled.
struct ReadOptions {
  std::string_view node_label = "label";
  std::string_view edge_label = "label";
  bool undirected = false;
  bool drop_loops = false;
  bool merge_parallel = false;
};

// What a document says of its graph, and how its reader's caller is spoken to.
struct Declaration {
  bool directed = false;
  bool multigraph = false;  // two edges with the same ends are then two, even if they are alike
  // As in JSON, where "1" and 1 are two ids. Otherwise the texts 0, 1, 2 and so on, in order, are no names.
  bool has_typed_ids = false;
  // Whether a node with attributes, but without the default label, only gets a remark.
  bool has_optional_labels = false;
  const char* hint_on_ids = "";

  Parallels parallels() const { return multigraph ? Parallels::all : Parallels::distinct; }
};

// What a node or an edge carries besides its id or its ends.
struct Description {
  std::optional<std::string> label;
  Attributes attributes;  // the others

  // Takes the attribute `wanted` as the label.
  static Description of(Attributes attributes, std::string_view wanted);
};

// A graph, and what its reader should be told. The remark is usually empty.
struct RemarkedGraph {
  Graph graph;
  std::string remark;
};

// Builds a graph from a format in which nodes have ids and attributes. It never guesses: each refusal
// names the option that settles it. A node must come before its edges.
class NamedBuilder {
 public:
  explicit NamedBuilder(const ReadOptions& options, const Declaration& declaration = {})
      : options_(options),
        declaration_(declaration),
        builder_(declaration.directed && !options.undirected,
                 options.merge_parallel ? Parallels::merged : declaration.parallels()) {}

  void add_node(Value id, Description description);
  void add_edge(const Value& from, const Value& to, Description description);
  // For formats in which each edge can have its own say. A graph cannot have both kinds.
  void check_direction(bool is_directed) const;
  void describe_graph(Attributes attributes) { builder_.describe_graph(std::move(attributes)); }
  RemarkedGraph finish();

 private:
  std::string shown(const Value& id) const;
  void remark_on_label(const std::string& element, const Description& description, bool is_node);

  ReadOptions options_;
  Declaration declaration_;
  GraphBuilder builder_;
  std::vector<Value> ids_;
  std::map<Value, int> number_of_;
  std::string remark_;
};

}  // namespace ged
