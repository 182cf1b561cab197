#include "model_store/model.hpp"

#include "core/cost/costs_json.hpp"
#include "core/graph/graph.hpp"
#include "model_store/checked_json.hpp"

namespace ged {
namespace {

constexpr const char* kVersionKey = "pg_ged_format";

std::string as_ascii(const nlohmann::json& value) { return value.dump(-1, ' ', true); }

const std::string& metadata_text(const TensorFile& file, const std::string& key) {
  const auto found = file.metadata.find(key);
  if (found == file.metadata.end()) refuse_model("its metadata has no " + quote(key));
  return found->second;
}

nlohmann::json metadata_object(const TensorFile& file, const std::string& key) {
  return parse_model_object(metadata_text(file, key), "metadata " + quote(key));
}

std::vector<std::string> read_known_labels(const nlohmann::json& vocabulary, const std::string& key, size_t most) {
  const std::string what = "the vocabulary of " + key;
  const auto found = vocabulary.find(key);
  if (found == vocabulary.end() || !found->is_array()) refuse_model(what + " is not an array");
  if (found->size() > most) refuse_model(what + " has more than " + std::to_string(most) + " labels");
  std::vector<std::string> labels;
  for (const nlohmann::json& item : *found) {
    const auto* label = item.get_ptr<const std::string*>();
    if (label == nullptr || label->size() > kMaxLabelBytes || label->find('\0') != std::string::npos)
      refuse_model(what + " has an entry that is no label");
    if (!labels.empty() && labels.back() >= *label) refuse_model(what + " is not in strictly rising byte order");
    labels.push_back(*label);
  }
  return labels;
}

void check_tensors(const Tensors& tensors, const std::map<std::string, TensorShape>& shapes) {
  for (const auto& [name, shape] : shapes) {
    const auto found = tensors.find(name);
    if (found == tensors.end()) refuse_model("tensor " + quote(name) + " is missing");
    if (found->second.shape != shape) {
      refuse_model("tensor " + quote(name) + " has shape " + as_ascii(found->second.shape) + ", not " +
                   as_ascii(shape));
    }
  }
  for (const auto& [name, tensor] : tensors) {
    if (!shapes.contains(name)) refuse_model("tensor " + quote(name) + " is unknown");
  }
}

}  // namespace

std::string_view name_of(ModelKind kind) { return kind == ModelKind::mata ? "mata" : "costs"; }

std::string vocabulary_json(const mata::Vocabulary& vocabulary) {
  return as_ascii({{"nodes", vocabulary.nodes}, {"edges", vocabulary.edges}});
}

std::string write_model(const Model& model) {
  TensorFile file{{{kVersionKey, std::to_string(kModelFormatVersion)},
                   {"kind", std::string(name_of(model.kind))},
                   {"parameters", model.parameters},
                   {"metrics", model.metrics}},
                  model.tensors};
  if (model.kind == ModelKind::mata) {
    file.metadata["vocabulary"] = vocabulary_json(model.vocabulary);
  } else {
    file.metadata["costs"] = model.costs;
  }
  return write_safetensors(file);
}

Model read_model(std::string_view bytes) {
  TensorFile file = read_safetensors(bytes);
  if (const std::string& version = metadata_text(file, kVersionKey);
      version != std::to_string(kModelFormatVersion)) {
    throw Error(ErrorKind::unsupported, "the model has format version " + quote(version) +
                                            ", and this pg_ged reads " + std::to_string(kModelFormatVersion));
  }
  Model model;
  model.parameters = as_ascii(metadata_object(file, "parameters"));
  model.metrics = as_ascii(metadata_object(file, "metrics"));
  const std::string& kind = metadata_text(file, "kind");
  if (kind == name_of(ModelKind::mata)) {
    const nlohmann::json vocabulary = metadata_object(file, "vocabulary");
    model.vocabulary = {read_known_labels(vocabulary, "nodes", mata::kMostNodeLabels),
                        read_known_labels(vocabulary, "edges", mata::kMostEdgeLabels)};
    check_tensors(file.tensors, mata::tensor_shapes(model.vocabulary));
    model.tensors = std::move(file.tensors);
  } else if (kind == name_of(ModelKind::costs)) {
    model.kind = ModelKind::costs;
    model.costs = as_ascii(metadata_object(file, "costs"));
    read_costs_json(model.costs);
    check_tensors(file.tensors, {});
  } else {
    refuse_model("kind " + quote(kind) + " is unknown");
  }
  return model;
}

Model read_model(std::string_view bytes, ModelKind kind) {
  Model model = read_model(bytes);
  if (model.kind != kind) refuse_model("it is not of kind " + quote(name_of(kind)));
  return model;
}

std::string without_json_escapes(std::string_view json) { return nlohmann::json::parse(json).dump(); }

}  // namespace ged
