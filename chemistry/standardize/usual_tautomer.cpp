#include "chemistry/standardize/usual_tautomer.hpp"

#include <algorithm>

#include "chemistry/conjugation/flat_rings.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rings.hpp"

namespace ged {
namespace {

using RDKit::Atom;

// The first are granted first.
enum Preference {
  oxoacid,         // sulfonamides, phosphates and nitro groups keep their oxo groups
  benzene,         // a phenol is no dienone
  amide,           // nor an amide an imidic acid
  flat_ring,       // an indole or a hydroxypyridine has no CH2
  ketone,          // a ketone is no enol
  enaminone,       // but an imine beside it is an enamine
  saturated,       // any other is not
  sextet,          // each ring is aromatic by itself
  amino_group,     // an aminopyridine is no imine
  lactam,          // guanine has a hydrogen beside its carbonyl
  azine,           // and adenine has its own in the smaller ring
  any_heteroatom,  // the ranking settles the rest
};

void wish_for_carbon(const Atom* site, const PiSystem& system, const FlatRings& rings, Wishlist& wishes) {
  const auto is_amine = [&](const Atom* atom) {
    return atom->getAtomicNum() == 7 && system.is_site(atom) && !rings.has(atom) &&
           count_neighbours(atom, is_heteroatom) == 0;
  };
  const auto has_amine = [&](const Atom* atom) { return count_neighbours(atom, is_amine) > 0; };
  const auto is_acyl_or_nitrile = [](const Atom* atom) {
    return may_be_acyl(atom) || (atom->getAtomicNum() == 6 && atom->getTotalDegree() == 2);
  };
  if (count_neighbours(site, is_acyl_or_nitrile) > 0 && count_neighbours(site, has_amine) > 0)
    wishes.add({enaminone}, system.without_token(site));
  wishes.add({saturated}, system.with_token(site));
}

void wish_for_chalcogen(const Atom* site, const PiSystem& system, Wishlist& wishes) {
  const Atom* centre = only_neighbour(site);
  const Preference kind = centre->getAtomicNum() != 6                   ? oxoacid
                          : count_neighbours(centre, is_heteroatom) > 1 ? amide
                                                                        : ketone;
  // An oxime is no nitroso compound.
  if (!system.is_site(centre)) wishes.add({kind, site->getAtomicNum()}, system.with_oxo_group(site));
  wishes.add({any_heteroatom, -site->getAtomicNum()}, system.with_token(site));
}

void wish_for_nitrogen(const Atom* site, const PiSystem& system, const FlatRings& rings, Wishlist& wishes) {
  if (!rings.has(site) && count_neighbours(site, [&](const Atom* other) { return rings.has(other); }) > 0)
    wishes.add({amino_group}, system.with_token(site));
  if (is_in_ring(site) && count_neighbours(site, may_be_acyl) > 0) wishes.add({lactam}, system.with_token(site));
  if (rings.has(site) && smallest_ring_of(site) == 6) wishes.add({azine}, system.without_token(site));
  // An amidine has its hydrogens at the end, and a tetrazole beside its carbon.
  const int order = site->getDegree() == 1 ? 0 : std::max(count_neighbours(site, is_heteroatom), 1);
  wishes.add({any_heteroatom, order}, system.with_token(site));
}

}  // namespace

void choose_usual_tautomer(PiSystem& system, const std::vector<Atom*>& sites) {
  if (sites.empty()) return;
  const FlatRings rings(sites[0]->getOwningMol(), system);
  Wishlist wishes;
  rings.wish_benzenes(wishes, benzene);
  rings.wish_unsaturated(wishes, flat_ring);
  rings.wish_sextets(wishes, sextet);
  for (const Atom* site : sites) {
    if (site->getAtomicNum() == 6) wish_for_carbon(site, system, rings, wishes);
    if (site->getAtomicNum() == 7) wish_for_nitrogen(site, system, rings, wishes);
    if (is_chalcogen(site)) wish_for_chalcogen(site, system, wishes);
  }
  system.grant(std::move(wishes));
}

}  // namespace ged
