#include "core/cost/costs_json.hpp"
#include "extension/models/store.hpp"
#include "extension/readers/costs_input.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;

SQL_FUNCTION(ged_export_model) { return varlena_of(fetch_model(bytes_of(PG_GETARG_DATUM(0)))); }

// Not strict: importing a file that was not found must not look like a success.
SQL_FUNCTION(ged_import_model) {
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
    ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("a model's name and file cannot be null"));
  store_model(bytes_of(PG_GETARG_DATUM(0)), GetUserId(), bytes_of(PG_GETARG_DATUM(1)));
  PG_RETURN_VOID();
}

SQL_FUNCTION(ged_import_costs) {
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
    ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("a model's name and costs cannot be null"));
  Jsonb* costs = PG_GETARG_JSONB_P(1);
  const Datum file = guarded([&] {
    ged::Model model;
    model.kind = ged::ModelKind::costs;
    model.costs = ged::write_costs_json(read_costs(costs).given());
    const std::string bytes = ged::write_model(model);
    return call_server([&] { return varlena_of(bytes); });
  });
  store_model(bytes_of(PG_GETARG_DATUM(0)), GetUserId(), bytes_of(file));
  PG_RETURN_VOID();
}

SQL_FUNCTION(ged_drop_model) {
  drop_model(bytes_of(PG_GETARG_DATUM(0)), GetUserId(), PG_GETARG_BOOL(1));
  PG_RETURN_VOID();
}

// Not strict: a model must not stay shared because of a NULL.
SQL_FUNCTION(ged_share_model) {
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
    ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("name and shared cannot be null"));
  share_model(bytes_of(PG_GETARG_DATUM(0)), PG_GETARG_BOOL(1));
  PG_RETURN_VOID();
}

SQL_FUNCTION(ged_models_to_dump) {
  InitMaterializedSRF(fcinfo, 0);
  dump_models(reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo)->setResult);
  PG_RETURN_VOID();
}
