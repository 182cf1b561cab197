#include "extension/text_input.hpp"

#include <unistd.h>

#include "core/error.hpp"
#include "core/graph/codec.hpp"
#include "core/graph/json.hpp"
#include "core/interrupt.hpp"
#include "extension/child_process.hpp"
#include "extension/crossing.hpp"

namespace pg_ged {
namespace {

using ged::Error;
using ged::ErrorKind;

constexpr size_t kMostSmilesBytes = 100'000;
// RDKit cannot be interrupted, and takes exponential time over tangled rings and over aromatic dummy atoms.
// Within these limits it takes milliseconds; beyond them it runs in a child process.
constexpr size_t kMostDirectBytes = 400;
constexpr int kMostDirectRingDigits = 20;
constexpr int kMostDirectDummyAtoms = 3;

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Lines of a file carry a carriage return at the end, and the first a byte order mark.
std::string_view trimmed(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (; !text.empty() && is_space(text.front()); text.remove_prefix(1)) ged::poll();
  for (; !text.empty() && is_space(text.back()); text.remove_suffix(1)) ged::poll();
  return text;
}

ged::ReadSmiles& chemistry() {
  static ged::ReadSmiles* loaded = nullptr;
  if (loaded == nullptr) {
    const std::string path = std::string(pkglib_path) + "/pg_ged_chemistry" DLSUFFIX;
    if (access(path.c_str(), F_OK) != 0) {
      throw Error(ErrorKind::unsupported, "pg_ged was built without RDKit, so it cannot read SMILES",
                  "Install RDKit's development files and build pg_ged again, or give the graph as JSON.");
    }
    loaded = reinterpret_cast<ged::ReadSmiles*>(
        call_server([&] { return load_external_function(path.c_str(), "pg_ged_read_smiles", true, nullptr); }));
  }
  return *loaded;
}

[[noreturn]] void refuse(std::string_view smiles, const std::string& cause, const char* hint = "") {
  throw Error(ErrorKind::bad_text, "invalid SMILES " + ged::quote(smiles) + ": " + cause, hint);
}

// RDKit would read "I am bad" as iodine with a name, and would drop strange characters at either end.
void check_characters(std::string_view smiles) {
  if (smiles.empty())
    refuse(smiles, "it is empty", R"(Use NULL for a missing value, or {"nodes": []} for the empty graph.)");
  if (smiles.size() > kMostSmilesBytes) {
    throw Error(ErrorKind::limit_exceeded, "SMILES is longer than " + std::to_string(kMostSmilesBytes) + " bytes");
  }
  const auto* const gap = std::ranges::find_if(smiles, is_space);
  if (!std::all_of(smiles.begin(), gap, [](char c) { return c > ' ' && c <= '~'; })) {
    refuse(smiles, "it has a character that is not printable ASCII");
  }
  const std::string_view suffix = trimmed({gap, smiles.end()});
  if (!suffix.empty() && (suffix.front() != '|' || suffix.find('|', 1) != suffix.size() - 1)) {
    refuse(
        smiles, "it has white space inside",
        "Only a CXSMILES suffix may follow a SMILES; keep names in another column. JSON must start with a brace.");
  }
}

bool is_quick(std::string_view smiles) {
  const std::string_view atoms = smiles.substr(0, smiles.find('|'));
  int ring_digits = 0;
  int dummy_atoms = 0;
  bool in_atom = false;
  for (const char c : atoms) {
    in_atom = c == '[' || (in_atom && c != ']');
    ring_digits += static_cast<int>(!in_atom && c >= '0' && c <= '9');
    dummy_atoms += static_cast<int>(c == '*' || (in_atom && c == '#'));
  }
  // Of the CXSMILES features, only stereo groups are common, and known to be harmless.
  return smiles.size() <= kMostDirectBytes && ring_digits <= kMostDirectRingDigits &&
         dummy_atoms <= kMostDirectDummyAtoms &&
         smiles.find_first_not_of("|&aor:,0123456789", atoms.size()) == std::string_view::npos;
}

}  // namespace

std::string read_smiles(std::string_view text, ged::SmilesOptions options) {
  const std::string_view smiles = trimmed(text);
  check_characters(smiles);
  const auto parse = [&, read = &chemistry()] {
    std::string reply;
    read(smiles, options, reply);
    return reply;
  };
  const std::optional<std::string> reply = is_quick(smiles) ? parse() : run_in_child_process(parse);
  if (!reply) throw Error(ErrorKind::limit_exceeded, "SMILES " + ged::quote(smiles) + " is too complex for RDKit");
  std::string body = reply->substr(1);
  switch (static_cast<ged::SmilesStatus>(reply->front())) {
    case ged::SmilesStatus::graph:
      return body;
    case ged::SmilesStatus::invalid:
      refuse(smiles, ged::printable(body, 200));
    case ged::SmilesStatus::too_large:
      throw Error(ErrorKind::limit_exceeded, body);
    case ged::SmilesStatus::out_of_memory:
      break;
  }
  if (is_quick(smiles)) throw std::bad_alloc();
  throw Error(ErrorKind::limit_exceeded, "SMILES " + ged::quote(smiles) + " takes RDKit more than 1 GB of memory");
}

std::string read_graph(std::string_view text) {
  const std::string_view body = trimmed(text);
  return body.starts_with('{') ? ged::encode(ged::parse_json(as_utf8(body))) : read_smiles(body, {});
}

}  // namespace pg_ged
