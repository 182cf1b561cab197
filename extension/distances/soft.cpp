#include "core/soft/soft.hpp"

#include <cmath>

#include "core/cost/costs_json.hpp"
#include "extension/distances/pair_call.hpp"

using namespace pg_ged;

namespace {

// As PairArguments, but the costs stay real numbers.
struct SoftArguments {
  ged::PreparedGraph first;
  ged::PreparedGraph second;
  CachedCosts<ged::CostVector> costs;
};

ged::Sharpness sharpness_of(FunctionCallInfo fcinfo) { return {PG_GETARG_FLOAT8(3), PG_GETARG_FLOAT8(4)}; }

// For functions with the arguments of ged_soft: calls use(arguments, assignment) on the C++ side.
template <class Use>
auto with_soft_assignment(FunctionCallInfo fcinfo, Use use) {
  const std::string_view a = bytes_of(PG_GETARG_DATUM(0));
  const std::string_view b = bytes_of(PG_GETARG_DATUM(1));
  Jsonb* costs = PG_GETARG_JSONB_P(2);
  auto& kept = kept_at<SoftArguments>(fcinfo->flinfo);
  return guarded([&] {
    return use(kept, ged::SoftAssignment(kept.first.load(a).graph(), kept.second.load(b).graph(),
                                         kept.costs.load(costs), sharpness_of(fcinfo)));
  });
}

// Server side. Writes a gradient in the shape of the costs. Going through text would take as long as finding it.
class GradientWriter {
 public:
  explicit GradientWriter(std::span<const double> gradient) : gradient_(gradient) {}

  Datum write(const ged::CostVector& costs) {
    pushJsonbValue(&state_, WJB_BEGIN_OBJECT, nullptr);
    add_kind(costs.edge_slots(),
             {"edge_del", "edge_ins", "edge_sub", "edge_labels", "edge_attributes", "edge_contexts"});
    add_kind(costs.node_slots(),
             {"node_del", "node_ins", "node_sub", "node_labels", "node_attributes", "node_contexts"});
    return JsonbPGetDatum(JsonbValueToJsonb(close()));
  }

 private:
  using Slots = ged::EditCosts<ged::Cost>;

  void add_kind(const Slots& slots, const std::array<std::string_view, 6>& keys) {
    add_slope(keys[0], slots.del);
    add_slope(keys[1], slots.ins);
    add_slope(keys[2], slots.sub);
    if (!slots.attributes.empty()) {
      open(keys[4]);
      for (const auto& [name, slot] : slots.attributes) add_slope(in_database_encoding(name), slot);
      close();
    }
    if (!slots.contexts.empty()) {
      open(keys[5]);
      for (const auto& [name, entry] : slots.contexts) add_context(name, entry);
      close();
    }
    if (slots.labels.empty()) return;
    open(keys[3]);
    for (const auto& [label, entry] : slots.labels) add_label(label, entry);
    close();
  }

  void add_context(std::string_view name, const Slots::ForContext& entry) {
    open(name);
    add_slope(ged::kOtherTypes, entry.other);
    for (const auto& [type, slot] : entry.types) add_slope(in_database_encoding(type), slot);
    close();
  }

  void add_label(std::string_view label, const Slots::ForLabel& entry) {
    const bool gives_substitutions = entry.sub.size() > entry.implied.size();
    if (!entry.del && !entry.ins && !gives_substitutions) return;
    open(in_database_encoding(label));
    if (entry.del) add_slope("del", *entry.del);
    if (entry.ins) add_slope("ins", *entry.ins);
    if (gives_substitutions) {
      open("sub");
      for (const auto& [other, slot] : entry.sub) {
        if (!entry.implied.contains(other)) add_slope(in_database_encoding(other), slot);
      }
      close();
    }
    close();
  }

  // To ten decimals, which is more than is accurate. The slope by a weight can be as large as the attribute is.
  static Numeric numeric_of(double slope) {
    if (std::abs(slope) > 1e8) return DatumGetNumeric(DirectFunctionCall1(float8_numeric, Float8GetDatum(slope)));
    int decimals = 10;
    int64 digits = std::llround(slope * 1e10);
    for (; decimals > 0 && digits % 10 == 0; --decimals) digits /= 10;
    return decimals == 0 ? int64_to_numeric(digits) : int64_div_fast_to_numeric(digits, decimals);
  }

  void add_slope(std::string_view key, ged::Cost slot) {
    JsonbValue slope{jbvNumeric, {}};
    slope.val.numeric = numeric_of(gradient_[slot]);
    add_key(key);
    pushJsonbValue(&state_, WJB_VALUE, &slope);
  }

  void add_key(std::string_view key) {
    CHECK_FOR_INTERRUPTS();
    JsonbValue name{jbvString, {}};
    name.val.string = {static_cast<int>(key.size()), const_cast<char*>(key.data())};
    pushJsonbValue(&state_, WJB_KEY, &name);
  }
  void open(std::string_view key) {
    add_key(key);
    pushJsonbValue(&state_, WJB_BEGIN_OBJECT, nullptr);
  }
  JsonbValue* close() { return pushJsonbValue(&state_, WJB_END_OBJECT, nullptr); }

  std::span<const double> gradient_;
  JsonbParseState* state_ = nullptr;
};

// Server side. Each node's rows come together, and the dummy's last.
void add_weights(const RowSink& rows, const ged::SoftAssignment& assignment, int a_nodes, int b_nodes) {
  for (int i = 0; i <= a_nodes; ++i) {
    for (int k = 0; k < b_nodes + static_cast<int>(i < a_nodes); ++k) {
      const int from = i < a_nodes ? i : ged::kNone;
      const int to = k < b_nodes ? k : ged::kNone;
      rows.add([&] {
        return Row<3>{i < a_nodes ? std::optional(Int32GetDatum(i)) : std::nullopt,
                      k < b_nodes ? std::optional(Int32GetDatum(k)) : std::nullopt,
                      Float8GetDatum(assignment.weight(from, to))};
      });
    }
  }
}

}  // namespace

SQL_FUNCTION(ged_soft) {
  PG_RETURN_FLOAT8(with_soft_assignment(
      fcinfo,
      [](SoftArguments& /*arguments*/, const ged::SoftAssignment& assignment) { return assignment.value(); }));
}

SQL_FUNCTION(ged_soft_gradient) {
  return with_soft_assignment(fcinfo, [](SoftArguments& arguments, ged::SoftAssignment&& assignment) {
    const std::vector<double> gradient = std::move(assignment).gradient();
    return call_server([&] { return GradientWriter(gradient).write(arguments.costs.model()); });
  });
}

SQL_FUNCTION(ged_soft_matching) {
  const RowSink rows(fcinfo);
  with_soft_assignment(fcinfo, [&](SoftArguments& arguments, const ged::SoftAssignment& assignment) {
    call_server([&] {
      add_weights(rows, assignment, arguments.first.graph().node_count(), arguments.second.graph().node_count());
    });
  });
  PG_RETURN_VOID();
}
