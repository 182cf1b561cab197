#pragma once

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

// Conversions that need the server, for use on the C++ side of the fence.
namespace pg_ged {

// Text in the database's encoding, as labels are stored.
inline std::string_view as_utf8(std::string_view text) {
  if (GetDatabaseEncoding() == PG_UTF8) return text;
  const char* converted =
      call_server([&] { return pg_server_to_any(text.data(), static_cast<int>(text.size()), PG_UTF8); });
  return converted == text.data() ? text : converted;
}

// Escapes let JSON hold characters that the database's encoding lacks. SQL_ASCII holds any bytes, and there the
// server's JSON functions refuse escapes.
inline bool needs_json_escapes() {
  return GetDatabaseEncoding() != PG_UTF8 && GetDatabaseEncoding() != PG_SQL_ASCII;
}

inline Datum graph_datum(std::string_view encoded) {
  return call_server([&] { return varlena_of(encoded); });
}

}  // namespace pg_ged
