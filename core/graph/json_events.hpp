#pragma once

#include <vector>

#include "core/graph/value.hpp"

namespace ged {

// Takes a JSON document as it streams by, from text or from the server's jsonb.
class JsonEvents {
 public:
  enum class Container { array, object };

  virtual ~JsonEvents() = default;
  virtual void open(Container container) = 0;
  virtual void close() = 0;
  virtual void key(std::string_view name) = 0;
  // Nothing stands for null.
  virtual void scalar(std::optional<Value> value) = 0;
};

// Can be cancelled, and refuses a token of over 1 MB. Errors of syntax come with the hint.
void parse_json_events(std::string_view text, JsonEvents& events, const char* hint = "");

// Makes one Value of the events of one JSON value.
class ValueCollector final : public JsonEvents {
 public:
  void open(Container container) override;
  void close() override;
  void key(std::string_view name) override;
  void scalar(std::optional<Value> value) override;

  bool is_inside() const { return !open_.empty(); }
  std::optional<Value> take() { return std::move(result_); }

 private:
  struct OpenContainer {
    Container kind;
    std::vector<std::string> members;
    std::string key;
  };

  std::vector<OpenContainer> open_;
  size_t bytes_ = 0;
  std::optional<Value> result_;
};

}  // namespace ged
