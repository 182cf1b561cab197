#include "extension/readers/json.hpp"

#include "core/formats/json_reader.hpp"
#include "extension/readers/options.hpp"

using namespace pg_ged;

namespace {

// A longer text is refused for its length, or ignored, so it need not be copied whole.
std::string_view string_of(const JsonbValue& value) {
  constexpr int kMostBytes = 4 * ged::kMostValueBytes + 8;
  const auto [size, text] = value.val.string;
  return as_utf8({text, static_cast<size_t>(size <= kMostBytes ? size : pg_mbcliplen(text, size, kMostBytes))});
}

std::optional<ged::Value> scalar_of(const JsonbValue& value) {
  if (value.type == jbvString) return std::string(string_of(value));
  if (value.type == jbvBool) return value.val.boolean;
  if (value.type != jbvNumeric) return std::nullopt;
  char* digits = call_server([&] { return numeric_normalize(value.val.numeric); });
  const std::string text = digits;
  pfree(digits);
  return ged::parse_number(text).value_or(text);
}

}  // namespace

void pg_ged::walk_jsonb(Jsonb* document, ged::JsonEvents& events) {
  JsonbIterator* iterator = call_server([&] { return JsonbIteratorInit(&document->root); });
  for (JsonbValue value;;) {
    ged::poll();
    const JsonbIteratorToken token = call_server([&] { return JsonbIteratorNext(&iterator, &value, false); });
    if (token == WJB_DONE) return;
    if (token == WJB_BEGIN_OBJECT || token == WJB_BEGIN_ARRAY) {
      events.open(token == WJB_BEGIN_OBJECT ? ged::JsonEvents::Container::object
                                            : ged::JsonEvents::Container::array);
    } else if (token == WJB_END_OBJECT || token == WJB_END_ARRAY) {
      events.close();
    } else if (token == WJB_KEY) {
      events.key(string_of(value));
    } else {
      events.scalar(scalar_of(value));
    }
  }
}

SQL_FUNCTION(graph_from_json) {
  Jsonb* document = PG_GETARG_JSONB_P(0);
  const ged::ReadOptions options = read_options_of(fcinfo);
  return guarded([&] {
    ged::JsonGraphReader reader(in_utf8(options));
    walk_jsonb(document, reader);
    const ged::RemarkedGraph result = reader.finish();
    tell_remark(result.remark);
    return graph_datum(ged::encode(result.graph));
  });
}
