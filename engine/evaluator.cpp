#include "engine/evaluator.hpp"

#include "core/cost/costs_json.hpp"
#include "model_store/model.hpp"

namespace ged::engine {

Solver& thread_solver() {
  thread_local Solver solver;
  return solver;
}

LoadedGraph& LoadedGraph::load(std::string_view encoded) {
  if (encoded != encoded_) {
    encoded_.clear();
    embedding_.reset();
    prepared_.load(encoded);
    encoded_ = encoded;
  }
  return *this;
}

const mata::Embedding& LoadedGraph::embedding(EmbeddingCache& cache) {
  if (!embedding_) embedding_ = cache.embed(encoded_, prepared_);
  return *embedding_;
}

Evaluator::Evaluator(Job& job)
    : job_(job),
      costs_(read_costs_json(job.settings().costs)),
      real_costs_(costs_.given()),
      measure_(job.settings().measure) {
  measure_.costs = &costs_;
  if (!job.settings().has_model || measure_.method == Method::exact) return;
  model_file_ = job.read_model();
  const Model model = read_model(model_file_, ModelKind::mata);
  measure_.model = &network_.emplace(model.vocabulary, model.tensors);
  embeddings_ = std::make_unique<EmbeddingCache>(*network_, measure_.method != Method::predict);
}

Cost Evaluator::path_cost(LoadedGraph& a, LoadedGraph& b, const mata::Candidates* candidates) const {
  if (!network_) return thread_solver().solve(a.prepared(), b.prepared(), measure_).upper;
  const auto find_candidates = [&] {
    if (candidates != nullptr) return *candidates;
    const Stopwatch inferring(job_, Stage::inference);
    return network_->candidates(a.embedding(*embeddings_), b.embedding(*embeddings_), measure_.top_k);
  };
  thread_local mata::GuidedSolver guided;
  return guided.solve(thread_solver(), a.prepared(), b.prepared(), measure_, find_candidates).upper;
}

double Evaluator::value_of(Cost cost, const Graph& a, const Graph& b) const {
  return measure_.value_of(cost, measure_.relative ? rebuild_cost(a, b, costs_) : 0);
}

double Evaluator::between(LoadedGraph& a, LoadedGraph& b, const mata::Candidates* candidates) const {
  const Stopwatch stopwatch(job_, measure_.method == Method::predict ? Stage::inference : Stage::search);
  if (measure_.method == Method::predict)
    return network_->predict(a.embedding(*embeddings_), b.embedding(*embeddings_));
  const Graph& from = a.prepared().graph();
  const Graph& to = b.prepared().graph();
  if (measure_.method == Method::soft) return SoftAssignment(from, to, real_costs_, measure_.sharpness).value();
  return value_of(path_cost(a, b, candidates), from, to);
}

}  // namespace ged::engine
