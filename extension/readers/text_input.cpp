#include "extension/readers/text_input.hpp"

#include "core/error.hpp"
#include "core/formats/json.hpp"
#include "core/formats/lines.hpp"
#include "core/formats/sdf.hpp"
#include "core/graph/codec.hpp"
#include "extension/server/conversions.hpp"
#include "extension/server/tasks.hpp"

namespace pg_ged {
namespace {

using ged::Error;
using ged::ErrorKind;
using ged::is_space;
using ged::trimmed;

constexpr size_t kMostSmilesBytes = 100'000;
// RDKit cannot be interrupted, and takes exponential time over tangled rings and over aromatic dummy atoms.
// Within these limits it takes milliseconds; beyond them it runs in a child process.
constexpr size_t kMostDirectBytes = 400;
constexpr int kMostDirectRingDigits = 20;
constexpr int kMostDirectDummyAtoms = 3;

void require_chemistry() {
  static bool is_present = false;
  is_present = is_present || is_installed(ged::kReadMolecule);
  if (is_present) return;
  throw Error(ErrorKind::unsupported, "pg_ged was built without RDKit, so it has no chemistry",
              "Install RDKit's development files and build pg_ged again, or give the graph as JSON.");
}

// Empty if its stereo turns out to need the child.
std::string read_quick_smiles(std::string_view smiles, ged::MoleculeOptions options) {
  static ged::Task* task = nullptr;
  if (task == nullptr) task = &load_task(ged::kReadMolecule);
  options.is_hurried = true;
  return run_here(*task, ged::molecule_request(smiles, options));
}

[[noreturn]] void refuse(std::string_view smiles, const std::string& cause, const std::string& hint = "") {
  throw Error(ErrorKind::bad_text, "invalid SMILES " + ged::quote(smiles) + ": " + cause, hint);
}

// RDKit would read "I am bad" as iodine with a name, and would drop strange characters at either end.
void check_characters(std::string_view smiles) {
  if (smiles.empty())
    refuse(smiles, "it is empty", R"(Use NULL for a missing value, or {"nodes": []} for the empty graph.)");
  if (smiles.size() > kMostSmilesBytes) {
    throw Error(ErrorKind::limit_exceeded, "SMILES is longer than " + std::to_string(kMostSmilesBytes) + " bytes");
  }
  if (smiles.starts_with("InChI"))
    refuse(smiles, "it is an InChI",
           "pg_ged does not read InChI. Convert it to a SMILES or a molblock, as RDKit can.");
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

std::string read_smiles(std::string_view smiles, ged::MoleculeOptions options, int most_seconds) {
  check_characters(smiles);
  require_chemistry();
  try {
    std::string graph = is_quick(smiles) ? read_quick_smiles(smiles, options) : "";
    if (!graph.empty()) return graph;
    return run_isolated(ged::kReadMolecule, ged::molecule_request(smiles, options), "SMILES " + ged::quote(smiles),
                        most_seconds);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_text) throw;
    const bool has_columns = smiles.find_first_of(",;") < smiles.find('|');
    refuse(smiles, ged::printable(error.what(), 200),
           has_columns && error.hint().empty() ? "It looks like a line of a CSV file." : error.hint());
  }
}

// RDKit's reader of molblocks is too large to trust with the server's life, so it always runs in the child.
std::string read_molblock(std::string_view text, ged::MoleculeOptions options, int most_seconds) {
  const std::string request = ged::molecule_request(ged::tidy_molblock(text), options);
  require_chemistry();
  try {
    return run_isolated(ged::kReadMolecule, request, "the molblock", most_seconds);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_text) throw;
    throw Error(error.kind(), std::string("invalid molblock: ") + error.what(), error.hint());
  }
}

}  // namespace

std::string read_molecule(std::string_view text, ged::MoleculeOptions options, int most_seconds) {
  const std::string graph = options.notation == ged::Notation::smiles
                                ? read_smiles(trimmed(text), options, most_seconds)
                                : read_molblock(text, options, most_seconds);
  return options.parent ? run_on_molecule(ged::kFindParent, graph, most_seconds) : graph;
}

std::string run_on_molecule(ged::TaskName task, std::string_view request, int most_seconds) {
  require_chemistry();
  return run_isolated(task, request, "the molecule", most_seconds);
}

std::string read_graph(std::string_view text, ged::MoleculeOptions options) {
  const std::string_view body = trimmed(text);
  // No SMILES starts like a JSON array of objects, arrays or strings.
  if (body.starts_with('[') && trimmed(body.substr(1)).find_first_of("{[\"]") == 0) {
    throw Error(
        ErrorKind::bad_text, "a graph in JSON is an object, not an array",
        R"(For a list of graphs, use jsonb_array_elements. A list of edges goes in {"nodes": [...], "edges": [...]}.)");
  }
  return body.starts_with('{') ? ged::encode(ged::parse_json(as_utf8(body))) : read_molecule(body, options);
}

}  // namespace pg_ged
