#include "extension/jobs/freeze.hpp"

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

namespace pg_ged {
namespace {

constexpr size_t kMostIdBytes = 1000;
constexpr int kFetchedRows = 64;

const char* name_of_column(Column column) {
  return column == Column::id ? "an id" : column == Column::graph ? "a graph" : "a number";
}

bool is_of_kind(Oid type, Column column) {
  if (column == Column::id) return get_typtype(type) != TYPTYPE_PSEUDO;
  if (column == Column::number) return TypeCategory(type) == TYPCATEGORY_NUMERIC;
  return getBaseType(type) == GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("graph"),
                                              ObjectIdGetDatum(extension_schema()));
}

void check_columns(TupleDesc found, std::span<const Column> wanted) {
  StringInfoData list;
  initStringInfo(&list);
  for (const Column column : wanted)
    appendStringInfo(&list, "%s%s", list.len > 0 ? ", " : "", name_of_column(column));
  if (found->natts != std::ssize(wanted)) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("the query must return %zu columns (%s), not %d", wanted.size(), list.data, found->natts));
  }
  for (int i = 0; i < found->natts; ++i) {
    const Oid type = SPI_gettypeid(found, i + 1);
    if (is_of_kind(type, wanted[i])) continue;
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column %d of the query must be %s, but has type %s", i + 1, name_of_column(wanted[i]),
                   format_type_be(type)),
            errhint("The columns are: %s. Add a cast, such as ::graph.", list.data));
  }
}

Portal open_query(std::string_view text) {
  SPIPlanPtr plan = SPI_prepare(pnstrdup(text.data(), text.size()), 0, nullptr);
  if (!SPI_is_cursor_plan(plan)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a job's input must be one query that returns rows"));
  }
  return SPI_cursor_open(nullptr, plan, nullptr, nullptr, true);
}

// Equal ids are ordered by their graphs, so that the order of the query's rows leaves no trace.
Tuplesortstate* start_sort(TupleDesc columns) {
  AttrNumber numbers[] = {1, 2};
  Oid operators[2];
  Oid collations[2];
  bool nulls_first[2] = {};
  for (int i = 0; i < 2; ++i) {
    const Form_pg_attribute column = TupleDescAttr(columns, i);
    get_sort_group_operators(column->atttypid, true, false, false, &operators[i], nullptr, nullptr, nullptr);
    collations[i] = column->attcollation;
  }
  return tuplesort_begin_heap(columns, 2, numbers, operators, collations, nulls_first, maintenance_work_mem,
                              nullptr, TUPLESORT_NONE);
}

// Server side. Packs rows into chunks. Its caller owns the chunk, since an error skips destructors here.
class ChunkPacker {
 public:
  ChunkPacker(int64_t job, const InputQuery& query, TupleDesc columns, std::string& chunk, FrozenInput& frozen)
      : job_(job), query_(query), chunk_(chunk), frozen_(frozen) {
    for (int i = 0; i < columns->natts; ++i) {
      Oid output = InvalidOid;
      bool is_varlena = false;
      getTypeOutputInfo(SPI_gettypeid(columns, i + 1), &output, &is_varlena);
      fmgr_info(output, &outputs_[i]);
    }
    row_memory_ = AllocSetContextCreate(CurrentMemoryContext, "pg_ged frozen row", ALLOCSET_DEFAULT_SIZES);
  }

  // Calls next() for up to kFetchedRows rows, and says whether there may be more.
  template <class Next>
  bool add_rows(Next next) {
    // The worker reads the ids back under other settings than this session's.
    const int settings = NewGUCNestLevel();
    if (DateStyle != USE_ISO_DATES) set_for_now("datestyle", "ISO");
    if (IntervalStyle != INTSTYLE_POSTGRES) set_for_now("intervalstyle", "postgres");
    if (extra_float_digits < 1) set_for_now("extra_float_digits", "3");
    set_for_now("search_path", "pg_catalog");
    int rows = 0;
    for (TupleTableSlot* row = nullptr; rows < kFetchedRows && (row = next()) != nullptr; ++rows) add(row);
    AtEOXact_GUC(true, settings);
    return rows == kFetchedRows;
  }

  void flush() {
    if (chunk_rows_ == 0) return;
    guarded([&] { store_chunk(job_, query_.input, frozen_.chunks++, chunk_); });
    chunk_.clear();
    chunk_rows_ = 0;
  }

 private:
  static constexpr int kMostColumns = 3;

  std::string_view id_field(Datum id, int column) {
    const std::string_view text = OutputFunctionCall(&outputs_[column], id);
    if (text.size() > kMostIdBytes) {
      ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
              errmsg("an id of %zu bytes is above the limit of %zu", text.size(), kMostIdBytes));
    }
    auto* escaped = static_cast<char*>(palloc(2 * text.size()));
    char* end = escaped;
    for (const char c : text) {
      const char letter = c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c;
      if (letter != c || c == '\\') *end++ = '\\';
      *end++ = letter;
    }
    return {escaped, end};
  }

  std::string_view number_field(Datum value, int column) {
    char* text = OutputFunctionCall(&outputs_[column], value);
    auto* number = static_cast<double*>(palloc(sizeof(double)));
    *number = DatumGetFloat8(DirectFunctionCall1(float8in, CStringGetDatum(text)));
    return {reinterpret_cast<const char*>(number), sizeof *number};
  }

  ged::job::Field field_of(const TupleTableSlot* row, int column) {
    const Column kind = query_.columns[column];
    if (row->tts_isnull[column]) return kind == Column::id ? ged::job::Field("\\N") : std::nullopt;
    const Datum value = row->tts_values[column];
    return kind == Column::id      ? id_field(value, column)
           : kind == Column::graph ? bytes_of(value)
                                   : number_field(value, column);
  }

  void add(TupleTableSlot* row) {
    CHECK_FOR_INTERRUPTS();
    slot_getallattrs(row);
    MemoryContext outer = MemoryContextSwitchTo(row_memory_);
    std::array<ged::job::Field, kMostColumns> storage;
    const std::span fields(storage.data(), query_.columns.size());
    for (int i = 0; i < std::ssize(fields); ++i) fields[i] = field_of(row, i);
    if (!query_.skips_nulls || std::ranges::all_of(fields, &ged::job::Field::has_value)) {
      guarded([&] {
        for (const ged::job::Field& field : fields) ged::job::append_field(chunk_, field);
      });
      ++frozen_.rows;
      if (++chunk_rows_ == ged::job::kMostChunkRows || chunk_.size() >= ged::job::kChunkBytes) flush();
    }
    MemoryContextSwitchTo(outer);
    MemoryContextReset(row_memory_);
  }

  int64_t job_;
  const InputQuery& query_;
  std::string& chunk_;
  FrozenInput& frozen_;
  int chunk_rows_ = 0;
  FmgrInfo outputs_[kMostColumns];
  MemoryContext row_memory_;
};

// Calls use(next) for each few rows of the cursor; next() gives a row, or null after the last of them.
template <class Use>
void for_each_fetch(Portal cursor, Use use) {
  TupleTableSlot* slot = MakeSingleTupleTableSlot(CreateTupleDescCopy(cursor->tupDesc), &TTSOpsHeapTuple);
  for (uint64 count = kFetchedRows; count == kFetchedRows;) {
    SPI_cursor_fetch(cursor, true, kFetchedRows);
    SPITupleTable* fetched = SPI_tuptable;
    count = SPI_processed;
    uint64 taken = 0;
    use([&] { return taken < count ? ExecStoreHeapTuple(fetched->vals[taken++], slot, false) : nullptr; });
    SPI_freetuptable(fetched);
  }
  ExecDropSingleTupleTableSlot(slot);
}

void pack_sorted(Portal cursor, ChunkPacker& packer) {
  Tuplesortstate* sort = start_sort(cursor->tupDesc);
  for_each_fetch(cursor, [&](auto next) {
    while (TupleTableSlot* row = next()) tuplesort_puttupleslot(sort, row);
  });
  tuplesort_performsort(sort);
  TupleTableSlot* slot = MakeSingleTupleTableSlot(CreateTupleDescCopy(cursor->tupDesc), &TTSOpsMinimalTuple);
  const auto next = [&] { return tuplesort_gettupleslot(sort, true, false, slot, nullptr) ? slot : nullptr; };
  while (packer.add_rows(next)) continue;
  ExecDropSingleTupleTableSlot(slot);
  tuplesort_end(sort);
}

const char* type_in_ddl(Form_pg_attribute column) {
  const char* type = format_type_extended(column->atttypid, column->atttypmod,
                                          FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY);
  if (column->attcollation == InvalidOid || column->attcollation == get_typcollation(column->atttypid)) return type;
  return psprintf("%s COLLATE %s", type, generate_collation_name(column->attcollation));
}

}  // namespace

void store_chunk(int64_t job, ged::job::Input input, int64_t number, std::string_view bytes) {
  run_as_owner("INSERT INTO @.ged_job_input VALUES ($1, $2, $3, $4)",
               {job, static_cast<int64_t>(input), number, Bytes{bytes}});
}

FrozenInput freeze_query(int64_t job, const InputQuery& query) {
  FrozenInput frozen;
  std::string chunk;
  call_server([&] {
    SPI_connect();
    Portal cursor = open_query(query.text);
    // Pinned, so that a function in the query cannot close it.
    PinPortal(cursor);
    check_columns(cursor->tupDesc, query.columns);
    const char* id_type = type_in_ddl(TupleDescAttr(cursor->tupDesc, 0));
    guarded([&] { frozen.id_type = id_type; });

    ChunkPacker packer(job, query, cursor->tupDesc, chunk, frozen);
    if (query.sorts_by_id) {
      pack_sorted(cursor, packer);
    } else {
      for_each_fetch(cursor, [&](auto next) { packer.add_rows(next); });
    }
    packer.flush();
    UnpinPortal(cursor);
    SPI_cursor_close(cursor);
    SPI_finish();
  });
  return frozen;
}

}  // namespace pg_ged
