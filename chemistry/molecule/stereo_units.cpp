#include "chemistry/molecule/stereo_units.hpp"

#include <algorithm>
#include <set>

#include "chemistry/molecule/cip_atoms.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rings.hpp"
#include "core/error.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

// The CIP rules follow every path from a centre until its ligands differ, which can take exponential time.
constexpr int kMostHurriedPaths = 1000;
constexpr int kMostPaths = 1'000'000;
constexpr unsigned kSmallestRingWithTransBond = 8;

// An amine inverts, protonated or not, unless it is an aziridine or a bridgehead. A bridgehead says nothing that a
// marked carbon one does not.
bool is_rigid_amine(const Atom* nitrogen) {
  const RDKit::ROMol& molecule = nitrogen->getOwningMol();
  if (nitrogen->getTotalDegree() - nitrogen->getTotalNumHs(true) != 3) return false;
  if (molecule.getRingInfo()->isAtomInRingOfSize(nitrogen->getIdx(), 3)) return true;
  for (const Atom* atom : molecule.atoms()) {
    if (atom->getAtomicNum() == 6 && is_tetrahedral(atom) && is_bridgehead(atom)) return false;
  }
  return is_bridgehead(nitrogen);
}

// In a phosphate or a sulfinic acid, =O and OH trade places.
bool has_exchanging_oxygens(const Atom* centre) {
  std::vector<unsigned> isotopes;
  for (const Atom* atom : centre->getOwningMol().atomNeighbors(centre)) {
    if (atom->getAtomicNum() != 8 || atom->getTotalDegree() != atom->getTotalNumHs(true) + 1) continue;
    if (std::ranges::count(isotopes, atom->getIsotope()) > 0) return true;
    isotopes.push_back(atom->getIsotope());
  }
  return false;
}

bool holds_configuration(const Atom* atom) {
  constexpr std::array kPyramidal{15, 16, 33, 34, 51, 52};
  const bool is_pyramidal = std::ranges::binary_search(kPyramidal, atom->getAtomicNum());
  if (atom->getIsAromatic() || (is_pyramidal && has_exchanging_oxygens(atom))) return false;
  if (atom->getAtomicNum() == 7 && atom->getTotalDegree() - atom->getTotalNumHs(true) < 4) {
    return atom->getTotalValence() == atom->getTotalDegree() && is_rigid_amine(atom);
  }
  return atom->getTotalDegree() == 4 || (atom->getTotalDegree() == 3 && is_pyramidal);
}

bool holds_configuration(const Bond* bond) {
  const RDKit::ROMol& molecule = bond->getOwningMol();
  if (bond->getBondType() != Bond::DOUBLE || is_in_small_ring(bond)) return false;
  for (const Atom* end : {bond->getBeginAtom(), bond->getEndAtom()}) {
    if (end->getTotalDegree() < 2 || end->getTotalDegree() > 3) return false;
    if (end->getTotalNumHs(true) > 0 && has_mobile_imine(bond->getOtherAtom(end))) return false;
    for (const Bond* other : molecule.atomBonds(end)) {
      if (other != bond && other->getBondType() == Bond::DOUBLE) return false;
    }
  }
  return true;
}

int kind_of(const Bond* bond) {
  constexpr std::array kKinds{Bond::DATIVE, Bond::SINGLE, Bond::AROMATIC,
                              Bond::DOUBLE, Bond::TRIPLE, Bond::QUADRUPLE};
  return static_cast<int>(std::ranges::find(kKinds, bond->getBondType()) - kKinds.begin());
}

// A neighbour of one end of a double bond, and whether it lies above. Nothing if none is marked, or if two
// contradict.
std::optional<std::pair<unsigned, bool>> directed_neighbour(const Atom* end) {
  std::optional<std::pair<unsigned, bool>> found;
  for (const Bond* bond : end->getOwningMol().atomBonds(end)) {
    if (bond->getBondDir() != Bond::ENDUPRIGHT && bond->getBondDir() != Bond::ENDDOWNRIGHT) continue;
    const bool is_above = (bond->getBondDir() == Bond::ENDUPRIGHT) == (bond->getBeginAtom() == end);
    if (found && found->second == is_above) return std::nullopt;
    found = {bond->getOtherAtomIdx(end->getIdx()), is_above};
  }
  return found;
}

}  // namespace

StereoView::StereoView(RDKit::RWMol& molecule) : molecule_(molecule) {
  for (Atom* atom : molecule.atoms()) {
    const bool is_ordinary_hydrogen = is_attached_hydrogen(atom) && atom->getIsotope() == 0;
    places_.push_back(is_ordinary_hydrogen ? kNone : size());
    if (!is_ordinary_hydrogen) atoms_.push_back(atom);
  }
}

Bond* StereoView::bond_of(const StereoUnit& unit) const {
  return molecule_.getBondBetweenAtoms(atom(unit.ends[0].atom)->getIdx(), atom(unit.ends[1].atom)->getIdx());
}

// In the order that a chiral tag refers to.
StereoUnit::End StereoView::end_of(const Atom* atom, const Bond* left_out) const {
  StereoUnit::End end{place_of(atom), {}};
  for (const Bond* bond : molecule_.atomBonds(atom)) {
    if (bond != left_out) end.ligands.push_back(place_of(bond->getOtherAtom(atom)));
  }
  end.ligands.insert(end.ligands.end(), atom->getTotalNumHs(), kNone);
  return end;
}

std::vector<StereoUnit> StereoView::marked_units() const {
  std::vector<StereoUnit> units;
  for (const Atom* atom : atoms_) {
    if (!is_tetrahedral(atom) || atom->getTotalNumHs() > 1 || !holds_configuration(atom)) continue;
    units.push_back({{end_of(atom, nullptr)}, atom->getChiralTag() == Atom::CHI_TETRAHEDRAL_CCW});
  }
  for (const Bond* bond : molecule_.bonds()) {
    if (bond->getStereo() <= Bond::STEREOANY || bond->getStereoAtoms().size() != 2 || !holds_configuration(bond))
      continue;
    StereoUnit unit{{end_of(bond->getBeginAtom(), bond), end_of(bond->getEndAtom(), bond)},
                    bond->getStereo() == Bond::STEREOTRANS || bond->getStereo() == Bond::STEREOE};
    for (int side = 0; side < 2; ++side) {
      std::vector<int>& ligands = unit.ends[side].ligands;
      if (ligands[0] != place_of(molecule_.getAtomWithIdx(bond->getStereoAtoms()[side])))
        std::ranges::reverse(ligands);
    }
    units.push_back(std::move(unit));
  }
  return units;
}

void StereoView::mark(const StereoUnit& unit) const {
  if (unit.ends.size() == 1) {
    atom(unit.ends[0].atom)->setChiralTag(unit.is_inverted ? Atom::CHI_TETRAHEDRAL_CCW : Atom::CHI_TETRAHEDRAL_CW);
  } else {
    bond_of(unit)->setStereo(unit.is_inverted ? Bond::STEREOTRANS : Bond::STEREOCIS);
  }
}

Skeleton StereoView::skeleton(bool with_bond_kinds) const {
  Skeleton skeleton{std::vector<std::vector<Skeleton::Link>>(atoms_.size())};
  for (const Bond* bond : molecule_.bonds()) {
    const int from = place_of(bond->getBeginAtom());
    const int to = place_of(bond->getEndAtom());
    if (from == kNone || to == kNone) continue;
    const int kind = with_bond_kinds ? kind_of(bond) : 0;
    skeleton.links[from].push_back({to, kind});
    skeleton.links[to].push_back({from, kind});
  }
  return skeleton;
}

template <class Property>
std::vector<int> StereoView::each(Property property) const {
  std::vector<int> numbers(atoms_.size());
  std::ranges::transform(atoms_, numbers.begin(),
                         [&](const Atom* atom) { return static_cast<int>(property(atom)); });
  return numbers;
}

Colours StereoView::nuclides() const {
  return split_by(each([](const Atom* atom) { return atom->getAtomicNum() << 16 | atom->getIsotope(); }),
                  each(attachment_of));
}

Colours StereoView::atom_kinds(bool with_charges) const {
  const Colours kinds =
      split_by(nuclides(), each([](const Atom* atom) { return -static_cast<int>(atom->getTotalNumHs(true)); }));
  return with_charges ? split_by(kinds, each([](const Atom* atom) { return atom->getFormalCharge(); })) : kinds;
}

char StereoView::letter_of(const StereoUnit& unit, std::span<const CipAtom> atoms, int most_paths) const {
  const auto index_of = [&](int place) { return place == kNone ? kNone : static_cast<int>(atom(place)->getIdx()); };
  bool is_odd = unit.is_inverted;
  for (const StereoUnit::End& end : unit.ends) {
    CipDigraph digraph(atoms, index_of(end.atom), {most_paths});
    for (size_t i = 0; i < end.ligands.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        const std::strong_ordering order =
            digraph.compare_ligands(index_of(end.ligands[j]), index_of(end.ligands[i]));
        if (std::is_eq(order)) return 0;
        is_odd ^= std::is_lt(order);
      }
    }
  }
  return (unit.ends.size() == 1 ? "RS" : "ZE")[static_cast<int>(is_odd)];
}

void StereoView::assign_letters(std::vector<StereoUnit>& units, bool is_hurried) const {
  const std::vector<CipAtom> atoms = cip_atoms_of(molecule_);
  if (atoms.empty()) return;
  const Skeleton atoms_alone = skeleton(/*with_bond_kinds=*/false);
  Colours colours = atom_kinds(/*with_charges=*/false);
  const auto is_told_apart = [&](const StereoUnit& unit) { return unit.tied_ligands(colours).empty(); };
  while (!std::ranges::all_of(units, is_told_apart) && atoms_alone.split(colours)) {
  }
  try {
    for (StereoUnit& unit : units) {
      if (is_told_apart(unit)) unit.letter = letter_of(unit, atoms, is_hurried ? kMostHurriedPaths : kMostPaths);
    }
  } catch (const Error&) {
    if (is_hurried) throw NeedsTime();
    throw;
  }
}

LigandOrder StereoView::ligand_order() const {
  return {skeleton(/*with_bond_kinds=*/true), atom_kinds(/*with_charges=*/true)};
}

bool is_tetrahedral(const Atom* atom) {
  return atom->getChiralTag() == Atom::CHI_TETRAHEDRAL_CW || atom->getChiralTag() == Atom::CHI_TETRAHEDRAL_CCW;
}

bool is_in_small_ring(const Bond* bond) {
  const unsigned size = bond->getOwningMol().getRingInfo()->minBondRingSize(bond->getIdx());
  return size > 0 && size < kSmallestRingWithTransBond;
}

bool is_declared_unknown(const Bond* bond) {
  return bond->getStereo() == Bond::STEREOANY || bond->getBondDir() == Bond::EITHERDOUBLE;
}

std::vector<unsigned> drawn_neighbours(const Bond* double_bond, const Atom* end) {
  std::vector<unsigned> neighbours;
  for (const Bond* bond : end->getOwningMol().atomBonds(end)) {
    int is_wavy = 0;
    bond->getPropIfPresent(RDKit::common_properties::_UnknownStereo, is_wavy);
    if (is_wavy != 0 && bond->getBeginAtom() == end) return {};
    if (bond != double_bond) neighbours.push_back(bond->getOtherAtomIdx(end->getIdx()));
  }
  return neighbours;
}

void read_bond_directions(RDKit::RWMol& molecule) {
  for (Bond* bond : molecule.bonds()) {
    if (bond->getBondType() != Bond::DOUBLE || is_declared_unknown(bond)) continue;
    const auto first = directed_neighbour(bond->getBeginAtom());
    const auto second = directed_neighbour(bond->getEndAtom());
    if (!first || !second) continue;
    bond->setStereoAtoms(first->first, second->first);
    bond->setStereo(first->second == second->second ? Bond::STEREOCIS : Bond::STEREOTRANS);
  }
}

void read_bond_geometry(RDKit::RWMol& molecule) {
  for (Bond* bond : molecule.bonds()) {
    if (bond->getBondType() != Bond::DOUBLE || is_declared_unknown(bond)) continue;
    bond->setStereo(Bond::STEREONONE);
    const std::vector<unsigned> firsts = drawn_neighbours(bond, bond->getBeginAtom());
    const std::vector<unsigned> seconds = drawn_neighbours(bond, bond->getEndAtom());
    if (firsts.size() > 2 || seconds.size() > 2) continue;
    // Each pair of neighbours has a say, and they must agree.
    std::set<bool> verdicts;
    for (size_t i = 0; i < firsts.size(); ++i) {
      for (size_t j = 0; j < seconds.size(); ++j) {
        if (const std::optional<bool> is_cis = lie_cis(bond, firsts[i], seconds[j]))
          verdicts.insert(*is_cis == (i == j));
      }
    }
    if (verdicts.size() != 1) continue;
    bond->setStereoAtoms(firsts[0], seconds[0]);
    bond->setStereo(*verdicts.begin() ? Bond::STEREOCIS : Bond::STEREOTRANS);
  }
}

std::optional<bool> lie_cis(const Bond* bond, unsigned first, unsigned second) {
  constexpr double kLeastSine = 0.035;  // of 2 degrees, below which RDKit too takes a bond as straight
  const RDGeom::POINT3D_VECT& places = bond->getOwningMol().getConformer().getPositions();
  const RDGeom::Point3D axis = places[bond->getEndAtomIdx()] - places[bond->getBeginAtomIdx()];
  const std::array arms{places[first] - places[bond->getBeginAtomIdx()],
                        places[second] - places[bond->getEndAtomIdx()]};
  for (const RDGeom::Point3D& arm : arms) {
    if (axis.crossProduct(arm).length() <= kLeastSine * axis.length() * arm.length()) return std::nullopt;
  }
  return axis.crossProduct(arms[0]).dotProduct(axis.crossProduct(arms[1])) > 0;
}

}  // namespace ged
