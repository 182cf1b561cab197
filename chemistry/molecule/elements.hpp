#pragma once

#include <GraphMol/RWMol.h>

#include <optional>

// The facts about elements that decide a stored graph. They are not RDKit's, whose valence model changes with its
// releases.
namespace ged {

bool is_metal(int atomic_number);
inline bool is_metal(const RDKit::Atom* atom) { return is_metal(atom->getAtomicNum()); }

// The valence of a non-metal with a full octet.
int lowest_valence(int atomic_number, int charge);

// The hydrogens that an atom has unless its node says otherwise, given the sum of its bond orders. An aromatic bond
// counts as single. Nothing if the atom has more bonds than its element and charge allow.
std::optional<int> implied_hydrogens(int atomic_number, int charge, int valence, bool is_aromatic);

// Whether it is a hydrogen that can be counted on its one neighbour, unlike a proton, a hydride or half of H2.
bool is_attached_hydrogen(const RDKit::Atom* atom);

// Whether protons would make it neutral, unlike a borate, a hydride or a metal.
bool is_base_anion(const RDKit::Atom* atom);

// Whether it is the carbon of an amidine or a guanidine whose double bond can move to an NH beside it.
bool has_mobile_imine(const RDKit::Atom* atom);

}  // namespace ged
