#include "chemistry/molecule/rings.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <set>

#include "chemistry/molecule/rdkit_versions.hpp"
#include "core/graph/graph.hpp"

namespace ged {
namespace {

// A macrocycle through n para-linked rings has 2^n shortest cycles, which differ only within those rings.
constexpr int kMostCyclesPerBond = 16;

class RingFinder {
 public:
  explicit RingFinder(RDKit::RWMol& molecule)
      : molecule_(molecule), steps_(molecule.getNumAtoms()), distances_(steps_.size(), kNone) {
    for (const RDKit::Bond* bond : molecule.bonds()) {
      if (bond->getBondType() == RDKit::Bond::ZERO) continue;
      const int from = static_cast<int>(bond->getBeginAtomIdx());
      const int to = static_cast<int>(bond->getEndAtomIdx());
      steps_[from].push_back({to, static_cast<int>(bond->getIdx())});
      steps_[to].push_back({from, static_cast<int>(bond->getIdx())});
    }
    for (int atom = 0; atom < count_of(steps_); ++atom) prune_chain(atom);
  }

  void add_rings() {
    std::vector<bool> is_done(molecule_.getNumBonds());
    for (int atom = 0; atom < count_of(steps_); ++atom) {
      for (const Step& step : steps_[atom]) {
        if (is_done[step.bond]) continue;
        is_done[step.bond] = true;
        // The bonds of an unbranched path lie on the same cycles.
        for (const int end : {atom, step.atom}) {
          for (Step at{end, step.bond}; steps_[at.atom].size() == 2;) {
            at = steps_[at.atom][static_cast<int>(steps_[at.atom][0].bond == at.bond)];
            if (is_done[at.bond]) break;
            is_done[at.bond] = true;
          }
        }
        add_cycles_through(atom, step);
      }
    }
  }

 private:
  struct Step {
    int atom;
    int bond;
  };

  void prune_chain(int end) {
    while (steps_[end].size() == 1) {
      const Step step = steps_[end][0];
      steps_[end].clear();
      end = step.atom;
      steps_[end].erase(std::ranges::find(steps_[end], step.bond, &Step::bond));
    }
  }

  void add_cycles_through(int start, Step closing) {
    reached_.assign(1, start);
    distances_[start] = 0;
    for (size_t next = 0; next < reached_.size() && distances_[closing.atom] == kNone; ++next) {
      for (const Step& step : steps_[reached_[next]]) {
        if (step.bond == closing.bond || distances_[step.atom] != kNone) continue;
        distances_[step.atom] = distances_[reached_[next]] + 1;
        reached_.push_back(step.atom);
      }
    }
    if (distances_[closing.atom] != kNone) {
      atoms_.assign(distances_[closing.atom] + 1, closing.atom);
      bonds_.assign(atoms_.size(), closing.bond);
      cycles_left_ = kMostCyclesPerBond;
      walk_back(closing.atom);
    }
    for (const int atom : reached_) distances_[atom] = kNone;
  }

  void walk_back(int atom) {
    const int distance = distances_[atom];
    atoms_[distance] = atom;
    if (distance == 0) {
      --cycles_left_;
      std::vector<int> sorted = bonds_;
      std::ranges::sort(sorted);
      if (known_.insert(std::move(sorted)).second) molecule_.getRingInfo()->addRing(atoms_, bonds_);
      return;
    }
    for (const Step& step : steps_[atom]) {
      if (distances_[step.atom] != distance - 1 || cycles_left_ == 0) continue;
      bonds_[distance - 1] = step.bond;
      walk_back(step.atom);
    }
  }

  RDKit::RWMol& molecule_;
  std::vector<boost::container::small_vector<Step, 4>> steps_;
  std::vector<int> distances_;
  std::vector<int> reached_;
  std::vector<int> atoms_, bonds_;  // of the cycle that is being walked
  int cycles_left_ = 0;
  std::set<std::vector<int>> known_;
};

}  // namespace

void find_rings(RDKit::RWMol& molecule) {
  start_rings(*molecule.getRingInfo());
  RingFinder(molecule).add_rings();
}

void find_rdkit_rings(RDKit::RWMol& molecule) {
  molecule.getRingInfo()->reset();
  RDKit::MolOps::symmetrizeSSSR(molecule);
}

bool is_in_ring(const RDKit::Atom* atom) {
  return atom->getOwningMol().getRingInfo()->numAtomRings(atom->getIdx()) > 0;
}

bool is_in_ring(const RDKit::Bond* bond) {
  return bond->getOwningMol().getRingInfo()->numBondRings(bond->getIdx()) > 0;
}

bool is_bridgehead(const RDKit::Atom* atom) {
  const RDKit::ROMol& molecule = atom->getOwningMol();
  int ring_bonds = 0;
  for (const RDKit::Bond* bond : molecule.atomBonds(atom)) ring_bonds += static_cast<int>(is_in_ring(bond));
  if (ring_bonds < 3) return false;
  const RDKit::RingInfo& info = *molecule.getRingInfo();
  const std::vector<int>& rings = info.atomMembers(atom->getIdx());
  for (size_t i = 0; i < rings.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const auto is_shared = [&](int bond) { return std::ranges::count(info.bondRings()[rings[j]], bond) > 0; };
      if (std::ranges::count_if(info.bondRings()[rings[i]], is_shared) > 1) return true;
    }
  }
  return false;
}

}  // namespace ged
