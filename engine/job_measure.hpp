#pragma once

#include "core/mata/network.hpp"
#include "core/search/bounds.hpp"
#include "engine/graph_cache.hpp"
#include "engine/job.hpp"

namespace ged::engine {

// A job's measure, with the costs and the model that it refers to. Threads may share one.
class JobMeasure : public Measure {
 public:
  explicit JobMeasure(Job& job);

  // Empty without a model.
  const std::string& model_file() const { return model_file_; }
  // On the CPU, and so the value of the SQL function. Without `inferred`, a model infers its candidates.
  double between(std::string_view a, std::string_view b, const Candidates* inferred = nullptr) const;
  Bounds bounds(std::string_view a, std::string_view b) const;

 private:
  std::shared_ptr<const mata::Embedding> embedding_of(std::string_view graph) const;

  Job& job_;
  CostModel cost_model_;
  CostVector real_costs_;
  std::string model_file_;
  std::optional<mata::Network> network_;
  CandidateSource of_network_;
  mutable GraphCache<mata::Embedding> embeddings_;
};

}  // namespace ged::engine
