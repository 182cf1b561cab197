#pragma once

#include "core/bound/column_layout.hpp"
#include "core/graph/codec.hpp"
#include "core/graph/folding.hpp"
#include "core/graph/invariant_order.hpp"
#include "core/graph/twins.hpp"
#include "core/interrupt.hpp"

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

  PreparedGraph& load(std::string_view encoded) {
    if (encoded == encoded_ && !encoded.empty()) return *this;
    encoded_.clear();
    has_view_ = has_ordered_ = false;
    decode(encoded, given_.reset());
    poll();
    encoded_ = encoded;
    return *this;
  }
  // What was last loaded.
  std::string_view encoded() const { return encoded_; }

  // As it was given.
  const Graph& graph() const { return given_.graph(); }

  // As searches take it under costs that name these attributes: folded, if it needs to be. This, and what ordered()
  // returns, last until either is called with other attributes.
  Operand& given(const AttributeNames& attributes = kNoAttributeNames) {
    if (!has_view_ || attributes != attributes_) choose_view(attributes);
    return is_folded_ ? folded_ : given_;
  }

  // The same, renumbered so that its numbering as given leaves no trace.
  Operand& ordered(InvariantOrder& workspace, const AttributeNames& attributes = kNoAttributeNames) {
    Operand& view = given(attributes);
    if (!has_ordered_) {
      workspace.find(view.graph(), view.twins(), order_);
      renumber(view.graph(), order_, ordered_.reset());
    }
    has_ordered_ = true;
    return ordered_;
  }
  int given_number(int ordered_node) const { return order_[ordered_node]; }
  const std::vector<int>& given_numbers() const { return order_; }

 private:
  void choose_view(const AttributeNames& attributes) {
    const bool was_folded = is_folded_;
    has_view_ = false;
    is_folded_ = needs_folding(graph(), attributes);
    if (was_folded || is_folded_) has_ordered_ = false;
    if (is_folded_) {
      ordered_.reset().folding.reset();  // so that its memory is used again
      fold(graph(), attributes, folded_.reset());
    }
    attributes_ = attributes;
    has_view_ = true;
  }

  std::string encoded_;
  Operand given_;
  Operand folded_;
  Operand ordered_;
  AttributeNames attributes_;
  std::vector<int> order_;
  bool has_view_ = false;
  bool is_folded_ = false;
  bool has_ordered_ = false;
};

}  // namespace ged
