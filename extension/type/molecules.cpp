// Functions of a graph that is a molecule. RDKit does their work, in the child process.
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
