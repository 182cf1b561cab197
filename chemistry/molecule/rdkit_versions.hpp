#pragma once

// Every difference between the interfaces of RDKit's releases, from 2022.09 on. Its version macro does not compile,
// so each is found by trying it.
#include <GraphMol/MolOps.h>
#include <GraphMol/RWMol.h>
#include <GraphMol/StereoGroup.h>
// It has no include guard.
#include <GraphMol/new_canon.h>

namespace ged {

template <class Group = RDKit::StereoGroup>
Group stereo_group_of(RDKit::StereoGroupType type, const std::vector<RDKit::Atom*>& atoms) {
  if constexpr (std::is_constructible_v<Group, decltype(type), decltype(atoms)>) {
    return Group(type, atoms);
  } else {
    return Group(type, atoms, {});
  }
}

// Leaves no rings, and tells RDKit that those to be added are all there are.
template <class Rings>
void start_rings(Rings& rings) {
  rings.reset();
  if constexpr (requires { rings.getRingType(); }) {
    rings.initialize(decltype(rings.getRingType())::FIND_RING_TYPE_SYMM_SSSR);
  } else {
    rings.initialize();
  }
}

// Gives any Kekulé structure. Later releases would first rank the atoms, which takes longer than all the rest.
inline void kekulize(RDKit::RWMol& molecule) {
  [&]<class... Rest>(void (*function)(RDKit::RWMol&, bool, Rest...)) {
    constexpr unsigned kMostBacktracks = 100;
    if constexpr (sizeof...(Rest) == 1) {
      function(molecule, /*markAtomsBonds=*/true, kMostBacktracks);
    } else {
      function(molecule, /*markAtomsBonds=*/true, /*canonical=*/false, kMostBacktracks);
    }
  }(RDKit::MolOps::Kekulize);
}

}  // namespace ged
