#include "chemistry/notation/wedges.hpp"

#include <algorithm>
#include <set>

#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rings.hpp"
#include "chemistry/molecule/stereo_units.hpp"

namespace ged {
namespace {

using RDGeom::Point3D;
using RDKit::Atom;
using RDKit::Bond;

// Between unit vectors, three bonds of a tetrahedral atom span 0.77.
constexpr double kLeastVolume = 0.1;
constexpr double kLeastDrawnVolume = 1e-3;
// How far a T with a wedge for its stem is bent into a Y.
constexpr double kBend = 0.04;

// The tips of its bonds, in their order, at a distance of 1. An atom with three stands in for its own fourth.
using Tips = std::array<Point3D, 4>;

// Positive if the last three run anticlockwise as seen from the first.
double volume_of(const Tips& tips) {
  return (tips[0] - tips[3]).dotProduct((tips[1] - tips[3]).crossProduct(tips[2] - tips[3]));
}

Tips tips_of(const Atom* atom) {
  const RDGeom::POINT3D_VECT& places = atom->getOwningMol().getConformer().getPositions();
  Tips tips;
  for (size_t i = 0; const Atom* other : atom->getOwningMol().atomNeighbors(atom)) {
    Point3D& tip = tips.at(i++) = places[other->getIdx()] - places[atom->getIdx()];
    if (tip.length() > 0) tip /= tip.length();
  }
  return tips;
}

// With the bond of this place among the atom's raised out of the drawing.
double volume_with_wedge(const Atom* atom, Tips tips, size_t wedge) {
  for (Point3D& tip : tips) tip.z = 0;
  if (atom->getDegree() == 3) tips[3] = tips.at(wedge) * kBend;
  tips.at(wedge).z = 1;
  const double volume = volume_of(tips);
  return std::abs(volume) < kLeastDrawnVolume ? 0 : volume;
}

// What each wedge says by itself: 1 for anticlockwise, -1 for clockwise, and 0 for nothing.
std::set<int> verdicts_on(const Atom* atom) {
  const Tips tips = tips_of(atom);
  if (const double volume = volume_of(tips); std::abs(volume) >= kLeastVolume) return {volume > 0 ? 1 : -1};
  std::set<int> verdicts;
  for (size_t i = 0; const Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    const size_t wedge = i++;
    if (rise_of(bond, atom) == 0) continue;
    const double volume = rise_of(bond, atom) * volume_with_wedge(atom, tips, wedge);
    verdicts.insert(static_cast<int>(volume > 0) - static_cast<int>(volume < 0));
  }
  if (verdicts.size() > 1) verdicts.erase(0);
  return verdicts;
}

// Parity 1 is clockwise, with the neighbours in the order of their numbers, and a hydrogen last.
std::set<int> verdict_of_parity(const Atom* atom) {
  int parity = 0;
  atom->getPropIfPresent(RDKit::common_properties::molParity, parity);
  if (parity != 1 && parity != 2) return {};
  int verdict = parity == 1 ? -1 : 1;
  std::vector<std::pair<bool, unsigned>> earlier;
  for (const Atom* other : atom->getOwningMol().atomNeighbors(atom)) {
    const std::pair number(other->getAtomicNum() == 1 && other->getIsotope() == 0, other->getIdx());
    for (const auto& before : earlier) verdict *= before > number ? -1 : 1;
    earlier.push_back(number);
  }
  return {verdict};
}

// Best on a bond that every reader takes the same way, that leads to no other centre, and that is in no ring.
bool draw_wedge(RDKit::RWMol& molecule, Atom* centre) {
  constexpr double kClearVolume = 0.4;
  const Tips tips = tips_of(centre);
  Bond* best = nullptr;
  std::tuple<bool, bool, bool, int, double> most;
  bool is_raised = false;
  for (size_t i = 0; Bond * bond : molecule.atomBonds(centre)) {
    const double volume = volume_with_wedge(centre, tips, i++);
    if (volume == 0 || bond->getBondType() != Bond::SINGLE || bond->getBondDir() != Bond::NONE) continue;
    const Atom* other = bond->getOtherAtom(centre);
    const std::tuple merit(!is_tetrahedral(other), std::abs(volume) > kClearVolume, !is_in_ring(bond),
                           -static_cast<int>(other->getDegree()), std::abs(volume));
    if (best != nullptr && merit <= most) continue;
    best = bond;
    most = merit;
    is_raised = (volume > 0) == (centre->getChiralTag() == Atom::CHI_TETRAHEDRAL_CCW);
  }
  if (best == nullptr) return false;
  best->setEndAtomIdx(best->getOtherAtomIdx(centre->getIdx()));
  best->setBeginAtomIdx(centre->getIdx());
  best->setBondDir(is_raised ? Bond::BEGINWEDGE : Bond::BEGINDASH);
  return true;
}

}  // namespace

bool draw_wedges(RDKit::RWMol& molecule) {
  std::vector<Atom*> centres;
  for (Atom* atom : molecule.atoms()) {
    if (is_tetrahedral(atom)) centres.push_back(atom);
  }
  // Those with the fewest bonds of their own choose first.
  std::ranges::stable_sort(centres, {}, [](const Atom* centre) {
    return static_cast<int>(centre->getDegree()) - count_neighbours(centre, is_tetrahedral);
  });
  if (!std::ranges::all_of(centres, [&](Atom* centre) { return draw_wedge(molecule, centre); })) return false;
  // Or RDKit's writer would choose other bonds.
  for (Atom* centre : centres) centre->setChiralTag(Atom::CHI_UNSPECIFIED);
  return true;
}

int rise_of(const Bond* bond, const Atom* from) {
  if (bond->getBeginAtom() != from || order_of(bond) != 1) return 0;
  unsigned code = 0;
  if (bond->getPropIfPresent(RDKit::common_properties::_MolFileBondStereo, code))
    return code == 1 ? 1 : -static_cast<int>(code == 6);
  bond->getPropIfPresent(RDKit::common_properties::_MolFileBondCfg, code);
  return code == 1 ? 1 : -static_cast<int>(code == 3);
}

std::vector<Atom*> read_centres(RDKit::RWMol& molecule) {
  const RDGeom::POINT3D_VECT& places = molecule.getConformer().getPositions();
  const bool has_coordinates =
      std::ranges::any_of(places, [&](const Point3D& place) { return (place - places[0]).length() > 0; });
  std::vector<Atom*> unclear;
  for (Atom* atom : molecule.atoms()) {
    if (atom->getChiralTag() >= Atom::CHI_SQUAREPLANAR && is_metal(atom)) continue;
    atom->setChiralTag(Atom::CHI_UNSPECIFIED);
    if (atom->getDegree() < 3 || atom->getDegree() > 4 || drawn_neighbours(nullptr, atom).empty()) continue;
    const std::set<int> verdicts = has_coordinates ? verdicts_on(atom) : verdict_of_parity(atom);
    if (verdicts.empty()) continue;
    atom->setChiralTag(verdicts.contains(1) ? Atom::CHI_TETRAHEDRAL_CCW : Atom::CHI_TETRAHEDRAL_CW);
    if (verdicts.size() > 1 || verdicts.contains(0)) unclear.push_back(atom);
  }
  return unclear;
}

}  // namespace ged
