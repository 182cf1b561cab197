// Functions of a graph that is a molecule. RDKit does their work, in the child process.
#include "core/error.hpp"
#include "extension/readers/text_input.hpp"
#include "extension/server/conversions.hpp"

using namespace pg_ged;

namespace {

// The result is a graph, or text in ASCII.
Datum result_of_task(FunctionCallInfo fcinfo, ged::TaskName task) {
  const std::string_view graph = bytes_of(PG_GETARG_DATUM(0));
  return guarded([&] {
    const std::string result = run_on_molecule(task, graph);
    return call_server([&] { return varlena_of(result); });
  });
}

}  // namespace

SQL_FUNCTION(graph_to_smiles) { return result_of_task(fcinfo, ged::kWriteSmiles); }
SQL_FUNCTION(graph_to_molblock) { return result_of_task(fcinfo, ged::kWriteMolblock); }
SQL_FUNCTION(graph_parent) { return result_of_task(fcinfo, ged::kFindParent); }
SQL_FUNCTION(graph_tautomer) { return result_of_task(fcinfo, ged::kFindTautomer); }

SQL_FUNCTION(ged_transform) {
  const std::string_view a = bytes_of(PG_GETARG_DATUM(0));
  const std::string_view b = bytes_of(PG_GETARG_DATUM(1));
  const int context = PG_GETARG_INT32(2);
  return guarded([&] {
    if (context < 0)
      throw ged::Error(ged::ErrorKind::bad_argument, "context must be at least 0, not " + std::to_string(context));
    const std::string text = run_on_molecule(ged::kDescribeChange, ged::change_request(a, b, context));
    return call_server([&] { return varlena_of(text); });
  });
}
