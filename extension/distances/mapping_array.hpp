#pragma once

#include "core/graph/graph.hpp"
#include "extension/server/headers.hpp"

namespace pg_ged {

// Server side. Subscripted from 0, as nodes are numbered, and with NULL for a deleted node.
inline Datum array_of(const ged::Mapping& mapping) {
  int size = ged::count_of(mapping);
  int first_subscript = 0;
  auto* images = static_cast<Datum*>(palloc(size * sizeof(Datum)));
  auto* deleted = static_cast<bool*>(palloc(size));
  for (int node = 0; node < size; ++node) {
    images[node] = Int32GetDatum(mapping[node]);
    deleted[node] = mapping[node] == ged::kNone;
  }
  return PointerGetDatum(
      construct_md_array(images, deleted, 1, &size, &first_subscript, INT4OID, sizeof(int32), true, TYPALIGN_INT));
}

}  // namespace pg_ged
