#include <GraphMol/MolOps.h>
#include <GraphMol/MolStandardize/Tautomer.h>

#include "chemistry/interface.hpp"
#include "chemistry/molecule/canonical_ranks.hpp"
#include "chemistry/molecule/cleanup.hpp"
#include "chemistry/molecule/conversion.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/graph_task.hpp"
#include "core/graph/canonical.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

// The enumerator would drop the stereo of every centre that can enolise, so it gets the constitution alone. Atom i
// of the molecule is atom places[i] of the result, which is in Kekulé form.
Molecule canonical_tautomer(const RDKit::ROMol& molecule, std::vector<unsigned>& places) {
  static const RDKit::MolStandardize::TautomerEnumerator enumerator;
  RDKit::RWMol flat(molecule);
  RDKit::MolOps::removeStereochemistry(flat);
  // The rules cannot move a hydrogen that is an atom, such as deuterium. As a fluorine it stays where it is.
  for (Atom* atom : flat.atoms()) {
    if (is_attached_hydrogen(atom)) atom->setAtomicNum(9);
  }
  // Where the enumeration is cut short, its result depends on the order of the atoms.
  RDKit::Canon::rankMolAtoms(flat, places);
  std::vector<unsigned> order(places.size());
  for (unsigned atom = 0; atom < places.size(); ++atom) order[places[atom]] = atom;
  const std::unique_ptr<RDKit::ROMol> ordered(RDKit::MolOps::renumberAtoms(flat, order));
  const std::unique_ptr<RDKit::ROMol> found(enumerator.canonicalize(*ordered));
  auto tautomer = std::make_unique<RDKit::RWMol>(*found);
  RDKit::MolOps::Kekulize(*tautomer);
  return tautomer;
}

// An amidine or a C=NH loses its configuration as its hydrogens move.
void forget_mobile_stereo(RDKit::RWMol& molecule) {
  for (Bond* bond : molecule.bonds()) {
    for (const Atom* end : {bond->getBeginAtom(), bond->getEndAtom()}) {
      if (has_mobile_imine(end) || (end->getAtomicNum() == 7 && end->getTotalNumHs(true) > 0))
        bond->setStereo(Bond::STEREONONE);
    }
  }
}

Graph tautomer_of(const Graph& graph) {
  const Molecule molecule = molecule_of(graph);
  forget_mobile_stereo(*molecule);
  fold_hydrogens(*molecule);
  std::vector<unsigned> places;
  const Molecule tautomer = canonical_tautomer(*molecule, places);
  for (Atom* atom : molecule->atoms()) {
    const Atom* image = tautomer->getAtomWithIdx(places[atom->getIdx()]);
    if (image->getTotalNumHs() != atom->getTotalNumHs()) atom->setChiralTag(Atom::CHI_UNSPECIFIED);
    atom->setNumExplicitHs(image->getTotalNumHs());
    atom->setNoImplicit(true);
    atom->setFormalCharge(image->getFormalCharge());
    atom->setIsAromatic(false);
  }
  for (Bond* bond : molecule->bonds()) {
    bond->setBondType(tautomer->getBondBetweenAtoms(places[bond->getBeginAtomIdx()], places[bond->getEndAtomIdx()])
                          ->getBondType());
    bond->setIsAromatic(false);
  }
  clean_up(*molecule, /*strict=*/false);
  forget_mobile_stereo(*molecule);
  return graph_of(*molecule, GraphStyle::of(graph)).value();
}

// Not every rule can be reversed, so a tautomer may lead to others that the molecule did not.
std::string find_tautomer(const Graph& graph) {
  constexpr int kMostRounds = 4;
  Graph tautomer = graph;
  for (int round = 0; round < kMostRounds; ++round) {
    const Graph before = std::exchange(tautomer, tautomer_of(tautomer));
    if (encode(canonical_form(before)) == encode(canonical_form(tautomer))) break;
  }
  return encode(tautomer);
}

}  // namespace
}  // namespace ged

void pg_ged_find_tautomer_task(std::string_view request, std::string& reply) {
  reply = ged::reply_on_graph(request, ged::find_tautomer);
}
