#include "extension/models/store.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;

namespace {

// A STABLE function is called again for each row, so a place in a query keeps the costs that it last read.
struct LearnedCosts {
  ModelChecksum checksum{};
  std::string jsonb;
};

}  // namespace

SQL_FUNCTION(ged_costs) {
  const std::string_view name = bytes_of(PG_GETARG_DATUM(0));
  auto& kept = kept_at<LearnedCosts>(fcinfo->flinfo);
  if (const ModelChecksum checksum = fetch_model_checksum(name, ged::ModelKind::costs); checksum != kept.checksum) {
    const std::string_view file = fetch_model(name, ged::ModelKind::costs);
    guarded([&] {
      const std::string text = json_for_server(ged::read_model(file, ged::ModelKind::costs).costs);
      kept.jsonb =
          call_server([&] { return bytes_of(DirectFunctionCall1(jsonb_in, CStringGetDatum(text.c_str()))); });
      kept.checksum = checksum;
    });
  }
  return varlena_of(kept.jsonb);
}
