#pragma once

#include "chemistry/interface.hpp"
#include "core/formats/named_builder.hpp"
#include "core/graph/codec.hpp"
#include "extension/server/conversions.hpp"

// What the readers of graphs with attributes share. Their arguments are the document, node_label, edge_label,
// undirected, drop_loops and merge_parallel.
namespace pg_ged {

// Server side. Until the extension is updated, the catalog of an earlier release passes fewer arguments.
inline bool option_of(FunctionCallInfo fcinfo, int argument) {
  return argument < PG_NARGS() && PG_GETARG_BOOL(argument);
}

// Server side. The attribute names are in the database's encoding.
inline ged::ReadOptions read_options_of(FunctionCallInfo fcinfo) {
  return {bytes_of(PG_GETARG_DATUM(1)), bytes_of(PG_GETARG_DATUM(2)), PG_GETARG_BOOL(3), PG_GETARG_BOOL(4),
          option_of(fcinfo, 5)};
}

// Server side. The readers of molecules take hydrogens, charges and largest_fragment after their text, and strict
// and parent last.
inline ged::MoleculeOptions molecule_options_of(FunctionCallInfo fcinfo, ged::Notation notation,
                                                int strict_argument = 4) {
  return {notation,
          option_of(fcinfo, 1),
          option_of(fcinfo, 2),
          option_of(fcinfo, 3),
          strict_argument >= PG_NARGS() || PG_GETARG_BOOL(strict_argument),
          option_of(fcinfo, strict_argument + 1)};
}

// C++ side.
inline ged::ReadOptions in_utf8(ged::ReadOptions options) {
  options.node_label = as_utf8(options.node_label);
  options.edge_label = as_utf8(options.edge_label);
  return options;
}

// C++ side.
inline void tell_remark(const std::string& remark) {
  if (!remark.empty()) call_server([&] { ereport(NOTICE, errmsg_internal("%s", remark.c_str())); });
}

}  // namespace pg_ged
