#pragma once

#include <vector>

#include "core/cost/cost_model.hpp"
#include "core/graph/json_events.hpp"

// Costs as JSON, in UTF-8: {"node_sub": 2, "node_labels": {"Cl": {"del": 2, "sub": {"Br": 0.3}}}}.
namespace ged {

inline constexpr size_t kMostCostsJsonBytes = size_t{16} << 20;

// The key for all the types that a context does not list.
inline constexpr const char* kOtherTypes = "other";

RealCosts read_real_costs_json(std::string_view text);
inline CostModel read_costs_json(std::string_view text) { return CostModel(read_real_costs_json(text)); }

// All six constants, and the tables as they were given. Numbers are read back unchanged.
std::string write_costs_json(const RealCosts& costs);

// Checks and collects costs. Anything out of place is refused at once, so the nesting never passes four levels.
class CostsReader final : public JsonEvents {
 public:
  void open(Container container) override;
  void close() override { keys_.pop_back(); }
  void key(std::string_view name) override;
  void scalar(std::optional<Value> value) override;

  RealCosts finish() { return std::move(costs_); }

 private:
  bool is_among_attributes() const;
  bool is_among_contexts() const;
  bool expects_number() const;
  std::string place() const;
  [[noreturn]] void refuse_value() const;

  RealCosts costs_;
  std::vector<std::string> keys_;  // the latest key of each open object
};

}  // namespace ged
