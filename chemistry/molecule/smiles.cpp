#include "chemistry/molecule/smiles.hpp"

#include <GraphMol/MolOps.h>
#include <GraphMol/SmilesParse/SmilesParse.h>
#include <GraphMol/SmilesParse/SmilesWrite.h>

#include "chemistry/molecule/cleanup.hpp"
#include "chemistry/molecule/conversion.hpp"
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
    return RDKit::MolToCXSmiles(prepared, parameters, RDKit::SmilesWrite::CX_ENHANCEDSTEREO);
  };
  bool has_stereo_bond = false;
  for (const RDKit::Bond* bond : folded.bonds()) has_stereo_bond |= bond->getStereo() != RDKit::Bond::STEREONONE;
  if (!has_stereo_bond) return written_from(kNone);
  // The writer can turn a double bond around where a ring closes beside it. From another atom, the ring closes
  // elsewhere.
  const std::string identity = encode(canonical_form(graph_of(folded, {}).value()));
  for (int root = kNone; root < std::min<int>(kMostRootsTried, static_cast<int>(folded.getNumAtoms())); ++root) {
    std::string smiles = written_from(root);
    if (encode(canonical_form(graph_of_smiles(smiles))) == identity) return smiles;
  }
  // SMILES cannot leave a double bond open between two that are not.
  return written_from(kNone);
}

Graph graph_of_smiles(const std::string& smiles) {
  RDKit::SmilesParserParams parameters;
  parameters.sanitize = parameters.removeHs = false;
  const Molecule molecule(RDKit::SmilesToMol(smiles, parameters));
  if (!molecule) throw std::logic_error("RDKit cannot read its own SMILES");
  read_bond_directions(*molecule);
  clean_up(*molecule, /*strict=*/false);
  return graph_of(*molecule, {}).value();
}

}  // namespace ged
