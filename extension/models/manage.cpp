#include "extension/models/store.hpp"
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

SQL_FUNCTION(ged_drop_model) {
  drop_model(bytes_of(PG_GETARG_DATUM(0)), GetUserId(), PG_GETARG_BOOL(1));
  PG_RETURN_VOID();
}
