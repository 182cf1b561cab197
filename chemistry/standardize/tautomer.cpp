// Hydrogens move between the heteroatoms of a conjugated system, and to and from the carbons beside a ketone or an
// imine. Whatever has a configuration takes no part, unless a short shift is known to undo it.
#include <algorithm>

#include "chemistry/conjugation/resonance.hpp"
#include "chemistry/interface.hpp"
#include "chemistry/molecule/aromaticity.hpp"
#include "chemistry/molecule/conversion.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/graph_task.hpp"
#include "chemistry/molecule/rings.hpp"
#include "chemistry/standardize/protons.hpp"
#include "chemistry/standardize/usual_tautomer.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

// Its token is a hydrogen. Deuterium is an atom, and stays where it is.
Role role_with_hydrogen(const Atom* atom) {
  const int usual = lowest_valence(atom->getAtomicNum(), 0);
  const int partners = static_cast<int>(atom->getTotalDegree());
  if (atom->getFormalCharge() != 0 || atom->getChiralTag() != Atom::CHI_UNSPECIFIED ||
      kekule_valence_of(atom) != usual)
    return Role::carrier;
  if (partners == usual) return atom->getTotalNumHs() > 0 ? Role::holder : Role::carrier;
  return partners == usual - 1 ? Role::acceptor : Role::carrier;
}

bool is_endpoint(const Atom* atom) {
  return (atom->getAtomicNum() == 7 || is_chalcogen(atom)) && role_with_hydrogen(atom) != Role::carrier;
}

bool is_oxo_endpoint(const Atom* atom) { return is_chalcogen(atom) && is_endpoint(atom); }

// Or a quinone.
bool is_benzene(const RDKit::ROMol& molecule, const std::vector<int>& ring) {
  return ring.size() == 6 && std::ranges::all_of(ring, [&](int index) {
           const Atom* atom = molecule.getAtomWithIdx(index);
           return atom->getAtomicNum() == 6 && atom->getTotalDegree() == 3;
         });
}

int count_benzene_rings(const RDKit::ROMol& molecule) {
  return static_cast<int>(
      std::ranges::count_if(molecule.getRingInfo()->atomRings(),
                            [&](const std::vector<int>& ring) { return is_benzene(molecule, ring); }));
}

// Beside a ketone, an aldehyde or an imine, or beside any of their kin in its ring. One that has an endpoint of its
// own is left out, or glyceraldehyde would be dihydroxyacetone. So is one of a benzene ring, through which a
// hydrazine would reduce a distant quinone.
bool is_alpha_carbon(const Atom* atom) {
  if (atom->getAtomicNum() != 6) return false;
  bool is_activated = false;
  for (const Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    const Atom* centre = bond->getOtherAtom(atom);
    if (is_endpoint(centre)) return false;
    if (centre->getAtomicNum() != 6 || centre->getTotalDegree() != 3 || count_neighbours(centre, is_endpoint) == 0)
      continue;
    is_activated |= is_in_ring(centre) ? is_in_ring(bond) : count_neighbours(centre, is_heteroatom) == 1;
  }
  const RDKit::RingInfo& rings = *atom->getOwningMol().getRingInfo();
  return is_activated && std::ranges::none_of(rings.atomMembers(atom->getIdx()), [&](int ring) {
           return is_benzene(atom->getOwningMol(), rings.atomRings()[ring]);
         });
}

// The longer shifts that InChI knows: to the far side of a six-membered ring, as in 4-pyridone, and to the next
// atom's side chain in a ring of five or seven, as in tropolone.
bool faces_endpoint_in_ring(const Atom* atom) {
  const RDKit::ROMol& molecule = atom->getOwningMol();
  return std::ranges::any_of(molecule.getRingInfo()->atomMembers(atom->getIdx()), [&](int number) {
    const std::vector<int>& ring = molecule.getRingInfo()->atomRings()[number];
    const size_t place = std::ranges::find(ring, static_cast<int>(atom->getIdx())) - ring.begin();
    const auto ahead = [&](size_t steps) { return molecule.getAtomWithIdx(ring[(place + steps) % ring.size()]); };
    if (ring.size() == 6) return is_endpoint(ahead(3));
    const auto is_side_chain = [](const Atom* other) { return is_endpoint(other) && !is_in_ring(other); };
    return (ring.size() == 5 || ring.size() == 7) &&
           count_neighbours(ahead(1), is_side_chain) + count_neighbours(ahead(ring.size() - 1), is_side_chain) > 0;
  });
}

// Whether a hydrogen that reaches this end of a double bond undoes its configuration, as in an amidine, an imidic
// acid or an enol. Other shifts are too slow: a cinnamic acid or an oxime keeps its own.
bool is_loose_end(const Atom* end, const Bond* bond) {
  const Atom* centre = bond->getOtherAtom(end);
  if (is_alpha_carbon(end)) return count_neighbours(centre, is_oxo_endpoint) > 0;
  return is_endpoint(end) && (count_neighbours(centre, is_endpoint) > 1 || faces_endpoint_in_ring(centre));
}

// Nitriles, allenes and their kin are compounds of their own. Sulfur and phosphorus trade bonds only with
// endpoints.
bool takes_part(const Atom* atom) {
  const int number = atom->getAtomicNum();
  if (number <= 1 || is_metal(number)) return false;
  int pi_bonds = 0;
  for (const Bond* bond : atom->getOwningMol().atomBonds(atom)) pi_bonds += std::max(order_of(bond) - 1, 0);
  return pi_bonds < 2 || number > 10;
}

bool has_quaternary_iminium(const RDKit::ROMol& molecule) {
  for (const Atom* atom : molecule.atoms()) {
    if (atom->getFormalCharge() > 0 && has_mobile_charge(atom)) return true;
  }
  return false;
}

std::vector<Role> roles_of_atoms(const RDKit::ROMol& molecule, bool with_carbons) {
  const bool with_oniums = has_quaternary_iminium(molecule);
  std::vector<Role> roles;
  for (const Atom* atom : molecule.atoms()) {
    if (!takes_part(atom)) {
      roles.push_back(Role::fixed);
    } else if (is_endpoint(atom) || (with_carbons && is_alpha_carbon(atom))) {
      roles.push_back(role_with_hydrogen(atom));
    } else {
      roles.push_back(with_oniums ? role_as_onium(atom) : Role::carrier);
    }
  }
  return roles;
}

void pin(const Bond* bond, std::vector<Role>& roles) {
  roles[bond->getBeginAtomIdx()] = roles[bond->getEndAtomIdx()] = Role::fixed;
}

void drop_loose_configurations(RDKit::RWMol& molecule, std::vector<Role> roles) {
  std::vector<std::pair<Bond*, const Atom*>> loose;
  for (Bond* bond : molecule.bonds()) {
    if (bond->getStereo() == Bond::STEREONONE) continue;
    const size_t before = loose.size();
    for (const Atom* end : {bond->getBeginAtom(), bond->getEndAtom()}) {
      if (is_loose_end(end, bond)) loose.emplace_back(bond, end);
    }
    if (loose.size() == before) pin(bond, roles);
  }
  if (loose.empty()) return;
  AtomRanking ranking(molecule, std::vector<int>(roles.size()), /*is_hurried=*/false);
  PiSystem system(molecule, std::move(roles), ranking);
  for (const auto& [bond, end] : loose) {
    if (system.is_site(end) && system.can_grant(system.with_token(end))) bond->setStereo(Bond::STEREONONE);
  }
}

// Returns the charge that left with protons, as when an aminopyridinium ion becomes an imine.
int move_hydrogens(RDKit::RWMol& molecule, bool with_carbons) {
  std::vector<Role> roles = roles_of_atoms(molecule, with_carbons);
  drop_loose_configurations(molecule, roles);
  for (const Bond* bond : molecule.bonds()) {
    if (bond->getStereo() != Bond::STEREONONE) pin(bond, roles);
  }
  std::vector<int> kinds;
  std::vector<bool> is_onium;
  for (const Atom* atom : molecule.atoms()) {
    const bool is_site = roles[atom->getIdx()] >= Role::holder;
    is_onium.push_back(is_site && atom->getAtomicNum() != 6 && !is_endpoint(atom));
    kinds.push_back(is_site ? kNone
                            : static_cast<int>(atom->getTotalNumHs()) * 256 + 128 + atom->getFormalCharge());
  }
  AtomRanking ranking(molecule, std::move(kinds), /*is_hurried=*/false);
  PiSystem system(molecule, roles, ranking);
  std::array<std::vector<Atom*>, 2> sites;
  for (Atom* site : system.mobile_sites()) sites.at(static_cast<size_t>(is_onium[site->getIdx()])).push_back(site);
  const auto& [protic, oniums] = sites;
  place_positive_charges(system, oniums);
  choose_usual_tautomer(system, protic);
  if (!system.write_bonds()) return 0;
  int protons = 0;
  for (Atom* site : protic) fix_hydrogens(site, system.tokens_gained(site));
  for (Atom* site : oniums) {
    site->setFormalCharge(site->getFormalCharge() - system.tokens_gained(site));
    protons += system.tokens_gained(site);
  }
  molecule.updatePropertyCache(/*strict=*/false);
  mark_aromatic_rings(molecule);
  return protons;
}

std::string find_tautomer(const Graph& graph) {
  const Molecule molecule = molecule_of(graph);
  // The hydrogen of C=NH changes sides at once.
  for (Bond* bond : molecule->bonds()) {
    for (const Atom* end : {bond->getBeginAtom(), bond->getEndAtom()}) {
      if (end->getAtomicNum() == 7 && end->getTotalNumHs(true) > 0) bond->setStereo(Bond::STEREONONE);
    }
  }
  fold_hydrogens(*molecule);
  if (!has_aromatic_wildcard(*molecule)) {
    settle_resonance(*molecule);
    int protons = take_protons(*molecule);
    // A new benzene ring or a lost charge leaves other sites, as if the molecule had been drawn so.
    for (std::pair<int, int> before(kNone, 0), now(count_benzene_rings(*molecule), protons);
         now.first > before.first || now.second > before.second;) {
      // An enolate needs its enol, to give the proton up again.
      protons += move_hydrogens(*molecule, /*with_carbons=*/protons + count_strong_acids(*molecule) >= 0);
      before = std::exchange(now, {count_benzene_rings(*molecule), protons});
    }
    give_protons(*molecule, protons);
    settle_resonance(*molecule);
  }
  return encode(graph_of(*molecule, GraphStyle::of(graph)));
}

}  // namespace
}  // namespace ged

void pg_ged_find_tautomer_task(std::string_view request, std::string& reply) {
  reply = ged::reply_on_graph(request, ged::find_tautomer);
}
