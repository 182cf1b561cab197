#include "extension/readers/costs_input.hpp"

#include "core/cost/costs_json.hpp"
#include "core/cost/near_misses.hpp"
#include "core/error.hpp"
#include "extension/server/conversions.hpp"

namespace pg_ged {

namespace {

// Several places in a statement may read the same costs, and so may its parallel workers. One notice is enough.
ged::RealCosts noting_near_miss(ged::RealCosts costs) {
  static TimestampTz last_noted = 0;
  const std::optional<ged::NearMiss> miss = ged::find_near_miss(costs);
  if (miss && !IsParallelWorker() &&
      std::exchange(last_noted, GetCurrentStatementStartTimestamp()) != GetCurrentStatementStartTimestamp()) {
    const std::string message = "the costs name the label " + ged::quote(miss->given) +
                                ", which molecules write as " + ged::quote(miss->meant);
    call_server([&] { ereport(NOTICE, errmsg_internal("%s", message.c_str())); });
  }
  return costs;
}

}  // namespace

// Walks the jsonb itself: its text can be far longer, and making that cannot be cancelled.
ged::RealCosts read_real_costs(Jsonb* costs) {
  ged::CostsReader reader;
  JsonbIterator* iterator = call_server([&] { return JsonbIteratorInit(&costs->root); });
  for (JsonbValue value;;) {
    const JsonbIteratorToken token = call_server([&] { return JsonbIteratorNext(&iterator, &value, false); });
    if (token == WJB_DONE) return noting_near_miss(reader.finish());
    if (token == WJB_BEGIN_OBJECT) {
      reader.open_object();
    } else if (token == WJB_END_OBJECT) {
      reader.close_object();
    } else if (token == WJB_KEY) {
      reader.key(as_utf8({value.val.string.val, static_cast<size_t>(value.val.string.len)}));
    } else if (token == WJB_VALUE && value.type == jbvNumeric) {
      reader.number(call_server(
          [&] { return DatumGetFloat8(DirectFunctionCall1(numeric_float8, NumericGetDatum(value.val.numeric))); }));
    } else {
      reader.other_value();
    }
  }
}

}  // namespace pg_ged
