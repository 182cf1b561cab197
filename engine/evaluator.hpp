#pragma once

#include "core/mata/guided_solver.hpp"
#include "engine/embedding_cache.hpp"
#include "engine/job.hpp"

namespace ged::engine {

// This thread's.
Solver& thread_solver();

// One side of a thread's pairs. A graph that comes again is not prepared again.
class LoadedGraph {
 public:
  LoadedGraph& load(std::string_view encoded);
  std::string_view encoded() const { return encoded_; }
  PreparedGraph& prepared() { return prepared_; }
  const mata::Embedding& embedding(EmbeddingCache& cache);

 private:
  std::string encoded_;
  PreparedGraph prepared_;
  EmbeddingCache::Shared embedding_;
};

// Computes a job's measure on the CPU: the values are those of the SQL functions. Threads may share one.
class Evaluator {
 public:
  explicit Evaluator(Job& job);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  const Measure& measure() const { return measure_; }
  const CostModel& costs() const { return costs_; }
  // Empty without a model.
  const std::string& model_file() const { return model_file_; }

  // Without `candidates`, a model infers them.
  double between(LoadedGraph& a, LoadedGraph& b, const mata::Candidates* candidates = nullptr) const;
  // The value of a path of this cost.
  double value_of(Cost cost, const Graph& a, const Graph& b) const;

 private:
  Cost path_cost(LoadedGraph& a, LoadedGraph& b, const mata::Candidates* candidates) const;

  Job& job_;
  CostModel costs_;
  CostVector real_costs_;
  std::string model_file_;
  std::optional<mata::Network> network_;
  std::unique_ptr<EmbeddingCache> embeddings_;
  Measure measure_;  // refers to the costs and the network
};

}  // namespace ged::engine
