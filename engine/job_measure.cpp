#include "engine/job_measure.hpp"

#include "core/cost/costs_json.hpp"
#include "model_store/model.hpp"

namespace ged::engine {
namespace {

std::pair<PreparedGraph&, PreparedGraph&> prepared_pair(std::string_view a, std::string_view b) {
  thread_local PreparedGraph from;
  thread_local PreparedGraph to;
  return {from.load(a), to.load(b)};
}

}  // namespace

JobMeasure::JobMeasure(Job& job)
    : Measure(job.settings().measure),
      job_(job),
      cost_model_(read_costs_json(job.settings().costs)),
      real_costs_(cost_model_.given()) {
  costs = &cost_model_;
  if (!job.settings().has_model || method == Method::exact) return;
  model_file_ = job.read_model();
  const Model model = read_model(model_file_, ModelKind::mata);
  network_.emplace(model.vocabulary, model.tensors);
  of_network_ = [this](PreparedGraph& a, PreparedGraph& b, int count) {
    const Stopwatch inferring(job_, Stage::inference);
    return network_->candidates(*embedding_of(a.encoded()), *embedding_of(b.encoded()), count);
  };
  candidates = &of_network_;
}

std::shared_ptr<const mata::Embedding> JobMeasure::embedding_of(std::string_view graph) const {
  return embeddings_.find(graph, [&] {
    thread_local PreparedGraph prepared;
    const auto embedding = std::make_shared<mata::Embedding>(network_->embed(prepared.load(graph)));
    // Predictions need only a graph's pooled vector, so many more fit without the nodes'.
    if (method == Method::predict) embedding->nodes = std::vector<float>();
    return std::pair(embedding, sizeof(float) * embedding->nodes.size());
  });
}

double JobMeasure::between(std::string_view a, std::string_view b, const Candidates* inferred) const {
  const Stopwatch stopwatch(job_, method == Method::predict ? Stage::inference : Stage::search);
  if (method == Method::predict) return network_->predict(*embedding_of(a), *embedding_of(b));
  const auto [from, to] = prepared_pair(a, b);
  if (method == Method::soft) return SoftAssignment(from.graph(), to.graph(), real_costs_, sharpness).value();
  const CandidateSource given = [&](auto&&... /*pair*/) { return *inferred; };
  Measure measure = *this;
  if (inferred != nullptr) measure.candidates = &given;
  return value_between(from, to, measure);
}

Bounds JobMeasure::bounds(std::string_view a, std::string_view b) const {
  const Stopwatch stopwatch(job_, Stage::search);
  const auto [from, to] = prepared_pair(a, b);
  return bounds_between(from, to, *this);
}

}  // namespace ged::engine
