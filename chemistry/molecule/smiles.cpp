#include "chemistry/molecule/smiles.hpp"

#include <GraphMol/MolOps.h>
#include <GraphMol/SmilesParse/SmilesParse.h>
#include <GraphMol/SmilesParse/SmilesWrite.h>

#include "chemistry/molecule/cleanup.hpp"
#include "chemistry/molecule/rings.hpp"
#include "chemistry/molecule/stereo_units.hpp"
#include "core/graph/canonical.hpp"
#include "core/graph/codec.hpp"

namespace ged {
namespace {

constexpr int kMostRootsTried = 30;

// The writer goes by the directions of single bonds, and by RDKit's own perception. That overlooks some stereo in
// symmetric molecules, which is put back.
RDKit::RWMol prepared_for_writer(const RDKit::ROMol& given) {
  RDKit::RWMol molecule(given);
  find_rdkit_rings(molecule);
  RDKit::MolOps::setDoubleBondNeighborDirections(molecule);
  std::vector<RDKit::Bond::BondDir> directions;
  for (RDKit::Bond* bond : molecule.bonds()) {
    directions.push_back(bond->getBondDir());
    bond->setStereo(RDKit::Bond::STEREONONE);
  }
  RDKit::MolOps::assignStereochemistry(molecule, /*cleanIt=*/false, /*force=*/true);
  for (RDKit::Bond* bond : molecule.bonds()) {
    const RDKit::Bond* before = given.getBondWithIdx(bond->getIdx());
    bond->setBondDir(directions[bond->getIdx()]);
    if (before->getStereo() == RDKit::Bond::STEREONONE) {
      bond->setStereo(RDKit::Bond::STEREONONE);
    } else if (bond->getStereo() == RDKit::Bond::STEREONONE) {
      bond->getStereoAtoms() = before->getStereoAtoms();
      bond->setStereo(before->getStereo());
    }
  }
  return molecule;
}

}  // namespace

std::string smiles_of(const RDKit::ROMol& molecule) {
  RDKit::RWMol folded(molecule);
  fold_hydrogens(folded);
  const RDKit::RWMol prepared = prepared_for_writer(folded);
  const auto written_from = [&](int root) {
    RDKit::SmilesWriteParams parameters;
    parameters.rootedAtAtom = root;
    // MolToCXSmiles would leave the dative bonds to a field of the suffix.
    const std::string smiles = RDKit::MolToSmiles(prepared, parameters);
    const std::string suffix = RDKit::SmilesWrite::getCXExtensions(prepared, RDKit::SmilesWrite::CX_ENHANCEDSTEREO);
    return suffix.empty() ? smiles : smiles + ' ' + suffix;
  };
  // The writer can turn a double bond around, or lose a ~, where a ring closes. From another atom, it closes
  // elsewhere.
  bool is_at_risk = false;
  for (const RDKit::Bond* bond : folded.bonds()) {
    is_at_risk |= bond->getStereo() != RDKit::Bond::STEREONONE || bond->getBondType() == RDKit::Bond::UNSPECIFIED;
  }
  if (!is_at_risk) return written_from(kNone);
  const std::string identity = encode(canonical_form(graph_of(folded, {})));
  for (int root = kNone; root < std::min<int>(kMostRootsTried, static_cast<int>(folded.getNumAtoms())); ++root) {
    std::string smiles = written_from(root);
    if (encode(canonical_form(graph_of_smiles(smiles))) == identity) return smiles;
  }
  // SMILES cannot leave a double bond open between two that are not.
  return written_from(kNone);
}

Molecule parse_as_written(std::string smiles) {
  // RDKit takes a ~ that closes a ring for a single bond, so it is passed through as a quadruple one.
  bool has_stand_ins = false;
  const size_t end = smiles.find('$') < smiles.find('|') ? 0 : std::min(smiles.find('|'), smiles.size());
  for (size_t at = 0; (at = smiles.find('~', at)) < end; ++at) {
    if (smiles.find_first_of("%0123456789", at) != at + 1) continue;
    smiles[at] = '$';
    has_stand_ins = true;
  }
  RDKit::SmilesParserParams parameters;
  parameters.sanitize = parameters.removeHs = parameters.parseName = false;
  parameters.skipCleanup = true;
  Molecule molecule(RDKit::SmilesToMol(smiles, parameters));
  if (!molecule || !has_stand_ins) return molecule;
  for (RDKit::Bond* bond : molecule->bonds()) {
    if (bond->getBondType() == RDKit::Bond::QUADRUPLE) bond->setBondType(RDKit::Bond::UNSPECIFIED);
  }
  return molecule;
}

Graph graph_of_smiles(const std::string& smiles) {
  const Molecule molecule = parse_as_written(smiles);
  if (!molecule) throw std::logic_error("RDKit cannot read its own SMILES");
  read_bond_directions(*molecule);
  clean_up(*molecule, /*strict=*/false);
  return graph_of(*molecule, {});
}

}  // namespace ged
