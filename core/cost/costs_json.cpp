#include "core/cost/costs_json.hpp"

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

// What the keys at each depth name, as in node_labels, Cl, sub, Br.
enum CostsDepth : size_t { kOfKind = 1, kOfLabel, kOfEdit, kOfOtherLabel };

constexpr size_t kMostContexts = 16;

[[noreturn]] void refuse_costs(const std::string& cause, const char* hint = "") {
  throw Error(ErrorKind::bad_argument, "invalid costs: " + cause, hint);
}

bool is_edit_name(std::string_view name) { return name == "sub" || name == "del" || name == "ins"; }

void add_substitution(EditCosts<double>& costs, const std::string& from, const std::string& to, double cost) {
  if (from == to && cost != 0) refuse_costs("keeping label " + quote(from) + " is no edit, and cannot have a cost");
  if (costs.labels[from].sub.emplace(to, cost).first->second != cost) {
    refuse_costs("substituting " + quote(from) + " and " + quote(to) + " is given two costs",
                 "A substitution given in one direction holds for both.");
  }
  costs.labels[from].implied.erase(to);
  if (costs.labels[to].sub.emplace(from, cost).second) costs.labels[to].implied.insert(from);
}

void write_costs_of_kind(const EditCosts<double>& costs, const std::string& prefix, nlohmann::json& into) {
  into[prefix + "sub"] = costs.sub;
  into[prefix + "del"] = costs.del;
  into[prefix + "ins"] = costs.ins;
  for (const auto& [name, weight] : costs.attributes) into[prefix + "attributes"][name] = weight;
  for (const auto& [name, given] : costs.contexts) {
    nlohmann::json& entry = into[prefix + "contexts"][name] = given.types;
    entry[kOtherTypes] = given.other;
  }
  for (const auto& [label, given] : costs.labels) {
    poll();
    nlohmann::json entry;
    if (given.del) entry["del"] = *given.del;
    if (given.ins) entry["ins"] = *given.ins;
    for (const auto& [other, cost] : given.sub) {
      poll();
      if (!given.implied.contains(other)) entry["sub"][other] = cost;
    }
    if (!entry.is_null()) into[prefix + "labels"][label] = std::move(entry);
  }
}

}  // namespace

bool CostsReader::is_among_attributes() const { return !keys_.empty() && keys_[0].ends_with("attributes"); }

bool CostsReader::is_among_contexts() const { return !keys_.empty() && keys_[0].ends_with("contexts"); }

bool CostsReader::expects_number() const {
  if (is_among_contexts()) return keys_.size() == kOfEdit;
  if (keys_.size() == kOfKind) return !keys_.back().ends_with("labels") && !is_among_attributes();
  if (is_among_attributes()) return true;
  return keys_.size() == kOfEdit ? keys_.back() != "sub" : keys_.size() == kOfOtherLabel;
}

std::string CostsReader::place() const {
  if (keys_.size() <= kOfKind) return keys_.empty() ? "the argument" : keys_[0];
  if (is_among_attributes()) return "the weight of attribute " + quote(keys_[1]);
  return (keys_.size() == kOfLabel ? "the entry" : quote(keys_[2])) +
         (is_among_contexts() ? " of context " : " of label ") + quote(keys_[1]);
}

void CostsReader::refuse_value() const {
  refuse_costs(place() + (expects_number() ? " must be a finite number" : " must be a JSON object"));
}

void CostsReader::open(Container container) {
  if (container == Container::array || expects_number()) refuse_value();
  keys_.emplace_back();
}

void CostsReader::key(std::string_view name) {
  keys_.back() = name;
  if (keys_.size() == kOfKind) {
    const std::string_view edit = name.starts_with("node_") || name.starts_with("edge_") ? name.substr(5) : "";
    if (edit == "labels" || edit == "attributes" || edit == "contexts" || is_edit_name(edit)) return;
    refuse_costs(
        "unknown key " + quote(name),
        "The keys are node_sub, node_del, node_ins, edge_sub, edge_del, edge_ins, node_labels, edge_labels, "
        "node_attributes, edge_attributes, node_contexts and edge_contexts.");
  }
  if (keys_.size() == kOfEdit && !is_among_contexts() && !is_edit_name(name)) {
    refuse_costs("unknown key " + place(), "A label's keys are del, ins and sub.");
  }
}

void CostsReader::scalar(std::optional<Value> value) {
  const auto* whole = value ? std::get_if<int64_t>(&*value) : nullptr;
  if (!expects_number() || !(whole != nullptr || (value && std::holds_alternative<double>(*value)))) refuse_value();
  const double cost = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(*value);
  if (cost < 0) refuse_costs(place() + " is negative");
  EditCosts<double>& costs = keys_[0].starts_with("node_") ? costs_.nodes : costs_.edges;
  const std::string& name = keys_.back();
  if (keys_.size() == kOfKind) {
    (name.ends_with("sub") ? costs.sub : name.ends_with("del") ? costs.del : costs.ins) = cost;
  } else if (is_among_attributes()) {
    costs.attributes[name] = cost;
  } else if (is_among_contexts()) {
    EditCosts<double>::ForContext& context = costs.contexts[keys_[1]];
    (name == kOtherTypes ? context.other : context.types[name]) = cost;
    if (costs.contexts.size() > kMostContexts)
      throw Error(ErrorKind::limit_exceeded, "the costs have more than 16 contexts of nodes or of edges");
  } else if (keys_.size() == kOfEdit) {
    (name == "del" ? costs.labels[keys_[1]].del : costs.labels[keys_[1]].ins) = cost;
  } else {
    add_substitution(costs, keys_[1], name, cost);
  }
}

RealCosts read_real_costs_json(std::string_view text) {
  if (text.size() > kMostCostsJsonBytes) throw Error(ErrorKind::limit_exceeded, "the costs are longer than 16 MB");
  CostsReader reader;
  parse_json_events(text, reader);
  return reader.finish();
}

std::string write_costs_json(const RealCosts& costs) {
  nlohmann::json written;
  write_costs_of_kind(costs.nodes, "node_", written);
  write_costs_of_kind(costs.edges, "edge_", written);
  return written.dump();
}

}  // namespace ged
