#pragma once

#include "core/error.hpp"
#include "core/graph/annotations.hpp"
#include "core/interrupt.hpp"
#include "extension/server/headers.hpp"

namespace pg_ged {

// C++ side. The server's check raises nothing.
inline void check_utf8(const ged::Graph& graph, ged::ErrorKind kind) {
  const auto check = [&](std::string_view text, const char* what) {
    ged::poll();
    if (pg_encoding_verifymbstr(PG_UTF8, text.data(), ged::count_of(text)) != ged::count_of(text)) {
      throw ged::Error(kind, std::string("invalid graph value: ") + what + " is not UTF-8");
    }
  };
  for (const ged::Dictionary* names : {&graph.node_names, &graph.edge_names}) {
    for (int label = 0; label < names->size(); ++label) check((*names)[label], "a label");
  }
  ged::Annotations::of(graph).for_each_value([&](std::string_view attribute, const ged::Value& value) {
    check(attribute, "the name of an attribute");
    if (ged::text_size_of(value) > 0) check(ged::text_of(value), "a node id or an attribute");
  });
}

}  // namespace pg_ged
