#pragma once

#include "core/error.hpp"
#include "core/graph/graph.hpp"
#include "core/interrupt.hpp"
#include "extension/server/headers.hpp"

namespace pg_ged {

// C++ side, and safe in a child process: the server's check raises nothing.
inline void check_utf8(const ged::Graph& graph, ged::ErrorKind kind) {
  for (const ged::Dictionary* names : {&graph.node_names, &graph.edge_names}) {
    for (int label = 0; label < names->size(); ++label) {
      ged::poll();
      const std::string_view name = (*names)[label];
      if (pg_encoding_verifymbstr(PG_UTF8, name.data(), ged::count_of(name)) != ged::count_of(name)) {
        throw ged::Error(kind, "invalid graph value: a label is not UTF-8");
      }
    }
  }
}

}  // namespace pg_ged
