#include "extension/readers/costs_input.hpp"

#include "core/cost/costs_json.hpp"
#include "core/cost/near_misses.hpp"
#include "core/error.hpp"
#include "extension/readers/json.hpp"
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

ged::RealCosts read_real_costs(Jsonb* costs) {
  ged::CostsReader reader;
  walk_jsonb(costs, reader);
  return noting_near_miss(reader.finish());
}

}  // namespace pg_ged
