#include "chemistry/notation/unkept.hpp"

#include <GraphMol/SubstanceGroup.h>

#include <algorithm>

#include "chemistry/molecule/cumulenes.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rings.hpp"
#include "chemistry/molecule/stereo_units.hpp"
#include "chemistry/notation/wedges.hpp"
#include "core/error.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

template <class Predicate>
bool has_bond(const Atom* atom, Predicate holds) {
  for (const Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    if (holds(bond)) return true;
  }
  return false;
}

void check_axis(RDKit::RWMol& molecule, const Bond* first, const Atom* from, const Bond* last, const Atom* to,
                const char* kind) {
  const StereoView view(molecule);
  const StereoUnit axis{{view.end_of(from, first), view.end_of(to, last)}};
  if (!axis.tied_ligands(view.ligand_order().constitution()).empty()) return;
  refuse_unkept(std::string("the configuration of the ") + kind + " between atoms " +
                std::to_string(from->getIdx() + 1) + " and " + std::to_string(to->getIdx() + 1));
}

void check_cumulene(RDKit::RWMol& molecule, const Cumulene& chain) {
  check_axis(molecule, chain.bonds.front(), chain.atoms.front(), chain.bonds.back(), chain.atoms.back(),
             chain.bonds.size() == 2 ? "allene" : "cumulene");
}

bool starts_wedge(const Atom* atom) {
  return has_bond(atom, [&](const Bond* bond) { return rise_of(bond, atom) != 0; });
}

bool is_drawn_with_configuration(const Cumulene& chain) {
  const RDKit::ROMol& molecule = chain.atoms[0]->getOwningMol();
  if (std::ranges::any_of(chain.bonds, is_declared_unknown)) return false;
  const std::vector<unsigned> firsts = drawn_neighbours(chain.bonds.front(), chain.atoms.front());
  const std::vector<unsigned> lasts = drawn_neighbours(chain.bonds.back(), chain.atoms.back());
  if (firsts.empty() || lasts.empty()) return false;
  if (chain.is_flat()) return lie_cis(chain.bonds.front(), firsts[0], lasts[0]).has_value();
  const auto is_raised = [](const RDGeom::Point3D& place) { return place.z != 0; };
  return starts_wedge(chain.atoms.front()) || starts_wedge(chain.atoms.back()) ||
         std::ranges::any_of(molecule.getConformer().getPositions(), is_raised);
}

// A wedge at one end of a single bond between two flat atoms, one of them in a ring. One that points at a
// tetrahedral atom was only drawn the wrong way round.
bool is_wedged_axis(const Bond* bond) {
  constexpr unsigned kSmallestTwistedRing = 7;
  const RDKit::RingInfo& rings = *bond->getOwningMol().getRingInfo();
  const unsigned ring_size = rings.minBondRingSize(bond->getIdx());
  if (bond->getBondType() != Bond::SINGLE || (ring_size > 0 && ring_size < kSmallestTwistedRing)) return false;
  const std::array ends{bond->getBeginAtom(), bond->getEndAtom()};
  const auto is_flat = [](const Atom* end) {
    return end->getTotalDegree() <= 3 && end->getTotalDegree() - end->getTotalNumHs(true) >= 2 &&
           (end->getAtomicNum() <= 8 || !is_tetrahedral(end));
  };
  const auto is_wedged = [&](const Atom* end) {
    return has_bond(end, [&](const Bond* wedge) {
      const Atom* far = wedge->getOtherAtom(end);
      return wedge != bond && rise_of(wedge, end) != 0 &&
             (far->getTotalDegree() < 4 || far->getTotalNumHs(true) > 1);
    });
  };
  return std::ranges::any_of(ends, is_wedged) && std::ranges::all_of(ends, is_flat) &&
         std::ranges::any_of(ends, [](const Atom* end) { return is_in_ring(end); });
}

}  // namespace

void refuse_unkept(const std::string& what) {
  throw Error(ErrorKind::bad_text, "a graph cannot keep " + what,
              "To read the molecule without it, pass strict => false.");
}

void check_marks_of_smiles(RDKit::RWMol& molecule) {
  const auto is_marked = [](const Atom* atom) { return atom->getChiralTag() != Atom::CHI_UNSPECIFIED; };
  const auto is_directed = [](const Atom* end) {
    return has_bond(end, [](const Bond* bond) { return bond->getBondDir() != Bond::NONE; });
  };
  for (const Cumulene& chain : find_cumulenes(molecule)) {
    if (chain.is_flat() ? is_directed(chain.atoms.front()) && is_directed(chain.atoms.back())
                        : std::ranges::any_of(chain.atoms, is_marked))
      check_cumulene(molecule, chain);
  }
  for (const Atom* atom : molecule.atoms()) {
    if (atom->getChiralTag() >= Atom::CHI_SQUAREPLANAR && (!is_metal(atom) || atom->getTotalNumHs() > 0))
      refuse_unkept("the geometry of atom " + std::to_string(atom->getIdx() + 1));
  }
}

void check_marks_of_molblock(RDKit::RWMol& molecule) {
  for (const Cumulene& chain : find_cumulenes(molecule)) {
    if (is_drawn_with_configuration(chain)) check_cumulene(molecule, chain);
  }
  for (const Bond* bond : molecule.bonds()) {
    if (is_wedged_axis(bond))
      check_axis(molecule, bond, bond->getBeginAtom(), bond, bond->getEndAtom(), "atropisomer's axis");
  }
  constexpr std::array<std::string_view, 7> kPolymerKinds{"ANY", "COP", "CRO", "GRA", "MER", "MOD", "SRU"};
  for (const RDKit::SubstanceGroup& group : RDKit::getSubstanceGroups(molecule)) {
    if (std::ranges::binary_search(kPolymerKinds, group.getProp<std::string>("TYPE")))
      refuse_unkept("the repetition of a polymer's unit");
  }
}

}  // namespace ged
