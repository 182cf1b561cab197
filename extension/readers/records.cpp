// Molecules, gSpan text and TUDataset files: one graph, or a whole file as rows.
#include "core/formats/gspan.hpp"
#include "core/formats/sdf.hpp"
#include "core/formats/smi.hpp"
#include "core/formats/tudataset.hpp"
#include "core/graph/codec.hpp"
#include "extension/readers/options.hpp"
#include "extension/readers/text_input.hpp"
#include "extension/server/conversions.hpp"

using namespace pg_ged;

namespace {

// RDKit takes exponential time over some nonsense, which must not hold up the rest of a file.
constexpr int kMostSecondsPerRecord = 5;

// Server side.
ged::GspanOptions gspan_options_of(FunctionCallInfo fcinfo) {
  return {PG_GETARG_BOOL(1), PG_GETARG_BOOL(2), option_of(fcinfo, 3), option_of(fcinfo, 4)};
}

Datum graph_of_molecule(FunctionCallInfo fcinfo, ged::Notation notation) {
  const std::string_view text = bytes_of(PG_GETARG_DATUM(0));
  const ged::MoleculeOptions options = molecule_options_of(fcinfo, notation);
  return guarded([&] { return graph_datum(read_molecule(text, options)); });
}

Datum properties_of(const ged::Record& record) {
  JsonbParseState* state = nullptr;
  const auto push = [&](JsonbIteratorToken token, std::string_view utf8) {
    const std::string_view text = in_database_encoding(utf8);
    JsonbValue value{jbvString, {}};
    value.val.string = {ged::count_of(text), const_cast<char*>(text.data())};
    pushJsonbValue(&state, token, &value);
  };
  pushJsonbValue(&state, WJB_BEGIN_OBJECT, nullptr);
  for (const auto& [key, value] : record.properties) {
    push(WJB_KEY, key);
    push(WJB_VALUE, value);
  }
  return JsonbPGetDatum(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, nullptr)));
}

// C++ side. Makes a row of each record, with either the graph that `read` encodes or the record's fault.
template <class Read>
ged::TakeRecord as_rows(const RowSink& rows, Read read) {
  return [&rows, read](const ged::Record& record) {
    std::string graph;
    std::string fault;
    try {
      if (record.error) throw ged::Error(*record.error);
      graph = read(record);
    } catch (const ged::Error& error) {
      if (error.kind() == ged::ErrorKind::unsupported) throw;
      fault = error.what() + (error.hint().empty() ? "" : ". " + error.hint());
    }
    call_server([&] {
      rows.add([&] {
        const auto unless_empty = [](std::string_view bytes) {
          return bytes.empty() ? std::nullopt : std::optional(varlena_of(bytes));
        };
        return Row<5>{Int32GetDatum(record.line), unless_empty(in_database_encoding(record.name)),
                      properties_of(record), unless_empty(graph), unless_empty(fault)};
      });
    });
  };
}

ged::TakeRecord as_molecule_rows(const RowSink& rows, ged::MoleculeOptions options) {
  return as_rows(rows, [options](const ged::Record& record) {
    return read_molecule(record.structure, options, kMostSecondsPerRecord);
  });
}

}  // namespace

SQL_FUNCTION(graph_from_smiles) { return graph_of_molecule(fcinfo, ged::Notation::smiles); }
SQL_FUNCTION(graph_from_molblock) { return graph_of_molecule(fcinfo, ged::Notation::molblock); }

SQL_FUNCTION(graph_from_gspan) {
  const std::string_view text = bytes_of(PG_GETARG_DATUM(0));
  const ged::GspanOptions options = gspan_options_of(fcinfo);
  return guarded([&] { return graph_datum(ged::encode(ged::parse_gspan(as_utf8(text), options))); });
}

SQL_FUNCTION(graphs_from_sdf) {
  const RowSink rows(fcinfo);
  const std::string_view text = bytes_of(PG_GETARG_DATUM(0));
  const ged::MoleculeOptions options = molecule_options_of(fcinfo, ged::Notation::molblock);
  guarded([&] { tell_remark(ged::for_each_sdf_record(as_utf8(text), as_molecule_rows(rows, options))); });
  PG_RETURN_VOID();
}

SQL_FUNCTION(graphs_from_smi) {
  const RowSink rows(fcinfo);
  const std::string_view text = bytes_of(PG_GETARG_DATUM(0));
  const ged::MoleculeOptions options = molecule_options_of(fcinfo, ged::Notation::smiles, 6);
  const ged::SmiColumns columns{bytes_of(PG_GETARG_DATUM(4)), bytes_of(PG_GETARG_DATUM(5))};
  guarded([&] {
    tell_remark(ged::for_each_smi_record(as_utf8(text), {as_utf8(columns.smiles), as_utf8(columns.name)},
                                         as_molecule_rows(rows, options)));
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(graphs_from_gspan) {
  const RowSink rows(fcinfo);
  const std::string_view text = bytes_of(PG_GETARG_DATUM(0));
  const ged::GspanOptions options = gspan_options_of(fcinfo);
  const auto read = [&](const ged::Record& record) {
    return ged::encode(ged::parse_gspan_record(record, options));
  };
  guarded([&] { ged::for_each_gspan_record(as_utf8(text), as_rows(rows, read)); });
  PG_RETURN_VOID();
}

SQL_FUNCTION(graphs_from_tudataset) {
  const RowSink rows(fcinfo);
  // The files hold only numbers, so their encoding does not matter.
  const auto file = [&](int argument) { return bytes_of(PG_GETARG_DATUM(argument)); };
  const ged::TuFiles files{file(0), file(1), file(2), file(3), file(4), file(5), file(6), file(7)};
  const ged::TuOptions options{PG_GETARG_BOOL(8), PG_GETARG_BOOL(9), PG_GETARG_BOOL(10), PG_GETARG_BOOL(11)};
  guarded([&] {
    ged::for_each_tu_record(files, options,
                            as_rows(rows, [](const ged::Record& record) { return std::string(record.structure); }));
  });
  PG_RETURN_VOID();
}
