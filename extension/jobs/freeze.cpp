#include "extension/jobs/freeze.hpp"

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

namespace pg_ged {
namespace {

constexpr size_t kMostIdBytes = 1000;
constexpr size_t kMostIndexedBytes = size_t{1} << 30;
// A graph can take megabytes, and an id little.
constexpr int kFetchedRows = 64;
constexpr int kFetchedPairs = 256;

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

// Server side. Turns rows into fields. Its caller owns the writer, since an error skips destructors here.
class RowFreezer {
 public:
  RowFreezer(const InputQuery& query, TupleDesc columns, ChunkWriter& writer) : query_(query), writer_(writer) {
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
      guarded([&] { write(fields); });
      if (query_.index != nullptr) add_to_index(row);
    }
    MemoryContextSwitchTo(outer);
    MemoryContextReset(row_memory_);
  }

  // C++ side.
  void write(std::span<ged::job::Field> fields) {
    for (size_t i = 0; query_.shared_graphs != nullptr && i < fields.size(); ++i) {
      if (query_.columns[i] == Column::graph && fields[i]) fields[i] = query_.shared_graphs->field_for(*fields[i]);
    }
    writer_.add_row(fields);
  }

  void add_to_index(const TupleTableSlot* row) {
    if (writer_.memory_bytes() > kMostIndexedBytes) {
      ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
              errmsg("the graphs for pairs that are given by id are above the limit of 1 GB"),
              errhint("Leave out the graphs that no pair has, or return both graphs of each pair in one query."));
    }
    query_.index->add(row->tts_values[0], row->tts_isnull[0]);
  }

  const InputQuery& query_;
  ChunkWriter& writer_;
  FmgrInfo outputs_[kMostColumns];
  MemoryContext row_memory_;
};

void freeze_sorted(Portal query, TupleDesc columns, RowFreezer& freezer) {
  Tuplesortstate* sort = start_sort(columns);
  for_each_fetch(query, kFetchedRows, [&](auto next) {
    while (TupleTableSlot* row = next()) tuplesort_puttupleslot(sort, row);
  });
  tuplesort_performsort(sort);
  TupleTableSlot* slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
  const auto next = [&] { return tuplesort_gettupleslot(sort, true, false, slot, nullptr) ? slot : nullptr; };
  while (freezer.add_rows(next)) continue;
  ExecDropSingleTupleTableSlot(slot);
  tuplesort_end(sort);
}

// Server side. An id points into the fetched rows, which last for the whole call.
template <class Next>
void freeze_fetched_pairs(Next next, std::span<IdIndex::Finder, 2> finders, ChunkWriter& writer) {
  std::optional<IdIndex::Finder::Lookup> lookups[kFetchedPairs][2];
  int count = 0;
  for (TupleTableSlot* row = nullptr; (row = next()) != nullptr; ++count) {
    slot_getallattrs(row);
    for (const int side : {0, 1}) {
      if (!row->tts_isnull[side]) lookups[count][side] = finders[side].start(row->tts_values[side]);
    }
  }
  for (const auto& ends : std::span(lookups, count)) {
    CHECK_FOR_INTERRUPTS();
    const auto row_of = [&](int side) {
      return ends[side] ? finders[side].row_of(*ends[side]) : ged::job::kNullRow;
    };
    guarded([&, pair = ged::job::NumberedPair{row_of(0), row_of(1)}] { writer.add_pair(pair); });
  }
}

const char* type_in_ddl(Form_pg_attribute column) {
  const char* type = format_type_extended(column->atttypid, column->atttypmod,
                                          FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY);
  if (column->attcollation == InvalidOid || column->attcollation == get_typcollation(column->atttypid)) return type;
  return psprintf("%s COLLATE %s", type, generate_collation_name(column->attcollation));
}

}  // namespace

FrozenInput freeze_query(int64_t job, const InputQuery& query) {
  ChunkWriter writer(job, query.input);
  const char* id_type = call_server([&] {
    check_columns(query.query, query.columns);
    // The query's own goes when it is closed.
    TupleDesc columns = CreateTupleDescCopy(query.query->tupDesc);
    if (query.index != nullptr) query.index->start(TupleDescAttr(columns, 0));
    RowFreezer freezer(query, columns, writer);
    if (query.sorts_by_id) {
      freeze_sorted(query.query, columns, freezer);
    } else {
      for_each_fetch(query.query, kFetchedRows, [&](auto next) { freezer.add_rows(next); });
    }
    if (query.index != nullptr) query.index->finish();
    return type_in_ddl(TupleDescAttr(columns, 0));
  });
  return {writer.finish(), id_type};
}

ged::job::InputSize freeze_pairs(int64_t job, Portal query, const IdIndex& left, const IdIndex& right) {
  ChunkWriter writer(job, ged::job::Input::pairs);
  call_server([&] {
    check_columns(query, std::array{Column::id, Column::id});
    IdIndex::Finder finders[] = {{left, SPI_gettypeid(query->tupDesc, 1)},
                                 {right, SPI_gettypeid(query->tupDesc, 2)}};
    MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "pg_ged pairs", ALLOCSET_DEFAULT_SIZES);
    for_each_fetch(query, kFetchedPairs, [&](auto next) {
      MemoryContext outer = MemoryContextSwitchTo(scratch);
      freeze_fetched_pairs(next, finders, writer);
      MemoryContextSwitchTo(outer);
      MemoryContextReset(scratch);
    });
  });
  return writer.finish();
}

}  // namespace pg_ged
