#pragma once

#include <algorithm>

#include "core/cost/cost_model.hpp"
#include "core/graph/graph.hpp"
#include "core/interrupt.hpp"

namespace ged {

// Exact maximum-gain matching by shortest augmenting paths (Jonker and Volgenant). With gain defined as
// deletion + insertion - substitution, this solves the assignment problem with error correction (LSAPE).
class Assignment {
 public:
  // Matches each row to a column or to none, and returns the total gain. gain_of(row, column) may be negative.
  template <class GainOf>
  Cost solve(int rows, int columns, GainOf gain_of) {
    const auto usable = [&](int row, int column) { return std::max<Cost>(0, gain_of(row, column)); };
    if (rows <= columns) {
      match_every_row(rows, columns, usable);
    } else {
      match_every_row(columns, rows, [&](int column, int row) { return usable(row, column); });
      column_of_.swap(row_of_);
    }
    Cost total = 0;
    for (int row = 0; row < rows; ++row) {
      int& column = column_of_[row];
      if (column != kNone && gain_of(row, column) < 0) column = kNone;
      if (column != kNone) total += gain_of(row, column);
    }
    return total;
  }

  const Mapping& mapping() const { return column_of_; }
  // If the rows were no more than the columns. Each row then sits on its best column, with gains below 0 counted as
  // 0.
  std::span<const Cost> column_prices() const { return price_; }

 private:
  template <class GainOf>
  void match_every_row(int rows, int columns, GainOf gain_of) {
    column_of_.assign(rows, kNone);
    row_of_.assign(columns, kNone);
    price_.assign(columns, 0);
    reached_from_.resize(columns);
    for (int row = 0; row < rows; ++row) augment(row, columns, gain_of);
  }

  // Dijkstra over the columns. A matched row sits on its best column at current prices, so no step is negative.
  template <class GainOf>
  void augment(int start, int columns, GainOf gain_of) {
    distance_.assign(columns, kInfiniteCost);
    is_settled_.assign(columns, 0);
    int nearest = kNone;
    Cost base = 0;
    for (int row = start; row != kNone; row = row_of_[nearest]) {
      poll();
      if (nearest != kNone) base = distance_[nearest] + gain_of(row, nearest) - price_[nearest];
      Cost least = kInfiniteCost;
      for (int column = 0; column < columns; ++column) {
        if (is_settled_[column] != 0) continue;
        if (const Cost through = base - gain_of(row, column) + price_[column]; through < distance_[column]) {
          distance_[column] = through;
          reached_from_[column] = row;
        }
        // Among equals a free column wins, as it ends the path.
        const Cost rank = 2 * distance_[column] + static_cast<int>(row_of_[column] != kNone);
        if (rank < least) {
          least = rank;
          nearest = column;
        }
      }
      is_settled_[nearest] = 1;
    }
    for (int column = 0; column < columns; ++column) {
      if (is_settled_[column] != 0) price_[column] += distance_[nearest] - distance_[column];
    }
    while (nearest != kNone) {
      const int row = row_of_[nearest] = reached_from_[nearest];
      std::swap(nearest, column_of_[row]);
    }
  }

  Mapping column_of_, row_of_, reached_from_;
  std::vector<Cost> price_, distance_;
  std::vector<char> is_settled_;
};

}  // namespace ged
