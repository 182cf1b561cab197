// Marks the library as one that the server may load.
#include "extension/server.hpp"

extern "C" {
PG_MODULE_MAGIC;
}
