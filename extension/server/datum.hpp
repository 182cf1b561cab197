#pragma once

#include "extension/server/headers.hpp"

// Conversions between datums and bytes. All are on the server side of the fence.
namespace pg_ged {

// The contents of a variable-length value. A detoasted copy belongs to the current memory context.
inline std::string_view bytes_of(Datum datum) {
  CHECK_FOR_INTERRUPTS();
  const varlena* value = PG_DETOAST_DATUM_PACKED(datum);
  return {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

// A graph, or text that is already in the database's encoding.
inline Datum varlena_of(std::string_view bytes) {
  return PointerGetDatum(cstring_to_text_with_len(bytes.data(), static_cast<int>(bytes.size())));
}

// Labels are stored in UTF-8, whatever the database's encoding.
inline std::string_view in_database_encoding(std::string_view label) {
  const char* converted = pg_any_to_server(label.data(), static_cast<int>(label.size()), PG_UTF8);
  return converted == label.data() ? label : converted;
}

inline Datum text_of_label(std::string_view label) { return varlena_of(in_database_encoding(label)); }

// The rows of a set-returning function, stored at once.
class RowSink {
 public:
  explicit RowSink(FunctionCallInfo fcinfo) {
    InitMaterializedSRF(fcinfo, 0);
    result_ = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
    row_memory_ = AllocSetContextCreate(CurrentMemoryContext, "pg_ged row", ALLOCSET_SMALL_SIZES);
  }

  // make_row returns an array of optional datums; what it allocates is freed after each row.
  template <class MakeRow>
  void add(MakeRow make_row) const {
    CHECK_FOR_INTERRUPTS();
    MemoryContext outer = MemoryContextSwitchTo(row_memory_);
    const auto row = make_row();
    constexpr size_t kColumns = std::tuple_size_v<decltype(row)>;
    Datum values[kColumns];
    bool nulls[kColumns];
    for (size_t i = 0; i < kColumns; ++i) {
      values[i] = row[i].value_or(0);
      nulls[i] = !row[i];
    }
    tuplestore_putvalues(result_->setResult, result_->setDesc, values, nulls);
    MemoryContextSwitchTo(outer);
    MemoryContextReset(row_memory_);
  }

 private:
  ReturnSetInfo* result_;
  MemoryContext row_memory_;
};

template <size_t Columns>
using Row = std::array<std::optional<Datum>, Columns>;

}  // namespace pg_ged
