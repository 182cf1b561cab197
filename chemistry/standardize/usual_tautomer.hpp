#pragma once

#include "chemistry/conjugation/pi_system.hpp"

namespace ged {

// Places the hydrogens of these sites where a chemist would mostly draw them. Any order of wishes would give each
// compound one tautomer, but changing it changes stored keys.
void choose_usual_tautomer(PiSystem& system, const std::vector<RDKit::Atom*>& sites);

}  // namespace ged
