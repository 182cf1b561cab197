#pragma once

#include "core/bound/column_layout.hpp"
#include "core/graph/codec.hpp"
#include "core/graph/invariant_order.hpp"
#include "core/graph/twins.hpp"

namespace ged {

// A graph with what the searches derive from it, each part made on first use.
class Operand {
 public:
  const Graph& graph() const { return graph_; }

  // For refilling.
  Graph& reset() {
    has_twins_ = has_layout_ = false;
    return graph_;
  }
  const Twins& twins() {
    if (!has_twins_) twins_.find(graph_);
    has_twins_ = true;
    return twins_;
  }
  const ColumnLayout& layout() {
    if (!has_layout_) layout_.build(graph_);
    has_layout_ = true;
    return layout_;
  }

 private:
  Graph graph_;
  Twins twins_;
  ColumnLayout layout_;
  bool has_twins_ = false;
  bool has_layout_ = false;
};

// An argument of a distance. Keeping one across calls prepares a constant graph once.
class PreparedGraph {
 public:
  PreparedGraph() = default;
  explicit PreparedGraph(const Graph& graph) { given_.reset() = graph; }

  void load(std::string_view encoded) {
    has_ordered_ = false;
    decode(encoded, given_.reset());
  }

  const Graph& graph() const { return given_.graph(); }
  Operand& given() { return given_; }

  // The graph renumbered so that its numbering as given leaves no trace.
  Operand& ordered(InvariantOrder& workspace) {
    if (!has_ordered_) {
      workspace.find(graph(), given_.twins(), order_);
      renumber(graph(), order_, ordered_.reset());
    }
    has_ordered_ = true;
    return ordered_;
  }
  int given_number(int ordered_node) const { return order_[ordered_node]; }

 private:
  Operand given_;
  Operand ordered_;
  std::vector<int> order_;
  bool has_ordered_ = false;
};

}  // namespace ged
