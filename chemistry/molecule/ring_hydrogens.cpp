#include "chemistry/molecule/ring_hydrogens.hpp"

#include <GraphMol/GraphMol.h>
#include <GraphMol/MolOps.h>

#include <algorithm>
#include <optional>

#include "chemistry/molecule/cleanup.hpp"
#include "chemistry/molecule/rdkit_versions.hpp"

namespace ged {
namespace {

constexpr int kMostTautomerTrials = 500;

bool is_aromatic(const RDKit::Bond* bond) { return bond->getBondType() == RDKit::Bond::AROMATIC; }

// Atoms that aromatic bonds connect.
struct RingSystem {
  std::vector<bool> has_atom;
  std::vector<unsigned> nitrogens;  // those with room for a hydrogen
};

RingSystem ring_system_of(const RDKit::ROMol& molecule, const RDKit::Atom* first) {
  RingSystem system{std::vector<bool>(molecule.getNumAtoms()), {}};
  for (std::vector<const RDKit::Atom*> open{first}; !open.empty();) {
    const RDKit::Atom* atom = open.back();
    open.pop_back();
    if (system.has_atom[atom->getIdx()]) continue;
    system.has_atom[atom->getIdx()] = true;
    if (atom->getAtomicNum() == 7 && atom->getDegree() == 2 && atom->getFormalCharge() >= 0 &&
        !atom->getNoImplicit()) {
      system.nitrogens.push_back(atom->getIdx());
    }
    for (const RDKit::Bond* bond : molecule.atomBonds(atom)) {
      if (is_aromatic(bond)) open.push_back(bond->getOtherAtom(atom));
    }
  }
  return system;
}

void protonate(RDKit::RWMol& molecule, const RingSystem& system, const std::vector<char>& is_chosen) {
  for (size_t i = 0; i < is_chosen.size(); ++i) {
    if (is_chosen[i] != 0) molecule.getAtomWithIdx(system.nitrogens[i])->setNumExplicitHs(1);
  }
}

// How many of the system's bonds this choice makes other than written; nothing if it gives no molecule.
std::optional<int> bonds_changed_by(const RDKit::ROMol& written, const RingSystem& system,
                                    const std::vector<char>& is_chosen) {
  RDKit::RWMol trial(written);
  // The other systems may still lack their hydrogens.
  for (RDKit::Bond* bond : trial.bonds()) {
    if (!is_aromatic(bond) || system.has_atom[bond->getBeginAtomIdx()]) continue;
    bond->setBondType(RDKit::Bond::SINGLE);
    bond->setIsAromatic(false);
    for (RDKit::Atom* end : {bond->getBeginAtom(), bond->getEndAtom()}) end->setIsAromatic(false);
  }
  protonate(trial, system, is_chosen);
  try {
    clean_up(trial, /*strict=*/false);
  } catch (const RDKit::MolSanitizeException&) {
    return std::nullopt;
  }
  int changed = 0;
  for (const RDKit::Bond* bond : trial.bonds()) {
    if (!system.has_atom[bond->getBeginAtomIdx()] || !system.has_atom[bond->getEndAtomIdx()]) continue;
    changed += static_cast<int>(bond->getBondType() != written.getBondWithIdx(bond->getIdx())->getBondType());
  }
  return changed;
}

bool protonate_best(RDKit::RWMol& molecule, const RingSystem& system) {
  std::vector<char> choice(system.nitrogens.size());
  std::vector<char> best;
  int least_changed = INT_MAX;
  bool is_only = true;
  int trials = 0;
  for (size_t hydrogens = 0; hydrogens <= choice.size() && least_changed > 0 && trials < kMostTautomerTrials;
       ++hydrogens) {
    std::fill_n(choice.begin(), hydrogens, 1);
    do {
      const std::optional<int> changed = bonds_changed_by(molecule, system, choice);
      if (changed == least_changed && std::ranges::is_permutation(choice, best)) is_only = false;
      if (changed && *changed < least_changed) {
        least_changed = *changed;
        best = choice;
        is_only = true;
      }
    } while (std::ranges::prev_permutation(choice).found && ++trials < kMostTautomerTrials);
  }
  protonate(molecule, system, best);
  return is_only;
}

}  // namespace

bool restore_ring_hydrogens(RDKit::RWMol& molecule) {
  bool is_only = true;
  std::vector<unsigned> ranks;
  std::vector<bool> is_done(molecule.getNumAtoms());
  for (const RDKit::Bond* bond : molecule.bonds()) {
    if (!is_aromatic(bond) || is_done[bond->getBeginAtomIdx()]) continue;
    RingSystem system = ring_system_of(molecule, bond->getBeginAtom());
    std::transform(is_done.begin(), is_done.end(), system.has_atom.begin(), is_done.begin(), std::logical_or());
    // Where there is a choice, it must not depend on the order of the atoms.
    if (system.nitrogens.size() > 1 && ranks.empty()) {
      molecule.updatePropertyCache(/*strict=*/false);
      RDKit::Canon::rankMolAtoms(molecule, ranks, /*breakTies=*/true, /*includeChirality=*/false);
    }
    std::ranges::sort(system.nitrogens, {}, [&](unsigned atom) { return ranks[atom]; });
    if (!system.nitrogens.empty() && !protonate_best(molecule, system)) is_only = false;
  }
  return is_only;
}

}  // namespace ged
