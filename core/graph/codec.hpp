#pragma once

#include "core/graph/graph.hpp"

// The stored form of a graph; docs/formats.md describes it. A graph has exactly one encoding,
// so equality, ordering and hashing work on the bytes.
namespace ged {

struct GraphSize {
  int nodes;
  int edges;
};

// The longest prefix that decode_size reads.
inline constexpr int kSizePrefixBytes = 8;

std::string encode(const Graph& graph);
GraphSize decode_size(std::string_view bytes);

// For values that encode() wrote. Damaged bytes raise an error or give another graph.
void decode(std::string_view bytes, Graph& graph);

// For bytes from a client: accepts only what encode() writes.
Graph decode_untrusted(std::string_view bytes);

}  // namespace ged
