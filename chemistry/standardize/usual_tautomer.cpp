#include "chemistry/standardize/usual_tautomer.hpp"

#include <algorithm>
#include <map>

#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rings.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

// The first are granted first.
enum class Preference {
  oxoacid,         // sulfonamides, phosphates and nitro groups keep their oxo groups
  benzene,         // a phenol is no dienone
  amide,           // nor an amide an imidic acid
  flat_ring,       // an indole or a hydroxypyridine has no CH2
  ketone,          // a ketone is no enol
  enaminone,       // but an imine beside it is an enamine
  saturated,       // any other is not
  biaryl,          // two aromatic rings are joined by a single bond
  sextet,          // 1H-indazole has a benzene ring, and 2H-indazole has none
  amino_group,     // an aminopyridine is no imine
  lactam,          // guanine has a hydrogen beside its carbonyl
  azine,           // and adenine has its own in the smaller ring
  any_heteroatom,  // the ranking settles the rest
};

// In this tautomer or another.
bool may_be_acyl(const Atom* atom) {
  return count_neighbours(atom, [](const Atom* other) { return is_chalcogen(other) && other->getDegree() == 1; }) >
         0;
}

class Wishlist {
 public:
  Wishlist(const RDKit::ROMol& molecule, PiSystem& system)
      : molecule_(molecule), system_(system), is_flat_(molecule.getNumAtoms()) {
    for (const std::vector<int>& ring : molecule.getRingInfo()->atomRings()) {
      if (may_be_aromatic(ring)) add_flat_ring(ring);
    }
    for (const Bond* bond : molecule.bonds()) {
      if (!is_in_ring(bond) && is_flat_[bond->getBeginAtomIdx()] && is_flat_[bond->getEndAtomIdx()])
        add(Preference::biaryl, system.with_single_bond(bond));
    }
  }

  void add_carbon(const Atom* site) {
    const auto is_amine = [&](const Atom* atom) {
      return atom->getAtomicNum() == 7 && system_.is_site(atom) && !is_flat_[atom->getIdx()] &&
             count_neighbours(atom, is_heteroatom) == 0;
    };
    const auto withdraws = [](const Atom* atom) {
      return may_be_acyl(atom) || (atom->getAtomicNum() == 6 && atom->getTotalDegree() == 2);
    };
    if (count_neighbours(site, withdraws) > 0 &&
        count_neighbours(site, [&](const Atom* other) { return count_neighbours(other, is_amine) > 0; }) > 0)
      add(Preference::enaminone, system_.without_token(site));
    add(Preference::saturated, system_.with_token(site));
  }

  void add_chalcogen(const Atom* site) {
    const Atom* centre = only_neighbour(site);
    const Preference kind = centre->getAtomicNum() != 6                   ? Preference::oxoacid
                            : count_neighbours(centre, is_heteroatom) > 1 ? Preference::amide
                                                                          : Preference::ketone;
    // An oxime is no nitroso compound.
    if (!system_.is_site(centre)) add(kind, system_.with_oxo_group(site), site->getAtomicNum());
    add(Preference::any_heteroatom, system_.with_token(site), -site->getAtomicNum());
  }

  void add_nitrogen(const Atom* site) {
    if (!is_flat_[site->getIdx()] &&
        count_neighbours(site, [&](const Atom* other) { return is_flat_[other->getIdx()]; }) > 0)
      add(Preference::amino_group, system_.with_token(site));
    if (is_in_ring(site) && count_neighbours(site, may_be_acyl) > 0)
      add(Preference::lactam, system_.with_token(site));
    if (is_flat_[site->getIdx()] && molecule_.getRingInfo()->minAtomRingSize(site->getIdx()) == 6)
      add(Preference::azine, system_.without_token(site));
    // An amidine has its hydrogens at the end, and a tetrazole beside its carbon.
    add(Preference::any_heteroatom, system_.with_token(site),
        site->getDegree() == 1 ? 0 : std::max(count_neighbours(site, is_heteroatom), 1));
  }

  void grant() {
    for (auto& [priority, equals] : wishes_) system_.grant(std::move(equals));
  }

 private:
  static void extend(PiSystem::Wish& wish, const PiSystem::Wish& more) {
    wish.edges.insert(wish.edges.end(), more.edges.begin(), more.edges.end());
  }

  void add(Preference preference, PiSystem::Wish wish, int order = 0) {
    if (!wish.edges.empty()) wishes_[{preference, order}].push_back(std::move(wish));
  }

  // A ring of five needs a heteroatom, and one of seven two oxygens, as in tropolone. In one of six, a fixed lone
  // pair needs a carbonyl, as in a pyrone, unless a smaller ring shares it.
  bool may_be_aromatic(const std::vector<int>& ring) const {
    const auto count = [&](auto holds) {
      return std::ranges::count_if(ring, [&](int atom) { return holds(molecule_.getAtomWithIdx(atom)); });
    };
    const auto is_saturated = [&](const Atom* atom) {
      return !is_heteroatom(atom) && !system_.is_conjugated(atom);
    };
    const auto has_fixed_pair = [&](const Atom* atom) {
      return !system_.is_conjugated(atom) && molecule_.getRingInfo()->minAtomRingSize(atom->getIdx()) > 5;
    };
    if (count(is_saturated) > 0) return false;
    if (ring.size() <= 5) return count(is_heteroatom) > 0;
    if (ring.size() == 6) return count(has_fixed_pair) == 0 || count(may_be_acyl) > 0;
    return count(has_fixed_pair) == 0 && (ring.size() > 7 || count(may_be_acyl) > 1);
  }

  void add_flat_ring(const std::vector<int>& ring) {
    PiSystem::Wish unsaturated{ring, {}};
    size_t carbons = 0;
    for (const int index : ring) {
      is_flat_[index] = true;
      if (is_heteroatom(molecule_.getAtomWithIdx(index))) continue;
      ++carbons;
      extend(unsaturated, system_.without_token(molecule_.getAtomWithIdx(index)));
    }
    add(Preference::flat_ring, unsaturated);
    if (carbons == 6 && ring.size() == 6) add_benzene(std::move(unsaturated));
  }

  // Of a quinone's rings, those with the fewest conjugated neighbours are the benzenes.
  void add_benzene(PiSystem::Wish benzene) {
    PiSystem::Wish sextet{benzene.atoms, {}};
    int neighbours = 0;
    for (const int index : benzene.atoms) {
      const Atom* atom = molecule_.getAtomWithIdx(index);
      for (const Bond* bond : molecule_.atomBonds(atom)) {
        const Atom* other = bond->getOtherAtom(atom);
        if (std::ranges::count(benzene.atoms, other->getIdx()) > 0 || !system_.is_conjugated(other)) continue;
        ++neighbours;
        if (!is_in_ring(bond)) extend(benzene, system_.with_single_bond(bond));
        if (is_heteroatom(other) && molecule_.getRingInfo()->isBondInRingOfSize(bond->getIdx(), 5))
          extend(sextet, system_.with_single_bond(bond));
      }
    }
    add(Preference::benzene, std::move(benzene), neighbours);
    add(Preference::sextet, std::move(sextet));
  }

  const RDKit::ROMol& molecule_;
  PiSystem& system_;
  std::vector<bool> is_flat_;  // by atom: in a ring that may be aromatic
  std::map<std::pair<Preference, int>, std::vector<PiSystem::Wish>> wishes_;
};

}  // namespace

void choose_usual_tautomer(PiSystem& system, const std::vector<Atom*>& sites) {
  if (sites.empty()) return;
  Wishlist wishlist(sites[0]->getOwningMol(), system);
  for (const Atom* site : sites) {
    if (site->getAtomicNum() == 6) wishlist.add_carbon(site);
    if (site->getAtomicNum() == 7) wishlist.add_nitrogen(site);
    if (is_chalcogen(site)) wishlist.add_chalcogen(site);
  }
  wishlist.grant();
}

}  // namespace ged
