#include "chemistry/conjugation/resonance.hpp"

#include <algorithm>
#include <map>

#include "chemistry/molecule/aromaticity.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rings.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;
using Wishes = std::vector<PiSystem::Wish>;

// The oxygens of a nitro group or an N-oxide, and the last nitrogen of an azide or a diazo group.
bool ends_dipole(const Atom* atom) {
  const Atom* centre = only_neighbour(atom);
  return centre != nullptr && atom->getTotalDegree() == 1 && centre->getAtomicNum() == 7 &&
         centre->getFormalCharge() == 1 && atom->getAtomicNum() != 6;
}

bool is_bare_chalcogen(const Atom* atom) { return is_chalcogen(atom) && atom->getTotalDegree() == 1; }

bool is_amine_oxide(const Atom* atom) {
  return atom->getAtomicNum() == 7 && atom->getTotalDegree() > 2 && count_neighbours(atom, is_bare_chalcogen) == 1;
}

bool is_trigonal_carbon(const Atom* atom) { return atom->getAtomicNum() == 6 && atom->getTotalDegree() == 3; }
bool is_carbocation(const Atom* atom) { return is_trigonal_carbon(atom) && atom->getFormalCharge() == 1; }

// Its token is a lone pair, with which it is an anion.
Role role_as_anion(const Atom* atom) {
  const int number = atom->getAtomicNum();
  const int charge = atom->getFormalCharge();
  if (charge > 0 || charge < -1 || !(is_trigonal_carbon(atom) || number == 7 || is_chalcogen(atom)))
    return Role::carrier;
  const int usual = lowest_valence(number, 0);
  if (static_cast<int>(atom->getTotalDegree()) >= usual || kekule_valence_of(atom) != usual + charge)
    return Role::carrier;
  return charge < 0 ? Role::holder : Role::acceptor;
}

Role role_with_lone_pair(const Atom* atom) { return std::max(role_as_onium(atom), role_as_anion(atom)); }

// Sulfonyl and phosphoryl groups got their forms in clean_up(), and a benzyne stays one.
template <class RoleOf>
Role role_in_resonance(const Atom* atom, RoleOf role_of) {
  const int number = atom->getAtomicNum();
  if (number <= 1 || is_metal(number)) return Role::fixed;
  int pi_bonds = 0;
  for (const Bond* bond : atom->getOwningMol().atomBonds(atom)) pi_bonds += std::max(order_of(bond) - 1, 0);
  const bool is_hypervalent = valence_of(atom) > lowest_valence(number, atom->getFormalCharge());
  if (is_hypervalent || (pi_bonds > 1 && is_in_ring(atom))) return Role::fixed;
  return is_on_metal(atom) ? Role::carrier : role_of(atom);
}

// One choice among resonance forms, with the sites that `role_of` names.
class Forms {
 public:
  template <class RoleOf>
  Forms(RDKit::RWMol& molecule, bool is_hurried, RoleOf role_of)
      : molecule_(molecule),
        roles_(roles_in(molecule, is_hurried, role_of)),
        ranking_(molecule, kinds(), is_hurried),
        system(molecule, roles_, ranking_) {}

  // A token brings this charge with it.
  void write(int charge) {
    if (!system.write_bonds()) return;
    for (Atom* site : system.mobile_sites())
      site->setFormalCharge(site->getFormalCharge() + charge * system.tokens_gained(site));
    molecule_.updatePropertyCache(/*strict=*/false);
    mark_aromatic_rings(molecule_);
  }

 private:
  template <class RoleOf>
  static std::vector<Role> roles_in(RDKit::RWMol& molecule, bool is_hurried, RoleOf role_of) {
    std::vector<Role> roles;
    for (const Atom* atom : molecule.atoms()) roles.push_back(role_in_resonance(atom, role_of));
    bool has_marked_bond = false;
    for (const Bond* bond : molecule.bonds()) has_marked_bond |= bond->getStereo() > Bond::STEREOANY;
    if (!has_marked_bond) return roles;
    const StereoView view(molecule);
    for (const StereoUnit& unit : meaningful_units(view, is_hurried)) {
      if (unit.ends.size() == 1) continue;
      for (const StereoUnit::End& end : unit.ends) roles[view.atom(end.atom)->getIdx()] = Role::fixed;
    }
    return roles;
  }

  std::vector<int> kinds() const {
    std::vector<int> kinds;
    for (const Atom* atom : molecule_.atoms()) {
      const int charge = roles_[atom->getIdx()] >= Role::holder ? 0 : atom->getFormalCharge();
      kinds.push_back(static_cast<int>(atom->getTotalNumHs(true)) * 256 + charge);
    }
    return kinds;
  }

  RDKit::RWMol& molecule_;
  std::vector<Role> roles_;
  AtomRanking ranking_;

 public:
  PiSystem system;
};

// A carbocation's token is its empty orbital. It goes beside a lone pair, which then fills it.
void settle_carbocations(RDKit::RWMol& molecule, bool is_hurried) {
  const auto has_lone_pair = [](const Atom* atom) {
    return role_in_resonance(atom, role_with_lone_pair) == Role::holder;
  };
  Forms forms(molecule, is_hurried, [](const Atom* atom) {
    if (!is_trigonal_carbon(atom) || atom->getFormalCharge() < 0) return Role::carrier;
    return is_carbocation(atom) ? Role::holder : Role::acceptor;
  });
  std::map<std::pair<bool, unsigned>, Wishes> wishes;
  for (const Atom* site : forms.system.mobile_sites())
    wishes[{count_neighbours(site, has_lone_pair) == 0, site->getTotalNumHs(true)}].push_back(
        forms.system.with_token(site));
  for (auto& [priority, equals] : wishes) forms.system.grant(std::move(equals));
  forms.write(1);
  for (Atom* cation : molecule.atoms()) {
    for (Bond* bond : molecule.atomBonds(cation)) {
      Atom* donor = bond->getOtherAtom(cation);
      if (!is_carbocation(cation) || order_of(bond) != 1 || !has_lone_pair(donor)) continue;
      kekulize_with_hydrogens(molecule);
      bond->setBondType(Bond::DOUBLE);
      cation->setFormalCharge(0);
      donor->setFormalCharge(donor->getFormalCharge() + 1);
      molecule.updatePropertyCache(/*strict=*/false);
      mark_aromatic_rings(molecule);
    }
  }
}

// The charge goes to oxygen, then to sulfur and nitrogen, but amides, esters, nitriles and nitro groups stay
// intact. A proton then gives the acid as it is usually drawn.
void place_negative_charges(PiSystem& system, const std::vector<Atom*>& sites) {
  enum Priority { diazo, nitrile, carbon, nitro, acyl, oxygen, sulfur, nitrogen, between_heteroatoms };
  std::map<Priority, Wishes> wishes;
  for (const Atom* site : sites) {
    const int number = site->getAtomicNum();
    const Atom* centre = only_neighbour(site);
    if (number == 6) {
      wishes[carbon].push_back(system.without_token(site));
    } else if (number == 7 && site->getTotalDegree() == 1) {
      wishes[ends_dipole(site) ? diazo : nitrile].push_back(ends_dipole(site) ? system.with_token(site)
                                                                              : system.without_token(site));
    } else if (number == 7) {
      wishes[count_neighbours(site, is_heteroatom) < 2 ? nitrogen : between_heteroatoms].push_back(
          system.with_token(site));
    } else {
      if (centre->getTotalDegree() == 3 && (ends_dipole(site) || count_neighbours(centre, is_heteroatom) > 1))
        wishes[ends_dipole(site) ? nitro : acyl].push_back(system.with_oxo_group(site));
      wishes[number == 8 ? oxygen : sulfur].push_back(system.with_token(site));
    }
  }
  for (auto& [priority, equals] : wishes) system.grant(std::move(equals));
}

// The charge goes to nitrogen before sulfur and oxygen, and into a conjugated ring before a side chain. But it goes
// to the NH of an amidine, where it can leave as a proton.
std::map<std::array<int, 3>, Wishes> wishes_to_be_neutral(const PiSystem& system, const std::vector<Atom*>& sites) {
  std::map<std::array<int, 3>, Wishes> wishes;
  for (const Atom* site : sites) {
    const int hydrogens = static_cast<int>(site->getTotalNumHs(true));
    const auto is_conjugated = [&](const Atom* other) { return system.is_conjugated(other); };
    const auto is_amidine_carbon = [&](const Atom* carbon) {
      return count_neighbours(carbon, [](const Atom* end) {
               return end->getAtomicNum() == 7 && end->getTotalDegree() == 3;
             }) > 1;
    };
    int readiness = hydrogens > 0 && count_neighbours(site, is_amidine_carbon) > 0 ? 2 : 0;
    if (is_in_ring(site) && count_neighbours(site, is_conjugated) > 1) readiness = hydrogens > 0 ? 3 : 1;
    if (is_amine_oxide(site)) readiness = 4;
    const int element = site->getAtomicNum() == 7 ? INT_MAX : site->getAtomicNum();
    wishes[{element, readiness, hydrogens}].push_back(system.with_token(site));
  }
  return wishes;
}

// In a cyanine or an amidinium ion the charge has no better end, so no bond between the ends is more double than
// the next, and none keeps a configuration. A styryl dye has a better end, and keeps its own.
void drop_delocalised_configurations(RDKit::RWMol& molecule) {
  std::vector<Bond*> marked;
  for (Bond* bond : molecule.bonds()) {
    if (bond->getStereo() > Bond::STEREOANY && !is_in_ring(bond)) marked.push_back(bond);
  }
  if (marked.empty()) return;
  std::vector<Role> roles;
  for (const Atom* atom : molecule.atoms()) roles.push_back(role_in_resonance(atom, role_as_onium));
  AtomRanking ranking(molecule, std::vector<int>(roles.size()), /*is_hurried=*/true);
  PiSystem system(molecule, std::move(roles), ranking);
  for (auto& [priority, equals] : wishes_to_be_neutral(system, system.mobile_sites())) {
    std::erase_if(equals, [&](const PiSystem::Wish& wish) { return !system.can_grant(wish); });
    system.grant_together(equals);
  }
  std::erase_if(marked, [&](const Bond* bond) {
    return bond->getBondType() != Bond::DOUBLE || !system.can_grant(system.with_single_bond(bond));
  });
  for (Bond* bond : marked) bond->setStereo(Bond::STEREONONE);
}

void settle_lone_pairs(RDKit::RWMol& molecule, bool is_hurried) {
  Forms forms(molecule, is_hurried, role_with_lone_pair);
  std::array<std::vector<Atom*>, 2> sites;
  for (Atom* site : forms.system.mobile_sites())
    sites.at(static_cast<size_t>(role_as_onium(site) == Role::carrier)).push_back(site);
  Wishes oxides;
  for (const Atom* site : sites[1]) {
    if (is_bare_chalcogen(site) && is_amine_oxide(only_neighbour(site)))
      oxides.push_back(forms.system.with_token(site));
  }
  forms.system.grant(std::move(oxides));
  place_positive_charges(forms.system, sites[0]);
  place_negative_charges(forms.system, sites[1]);
  forms.write(-1);
}

// Whether it could lie on a ring of alternating bonds: both its ends have a π bond in a ring, and lead on to
// another atom that has one.
bool may_alternate(const Bond* bond) {
  const RDKit::ROMol& molecule = bond->getOwningMol();
  const auto is_unsaturated = [&](const Atom* atom) {
    for (const Bond* other : molecule.atomBonds(atom)) {
      if (other->getBondType() == Bond::DOUBLE) return is_in_ring(other);
    }
    return has_aromatic_pi_bond(atom);
  };
  if (bond->getIsAromatic() || !is_in_ring(bond)) return false;
  return std::ranges::all_of(std::array{bond->getBeginAtom(), bond->getEndAtom()}, [&](const Atom* end) {
    return is_unsaturated(end) && count_neighbours(end, is_unsaturated) > 1;
  });
}

// Bonds between aromatic rings are single first, as in the usual drawing of biphenylene.
void settle_kekule_structure(RDKit::RWMol& molecule, bool is_hurried) {
  std::vector<const Bond*> bonds;
  for (const Bond* bond : molecule.bonds()) {
    if (may_alternate(bond)) bonds.push_back(bond);
  }
  if (bonds.empty()) return;
  Forms forms(molecule, is_hurried, [](const Atom*) { return Role::carrier; });
  std::array<Wishes, 3> wishes;
  for (const Bond* bond : bonds) {
    const int plain_ends = static_cast<int>(!bond->getBeginAtom()->getIsAromatic()) +
                           static_cast<int>(!bond->getEndAtom()->getIsAromatic());
    wishes.at(plain_ends).push_back(forms.system.with_single_bond(bond));
  }
  for (Wishes& equals : wishes) forms.system.grant(std::move(equals));
  forms.write(0);
}

}  // namespace

Role role_as_onium(const Atom* atom) {
  const int charge = atom->getFormalCharge();
  if (charge < 0 || charge > 1 || (atom->getAtomicNum() != 7 && !is_chalcogen(atom))) return Role::carrier;
  const int usual = lowest_valence(atom->getAtomicNum(), 0);
  if (static_cast<int>(atom->getTotalDegree()) != usual || kekule_valence_of(atom) != usual + charge)
    return Role::carrier;
  if (count_neighbours(atom, is_bare_chalcogen) > 1) return Role::carrier;
  return charge == 0 ? Role::holder : Role::acceptor;
}

bool has_mobile_charge(const Atom* atom) {
  if (atom->getFormalCharge() > 0) return role_as_onium(atom) == Role::acceptor && !is_amine_oxide(atom);
  if (role_as_anion(atom) != Role::holder) return false;
  const Atom* centre = only_neighbour(atom);
  if (centre == nullptr || atom->getTotalDegree() > 1) return true;
  if (is_amine_oxide(centre) && is_chalcogen(atom)) return false;
  // A carboxylate can only pass its charge to an oxygen that is just like the first.
  const auto is_like_it = [&](const Atom* other) {
    return other->getAtomicNum() == atom->getAtomicNum() && other->getIsotope() == atom->getIsotope() &&
           other->getTotalDegree() == 1 && other->getFormalCharge() == 0;
  };
  return count_neighbours(centre, is_like_it) == 0 && !(atom->getAtomicNum() == 7 && ends_dipole(atom));
}

void place_positive_charges(PiSystem& system, const std::vector<Atom*>& sites) {
  for (auto& [priority, equals] : wishes_to_be_neutral(system, sites)) system.grant(std::move(equals));
}

void settle_resonance(RDKit::RWMol& molecule, bool is_hurried) {
  if (has_aromatic_wildcard(molecule)) return;
  const auto has_ion = [&](bool (*holds)(const Atom*)) {
    for (const Atom* atom : molecule.atoms()) {
      if (atom->getFormalCharge() != 0 && holds(atom)) return true;
    }
    return false;
  };
  if (has_ion(is_carbocation)) settle_carbocations(molecule, is_hurried);
  if (has_ion(has_mobile_charge)) {
    drop_delocalised_configurations(molecule);
    settle_lone_pairs(molecule, is_hurried);
  }
  settle_kekule_structure(molecule, is_hurried);
}

}  // namespace ged
