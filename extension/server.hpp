#pragma once

// PostgreSQL's headers, and every difference between the supported versions (15 to 18).
// They redefine names such as printf, so the standard headers that use those come first.
#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Version 15 leaves exporting to the compiler's default, which this library turns off.
#define PGDLLEXPORT __attribute__((visibility("default")))

extern "C" {
#include "postgres.h"

#include "access/amapi.h"
#include "access/amvalidate.h"
#include "access/generic_xlog.h"
#include "access/htup_details.h"
#include "access/reloptions.h"
#include "access/relscan.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "access/xloginsert.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_opclass.h"
#include "catalog/pg_type.h"
#include "commands/progress.h"
#include "commands/vacuum.h"
#include "common/hashfn.h"
#include "executor/executor.h"
#include "fmgr.h"
#include "funcapi.h"
#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "storage/latch.h"
#include "storage/lmgr.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/numeric.h"
#include "utils/rel.h"
#include "utils/selfuncs.h"
#include "utils/snapmgr.h"
#include "utils/spccache.h"
#include "utils/syscache.h"
#include "utils/tuplestore.h"
}

#if PG_VERSION_NUM < 150000
#error "pg_ged needs PostgreSQL 15 or later"
#endif

namespace pg_ged {

// Lets pg_input_is_valid() and COPY's ON_ERROR take the error, in versions that have them.
inline void report_input_error([[maybe_unused]] Node* context, ErrorData* error) {
#if PG_VERSION_NUM >= 160000
  if (ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_DATA_EXCEPTION ||
      error->sqlerrcode == ERRCODE_PROGRAM_LIMIT_EXCEEDED) {
    errsave(context, errcode(error->sqlerrcode), errmsg_internal("%s", error->message),
            error->hint != nullptr ? errhint("%s", error->hint) : 0);
    return;
  }
#endif
  ThrowErrorData(error);
}

inline void pause_vacuum() {
#if PG_VERSION_NUM >= 180000
  vacuum_delay_point(false);
#else
  vacuum_delay_point();
#endif
}

// From version 18 the count of disabled nodes outranks cost; two outrank a disabled sequential scan.
inline void mark_disabled([[maybe_unused]] IndexPath* path) {
#if PG_VERSION_NUM >= 180000
  path->path.disabled_nodes = 4;
#endif
}

inline void count_search(IndexScanDesc scan) {
  pgstat_count_index_scan(scan->indexRelation);
#if PG_VERSION_NUM >= 180000
  if (scan->instrument != nullptr) ++scan->instrument->nsearches;
#endif
}

}  // namespace pg_ged
