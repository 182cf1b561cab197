#pragma once

#include "chemistry/conjugation/pi_system.hpp"

namespace ged {

// Gives a molecule that has been cleaned up the one form that stands for all its resonance forms: each delocalised
// charge in its place, and one Kekulé structure where bonds are not aromatic. A double bond that is drawn as E or Z
// stays, unless it is a cyanine's. Throws NeedsTime if `is_hurried` and it might take long.
void settle_resonance(RDKit::RWMol& molecule, bool is_hurried = false);

// Whether its charge might be drawn elsewhere, to give another graph.
bool has_mobile_charge(const RDKit::Atom* atom);

// The role of an atom that is a cation if its lone pair is in a π bond, or Role::carrier for any other.
Role role_as_onium(const RDKit::Atom* atom);
// Makes such sites neutral, as far as that is possible.
void place_positive_charges(PiSystem& system, const std::vector<RDKit::Atom*>& sites);

}  // namespace ged
