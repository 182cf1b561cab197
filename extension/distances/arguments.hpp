#pragma once

#include "core/interrupt.hpp"
#include "core/search/solver.hpp"
#include "extension/distances/costs_input.hpp"

// C++ side: what is kept from one call to the next, so that an unchanged argument is prepared once.
namespace pg_ged {

class GraphArgument {
 public:
  ged::PreparedGraph& load(std::string_view bytes) {
    is_repeated_ = bytes == bytes_ && !bytes.empty();
    if (!is_repeated_) {
      bytes_.clear();
      ++version_;
      graph_.load(bytes);
      ged::poll();
      bytes_ = bytes;
    }
    return graph_;
  }
  ged::PreparedGraph& prepared() { return graph_; }
  std::string_view bytes() const { return bytes_; }
  bool is_repeated() const { return is_repeated_; }
  // Changes whenever the graph does.
  int64_t version() const { return version_; }

 private:
  std::string bytes_;
  ged::PreparedGraph graph_;
  bool is_repeated_ = false;
  int64_t version_ = 0;
};

template <class Costs>
class CachedCosts {
 public:
  // Null stands for unit costs.
  const Costs& load(Jsonb* costs) {
    const std::string_view bytes = contents_of(costs);
    if (bytes != bytes_) {
      std::string copy(bytes);
      model_ = costs == nullptr ? Costs() : Costs(read_real_costs(costs));
      bytes_.swap(copy);
      ++version_;
    }
    return model_;
  }
  const Costs& model() const { return model_; }
  std::string_view bytes() const { return bytes_; }
  int64_t version() const { return version_; }

 private:
  std::string bytes_;
  Costs model_;
  int64_t version_ = 0;
};
using CostsArgument = CachedCosts<ged::CostModel>;

// The session's solver, for the length of one computation. Its memory is kept for the next pair,
// unless this one was large.
class SolverLease {
 public:
  SolverLease(const ged::Graph& a, const ged::Graph& b) : is_large_(is_large(a) || is_large(b)) {
    if (!solver) solver = std::make_unique<ged::Solver>();
  }
  SolverLease(const SolverLease&) = delete;
  SolverLease& operator=(const SolverLease&) = delete;
  ~SolverLease() {
    if (is_large_) solver.reset();
  }

  ged::Solver& operator*() const { return *solver; }

 private:
  static bool is_large(const ged::Graph& graph) { return graph.node_count() > 256 || graph.edge_count() > 1024; }

  static inline std::unique_ptr<ged::Solver> solver;
  bool is_large_;
};

}  // namespace pg_ged
