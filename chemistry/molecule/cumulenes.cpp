#include "chemistry/molecule/cumulenes.hpp"

#include "chemistry/molecule/stereo_units.hpp"

namespace ged {

std::vector<Cumulene> find_cumulenes(RDKit::RWMol& molecule) {
  const auto is_end = [](const RDKit::Atom* atom) {
    return atom->getAtomicNum() == 6 && atom->getTotalDegree() == 3;
  };
  const auto is_inner = [](const RDKit::Atom* atom) {
    return atom->getAtomicNum() == 6 && atom->getDegree() == 2 && atom->getTotalNumHs() == 0;
  };
  std::vector<Cumulene> found;
  for (RDKit::Bond* first : molecule.bonds()) {
    if (first->getBondType() != RDKit::Bond::DOUBLE || is_in_small_ring(first)) continue;
    RDKit::Atom* start = is_end(first->getBeginAtom()) ? first->getBeginAtom() : first->getEndAtom();
    if (!is_end(start) || !is_inner(first->getOtherAtom(start))) continue;
    Cumulene chain{{start, first->getOtherAtom(start)}, {first}};
    while (is_inner(chain.atoms.back()) && chain.bonds.back()->getBondType() == RDKit::Bond::DOUBLE) {
      RDKit::Bond* next = nullptr;
      for (RDKit::Bond* bond : molecule.atomBonds(chain.atoms.back()))
        next = bond == chain.bonds.back() ? next : bond;
      chain.bonds.push_back(next);
      chain.atoms.push_back(next->getOtherAtom(chain.atoms.back()));
    }
    const bool is_whole = chain.bonds.back()->getBondType() == RDKit::Bond::DOUBLE && is_end(chain.atoms.back());
    if (is_whole && start->getIdx() < chain.atoms.back()->getIdx()) found.push_back(std::move(chain));
  }
  return found;
}

}  // namespace ged
