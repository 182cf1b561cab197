#include "extension/costs_input.hpp"

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "extension/crossing.hpp"

namespace pg_ged {
namespace {

using ged::quote;
using EditCosts = ged::EditCosts<double>;

[[noreturn]] void refuse(const std::string& cause, const char* hint = "") {
  throw ged::Error(ged::ErrorKind::bad_argument, "invalid costs: " + cause, hint);
}

// Calls visit(key, value) for each member, with keys in UTF-8 as labels are.
template <class Visit>
void for_each_member(const JsonbValue& object, const std::string& what, Visit visit) {
  if (object.type != jbvBinary || !JsonContainerIsObject(object.val.binary.data))
    refuse(what + " must be a JSON object");
  JsonbIterator* iterator = call_server([&] { return JsonbIteratorInit(object.val.binary.data); });
  JsonbValue value;
  const auto next = [&] { return call_server([&] { return JsonbIteratorNext(&iterator, &value, true); }); };
  next();
  while (next() == WJB_KEY) {
    ged::poll();
    const std::string key(as_utf8({value.val.string.val, static_cast<size_t>(value.val.string.len)}));
    next();
    visit(key, value);
  }
}

double read_cost(const JsonbValue& value, const std::string& what) {
  if (value.type != jbvNumeric) refuse(what + " must be a finite number");
  const double cost = call_server(
      [&] { return DatumGetFloat8(DirectFunctionCall1(numeric_float8, NumericGetDatum(value.val.numeric))); });
  if (cost < 0) refuse(what + " is negative");
  return cost;
}

void add_substitution(EditCosts& costs, const std::string& from, const std::string& to, double cost) {
  if (from == to && cost != 0) refuse("keeping label " + quote(from) + " is no edit, and cannot have a cost");
  if (costs.labels[from].sub.emplace(to, cost).first->second != cost) {
    refuse("substituting " + quote(from) + " and " + quote(to) + " is given two costs",
           "A substitution given in one direction holds for both.");
  }
  costs.labels[to].sub.emplace(from, cost);
}

void read_label(EditCosts& costs, const std::string& label, const JsonbValue& entry) {
  const std::string of_label = " of label " + quote(label);
  for_each_member(entry, "the entry" + of_label, [&](const std::string& key, const JsonbValue& value) {
    const std::string what = quote(key) + of_label;
    if (key == "del") {
      costs.labels[label].del = read_cost(value, what);
    } else if (key == "ins") {
      costs.labels[label].ins = read_cost(value, what);
    } else if (key == "sub") {
      for_each_member(value, what, [&](const std::string& other, const JsonbValue& cost) {
        add_substitution(costs, label, other, read_cost(cost, what));
      });
    } else {
      refuse("unknown key " + what, "A label's keys are del, ins and sub.");
    }
  });
}

}  // namespace

ged::CostModel read_costs(Jsonb* costs) {
  EditCosts nodes;
  EditCosts edges;
  JsonbValue root{jbvBinary, {}};
  root.val.binary = {static_cast<int>(VARSIZE(costs) - VARHDRSZ), &costs->root};
  for_each_member(root, "the argument", [&](const std::string& key, const JsonbValue& value) {
    EditCosts& of_kind = key.starts_with("node_") ? nodes : edges;
    const std::string edit = key.starts_with("node_") || key.starts_with("edge_") ? key.substr(5) : "";
    if (edit == "labels") {
      for_each_member(value, key, [&](const std::string& label, const JsonbValue& entry) {
        read_label(of_kind, label, entry);
      });
    } else if (edit == "sub" || edit == "del" || edit == "ins") {
      (edit == "sub" ? of_kind.sub : edit == "del" ? of_kind.del : of_kind.ins) = read_cost(value, key);
    } else {
      refuse(
          "unknown key " + quote(key),
          "The keys are node_sub, node_del, node_ins, edge_sub, edge_del, edge_ins, node_labels and edge_labels.");
    }
  });
  return {nodes, edges};
}

}  // namespace pg_ged
