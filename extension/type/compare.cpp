#include "extension/server/fence.hpp"

// A graph has one encoding, so graphs compare and hash as bytea does. Those functions also skip
// detoasting where they can, and free their copies as index support functions must.

SQL_FUNCTION(graph_eq) { return byteaeq(fcinfo); }
SQL_FUNCTION(graph_ne) { return byteane(fcinfo); }
SQL_FUNCTION(graph_lt) { return bytealt(fcinfo); }
SQL_FUNCTION(graph_le) { return byteale(fcinfo); }
SQL_FUNCTION(graph_gt) { return byteagt(fcinfo); }
SQL_FUNCTION(graph_ge) { return byteage(fcinfo); }
SQL_FUNCTION(graph_cmp) { return byteacmp(fcinfo); }
SQL_FUNCTION(graph_hash) { return hashvarlena(fcinfo); }
SQL_FUNCTION(graph_hash_extended) { return hashvarlenaextended(fcinfo); }
