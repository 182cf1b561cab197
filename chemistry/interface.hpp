#pragma once

#include <string>
#include <string_view>

// What pg_ged.so knows of the chemistry module, which it loads on first use.
namespace ged {

struct SmilesOptions {
  bool hydrogens = false;
  bool charges = false;
  bool largest_fragment = false;
};

// The first byte of a reply. The rest is an encoded graph, or the cause of the refusal.
enum class SmilesStatus : char { graph, invalid, too_large, out_of_memory };

// Bytes rather than exceptions, so that a reply can cross from a library or a process.
using ReadSmiles = void(std::string_view text, SmilesOptions options, std::string& reply);

}  // namespace ged

extern "C" [[gnu::visibility("default")]] ged::ReadSmiles pg_ged_read_smiles;
