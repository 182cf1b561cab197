#pragma once

#include <GraphMol/RWMol.h>

#include "core/graph/value.hpp"

// Stereochemistry as attributes that do not depend on the numbering; docs/molecules.md lists them.
namespace ged {

// By RDKit's indices.
struct StereoAttributes {
  std::map<int, Attributes> atoms;
  std::map<int, Attributes> bonds;
};

inline constexpr const char* kStereo = "stereo";
inline constexpr const char* kStereoRank = "stereo_rank";
inline constexpr const char* kStereoGroup = "stereo_group";

// May throw NeedsTime if `is_hurried`.
StereoAttributes describe_stereo(RDKit::RWMol& molecule, bool is_hurried);

// The reverse, for a molecule without marks. A label on what has no configuration is left out.
void apply_stereo(RDKit::RWMol& molecule, const StereoAttributes& attributes);

}  // namespace ged
