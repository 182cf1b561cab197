#include "extension/distances/costs_input.hpp"

#include "core/cost/costs_json.hpp"
#include "extension/server/conversions.hpp"

namespace pg_ged {

// Walks the jsonb itself: its text can be far longer, and making that cannot be cancelled.
ged::RealCosts read_real_costs(Jsonb* costs) {
  ged::CostsReader reader;
  JsonbIterator* iterator = call_server([&] { return JsonbIteratorInit(&costs->root); });
  for (JsonbValue value;;) {
    const JsonbIteratorToken token = call_server([&] { return JsonbIteratorNext(&iterator, &value, false); });
    if (token == WJB_DONE) return reader.finish();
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
