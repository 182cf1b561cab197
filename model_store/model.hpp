#pragma once

#include "core/mata/architecture.hpp"
#include "model_store/safetensors.hpp"

// A model is one self-contained safetensors file; docs/formats.md describes its metadata.
namespace ged {

inline constexpr int kModelFormatVersion = 1;

enum class ModelKind { mata, costs };

std::string_view name_of(ModelKind kind);

struct Model {
  ModelKind kind = ModelKind::mata;
  // JSON objects, for people to read: how it was trained, and how well that went.
  std::string parameters = "{}";
  std::string metrics = "{}";

  // Of a MATA* model. The tensors are those of mata::tensor_shapes().
  mata::Vocabulary vocabulary;
  Tensors tensors;

  // Of learned costs: a JSON object, as the `costs` argument takes it.
  std::string costs;

  bool operator==(const Model&) const = default;
};

std::string write_model(const Model& model);

// For bytes from anywhere. The JSON that it returns is ASCII.
Model read_model(std::string_view bytes);
// Also raises unless the model is of this kind.
Model read_model(std::string_view bytes, ModelKind kind);

// {"nodes": [...], "edges": [...]}, in ASCII.
std::string vocabulary_json(const mata::Vocabulary& vocabulary);

// A model's JSON texts are ASCII. This writes their other characters in UTF-8 again.
std::string without_json_escapes(std::string_view json);

}  // namespace ged
