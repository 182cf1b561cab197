#include "core/search/measure.hpp"

#include <cmath>
#include <sstream>

#include "core/error.hpp"

namespace ged {
namespace {

Method path_method_named(std::string_view name, bool has_model) {
  if (name == "auto") return Method::automatic;
  if (has_model) {
    if (name == "mata") return Method::mata;
    throw Error(ErrorKind::bad_argument, "unknown method " + quote(name) + " for a model",
                "With a model, the methods are auto and mata.");
  }
  if (name == "branch") return Method::branch;
  if (name == "soft") return Method::projection;
  throw Error(ErrorKind::bad_argument, "unknown method " + quote(name),
              "The methods are auto, branch and soft; mata needs a model.");
}

[[noreturn]] void refuse_option(const std::string& option, Method method, const char* hint = "") {
  constexpr const char* kNames[] = {"method auto without a model",
                                    "method branch",
                                    "method soft",
                                    "method mata",
                                    "measure exact",
                                    "measure soft",
                                    "measure predict"};
  throw Error(ErrorKind::bad_argument, kNames[static_cast<int>(method)] + (" takes no " + option), hint);
}

}  // namespace

Method method_named(std::string_view method, bool has_model, std::string_view measure) {
  if (measure == "approx" || measure == "bounds") return path_method_named(method, has_model);
  if (measure != "exact" && measure != "soft" && measure != "predict") {
    throw Error(ErrorKind::bad_argument, "unknown measure " + quote(measure),
                "The measures are approx, bounds, exact, soft and predict.");
  }
  return measure == "exact" ? Method::exact : measure == "soft" ? Method::soft : Method::predict;
}

void Measure::check_ranges() const {
  if (!(effort >= 0 && effort <= kMostEffort)) {
    throw Error(ErrorKind::bad_argument,
                (std::ostringstream() << "effort is " << effort << ", but must be between 0 and "
                                      << static_cast<int>(kMostEffort))
                    .str());
  }
  if (top_k < 1)
    throw Error(ErrorKind::bad_argument, "top_k is " + std::to_string(top_k) + ", but must be at least 1");
  sharpness.check();
}

void Measure::check_options_apply(bool has_model) const {
  const Measure unset;
  const bool searches = method == Method::automatic || method == Method::mata;
  if (method == Method::predict && !has_model)
    throw Error(ErrorKind::bad_argument, "measure predict needs a model");
  if (has_model && !searches && method != Method::predict)
    refuse_option("model", method, "For learned costs, write costs => ged_costs(name).");
  if (method == Method::predict && !costs->is_unit())
    refuse_option("costs", method, "A model predicts the distance under unit costs.");
  if (effort != unset.effort && !searches) refuse_option("effort", method);
  if (top_k != unset.top_k && !(searches && has_model)) refuse_option("top_k", method);
  if (relative && (method == Method::soft || method == Method::predict)) refuse_option("relative", method);
  if ((sharpness.alpha != unset.sharpness.alpha || sharpness.beta != unset.sharpness.beta) &&
      method != Method::soft)
    refuse_option("alpha or beta", method, "They are options of measure soft.");
}

Cost Measure::greatest_cost(double value, Cost rebuild_cost) const {
  if (!relative || !(value >= 0)) return costs->greatest_within(value);
  if (value >= 1 || rebuild_cost == 0) return kInfiniteCost;
  auto cost = static_cast<Cost>(value * static_cast<double>(rebuild_cost));
  while (value_of(cost + 1, rebuild_cost) <= value) ++cost;
  while (value_of(cost, rebuild_cost) > value) --cost;
  return cost;
}

}  // namespace ged
