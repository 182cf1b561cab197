#pragma once

#include "core/bound/graph_class.hpp"
#include "core/bound/signature.hpp"
#include "core/cost/cost_model.hpp"

namespace ged {

// Lower bounds under any costs on editing one query into a row of which only the class or the signature is known.
//
// Whatever the query has too much of in a bin of the signature must leave that bin, and whatever it lacks must
// enter. Each bin has a charge for either, chosen so that no edit is charged more than it costs: a relabelling pays
// for leaving one bin and entering another, and a deletion for leaving its bin and the total.
class SummaryBound {
 public:
  static constexpr int kBins = Signature::kNodeBins;
  struct Charges {
    std::array<int16_t, kBins> leaving;
    std::array<int16_t, kBins> entering;
  };

  // With `reversed`, the row is edited into the query.
  void build(const Graph& query, const CostModel& costs, bool reversed);

  const Signature& signature() const { return signature_; }

  // A size is nodes + edges. An edit changes it by at most 1.
  int size() const { return size_; }
  Cost for_class(const GraphClass& rows) const {
    const int size = rows.nearest_size(size_);
    return std::max(size > size_ ? (size - size_) * cheapest_ins_ : (size_ - size) * cheapest_del_,
                    rows.fewest_edits_from(composition_) * cheapest_edit_);
  }
  Cost for_signature(const Signature& row) const {
    if (is_uniform_) return lower_bound(signature_, row);
    // The charges are doubled, and each edge counts at both of its ends.
    return ((charge(signature_.nodes, row.nodes, node_charges_) << shift_) + 1) / 2 +
           ((charge(signature_.edges, row.edges, edge_charges_) << shift_) + 3) / 4;
  }

  // For the GPU's copy of for_signature(). Uniform costs leave them as they were, which at first is 0.
  const Charges& node_charges() const { return node_charges_; }
  const Charges& edge_charges() const { return edge_charges_; }
  int charge_shift() const { return shift_; }

  // Upper limits on the cost of deleting the query and inserting the row.
  Cost most_rebuild_cost(int size) const { return query_cost_ + size * dearest_ins_; }
  Cost most_rebuild_cost(const Signature& row) const;

 private:
  using Counts = Signature::Counts;

  static Cost charge(const Counts& query, const Counts& row, const Charges& charges) {
    int sum = 0;
#pragma GCC unroll 1  // left as a loop, it compiles to multiply-and-add instructions
    for (int bin = 0; bin < kBins; ++bin) {
      const auto surplus = static_cast<int16_t>(query[bin] - row[bin]);
      sum += surplus * (surplus > 0 ? charges.leaving[bin] : static_cast<int16_t>(-charges.entering[bin]));
    }
    return sum;
  }

  Signature signature_{};
  Composition composition_{};
  int size_ = 0;
  bool is_uniform_ = true;
  Charges node_charges_{};
  Charges edge_charges_{};
  int shift_ = 0;  // a charge is in units of 2^shift_
  Cost cheapest_edit_ = 0;
  Cost cheapest_del_ = 0;
  Cost cheapest_ins_ = 0;
  Cost dearest_ins_ = 0;
  Cost query_cost_ = 0;
  std::array<Cost, kBins> dearest_node_{};
  std::array<Cost, kBins> dearest_edge_{};
};

}  // namespace ged
