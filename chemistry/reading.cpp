#include <GraphMol/FileParsers/FileParsers.h>
#include <GraphMol/GraphMol.h>
#include <GraphMol/MolOps.h>
#include <GraphMol/QueryAtom.h>
#include <GraphMol/SmilesParse/SmilesParse.h>
#include <RDGeneral/RDLog.h>

#include <memory>
#include <sstream>
#include <utility>

#include "chemistry/interface.hpp"
#include "chemistry/molecule/aromaticity.hpp"
#include "chemistry/molecule/cleanup.hpp"
#include "chemistry/molecule/conversion.hpp"
#include "chemistry/molecule/fragments.hpp"
#include "chemistry/molecule/smiles.hpp"
#include "chemistry/molecule/stereo_units.hpp"
#include "core/formats/reply.hpp"
#include "core/graph/builder.hpp"
#include "core/graph/codec.hpp"

namespace ged {
namespace {

// RDKit gives the cause of a syntax error only to its log. Its logs are the whole process's, and
// another extension may use them, so they are borrowed for one parse.
class CapturedLog {
 public:
  CapturedLog() : errors_(std::exchange(rdErrorLog, logger())), warnings_(std::exchange(rdWarningLog, nullptr)) {
    stream().str({});
  }
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;
  ~CapturedLog() {
    rdErrorLog = errors_;
    rdWarningLog = warnings_;
  }

  // The first entry, without its time stamp and its copy of the input.
  static std::string cause() {
    constexpr std::string_view kLead = "SMILES Parse Error: ";
    const std::string log = stream().str();
    const size_t lead = log.find(kLead);
    if (lead == std::string::npos) return "syntax error";
    const std::string entry = log.substr(lead + kLead.size());
    return entry.substr(0, std::min({entry.find(" while parsing"), entry.find(" for input"), entry.find('\n')}));
  }

 private:
  static std::ostringstream& stream() {
    static std::ostringstream text;
    return text;
  }
  static RDLogger logger() {
    static const RDLogger instance = std::make_shared<boost::logging::rdLogger>(&stream());
    return instance;
  }

  RDLogger errors_;
  RDLogger warnings_;
};

// Indigo lists the atoms of wavy bonds as |w:1,3|, where RDKit wants ChemAxon's |w:1.0,3.2|. A wavy bond says only
// that the stereo is unknown, which the SMILES before it says too.
std::string without_indigo_wavy_bonds(std::string smiles) {
  for (size_t at = smiles.find('|'); (at = smiles.find("w:", at)) != std::string::npos; ++at) {
    const size_t end = smiles.find_first_not_of("0123456789,", at + 2);
    if ((smiles[at - 1] != '|' && smiles[at - 1] != ',') || end == std::string::npos || smiles[end] == '.')
      continue;
    smiles.erase(at, end - at);
  }
  return smiles;
}

Molecule parse_smiles(const std::string& text) {
  Molecule molecule = parse_as_written(without_indigo_wavy_bonds(text));
  if (molecule) return molecule;
  const std::string cause = CapturedLog::cause();
  const bool is_smarts = Molecule(RDKit::SmartsToMol(text)) != nullptr;
  throw Error(ErrorKind::bad_text, cause,
              is_smarts
                  ? "It looks like a SMARTS, which pg_ged does not read. In a SMILES, * is any atom and ~ any bond."
                  : "");
}

Molecule parse_molblock(const std::string& text) {
  Molecule molecule(RDKit::MolBlockToMol(text, /*sanitize=*/false, /*removeHs=*/false));
  if (!molecule || molecule->getNumAtoms() == 0) throw Error(ErrorKind::bad_text, "it has no atoms");
  for (const RDKit::Atom* atom : molecule->atoms()) {
    // RDKit gives a list the element that comes first in it.
    if (!atom->hasQuery() || atom->getAtomicNum() == 0) continue;
    if (atom->getQuery()->getNegation() || RDKit::describeQuery(atom).find("AtomOr") != std::string::npos) {
      throw Error(ErrorKind::bad_text, "atom " + std::to_string(atom->getIdx() + 1) + " is a list of elements");
    }
  }
  return molecule;
}

std::vector<bool> largest_fragment(const RDKit::ROMol& molecule) {
  std::vector<int> fragment_of;
  std::vector<FragmentSize> sizes(RDKit::MolOps::getMolFrags(molecule, fragment_of));
  for (const RDKit::Atom* atom : molecule.atoms()) sizes[fragment_of[atom->getIdx()]].add(atom);
  const auto largest = std::ranges::max_element(sizes) - sizes.begin();
  std::vector<bool> marks(fragment_of.size());
  for (size_t atom = 0; atom < marks.size(); ++atom) marks[atom] = fragment_of[atom] == largest;
  return marks;
}

Molecule parse(const std::string& text, const MoleculeOptions& options) {
  const CapturedLog log;
  Molecule molecule = options.notation == Notation::smiles ? parse_smiles(text) : parse_molblock(text);
  // Checked before ring perception, whose time grows fast with size.
  if (!options.largest_fragment && molecule->getNumHeavyAtoms() > kMaxNodes) {
    throw Error(ErrorKind::limit_exceeded, "graph has more than " + std::to_string(kMaxNodes) + " nodes");
  }
  if (options.notation == Notation::smiles) {
    read_bond_directions(*molecule);
  } else {
    read_bond_geometry(*molecule);
  }
  // The nodes and their labels are the same whichever nitrogen it is, unless hydrogens are nodes.
  if (options.notation == Notation::molblock && !restore_ring_hydrogens(*molecule) && options.hydrogens) {
    throw Error(ErrorKind::bad_text, "its aromatic bonds do not say which nitrogen has a hydrogen",
                "Save it with single and double bonds, or pass hydrogens => false.");
  }
  try {
    clean_up(*molecule, options.strict);
  } catch (const RDKit::AtomValenceException& error) {
    throw Error(ErrorKind::bad_text, printable(error.what(), 200), "If it is meant so, pass strict => false.");
  }
  if (options.largest_fragment) keep_atoms(*molecule, largest_fragment(*molecule));
  return molecule;
}

}  // namespace
}  // namespace ged

void pg_ged_read_molecule_task(std::string_view request, std::string& reply) {
  reply = ged::reply_of([&] {
    ged::Unpacker parts(request);
    const auto options = parts.value<ged::MoleculeOptions>();
    const ged::Molecule molecule = ged::parse(std::string(parts.text()), options);
    const auto graph = ged::graph_of(*molecule, {options.hydrogens, options.charges}, options.is_hurried);
    return graph ? ged::encode(*graph) : "";
  });
}
