#pragma once

#include "core/search/tuning.hpp"

namespace ged {

// What the portfolio and the cascade look at to choose between the linear relaxation and the forest's.
struct PairShape {
  bool has_large_hub = false;     // in the columns, which makes the linear relaxation both slow and weak
  bool suits_forest = false;      // sparse, and not so small that the linear relaxation is quick anyway
  bool is_molecule_like = false;  // what the linear relaxation is tuned for
  bool is_tree_like = false;      // few edges lie outside a forest, and no attribute calls for fine prices

  PairShape() = default;
  PairShape(const Problem& problem, const Tuning& tuning) {
    const Graph& rows = *problem.rows;
    const Graph& columns = *problem.columns;
    const auto is_sparse = [&](const Graph& graph) {
      return 2 * graph.edge_count() <= tuning.most_forest_degree * graph.node_count();
    };
    const int nodes = rows.node_count() + columns.node_count();
    const bool is_small = std::max(rows.node_count(), columns.node_count()) < tuning.least_forest_nodes;
    has_large_hub = columns.max_degree > tuning.most_sparse_hub_degree;
    suits_forest = (has_large_hub || !is_small) && is_sparse(rows) && is_sparse(columns) && forest_fits(problem);
    is_molecule_like =
        columns.mirrors.empty() && std::max(rows.max_degree, columns.max_degree) <= tuning.most_valence;
    is_tree_like = !problem.prices_attributes &&
                   (rows.edge_count() + columns.edge_count() - nodes) * tuning.least_nodes_per_cycle <= nodes;
  }

  bool prefers_forest() const { return suits_forest && !is_molecule_like && (has_large_hub || is_tree_like); }
};

}  // namespace ged
