#include "chemistry/molecule/depiction.hpp"

#include <GraphMol/Depictor/RDDepictor.h>

#include "chemistry/molecule/cumulenes.hpp"
#include "chemistry/molecule/rings.hpp"
#include "chemistry/molecule/stereo.hpp"
#include "chemistry/molecule/stereo_units.hpp"

namespace ged {
namespace {

void cross(RDKit::Bond* bond) {
  bond->setStereo(RDKit::Bond::STEREOANY);
  bond->setBondDir(RDKit::Bond::EITHERDOUBLE);
}

}  // namespace

std::vector<RDKit::Bond*> misdrawn_double_bonds(RDKit::RWMol& molecule) {
  std::vector<RDKit::Bond*> misdrawn;
  for (RDKit::Bond* bond : molecule.bonds()) {
    if (bond->getStereo() <= RDKit::Bond::STEREOANY) continue;
    const std::optional<bool> is_drawn_cis = lie_cis(bond, bond->getStereoAtoms()[0], bond->getStereoAtoms()[1]);
    if (is_drawn_cis != (bond->getStereo() == RDKit::Bond::STEREOCIS)) misdrawn.push_back(bond);
  }
  return misdrawn;
}

void cross_misdrawn_double_bonds(RDKit::RWMol& molecule) {
  for (RDKit::Bond* bond : misdrawn_double_bonds(molecule)) cross(bond);
}

void cross_open_double_bonds(RDKit::RWMol& molecule) {
  RDKit::RWMol as_read(molecule);
  read_bond_geometry(as_read);
  const StereoAttributes stereo = describe_stereo(as_read, /*is_hurried=*/false);
  for (const auto& [index, attributes] : stereo.bonds) {
    RDKit::Bond* bond = molecule.getBondWithIdx(index);
    if (bond->getStereo() == RDKit::Bond::STEREONONE) cross(bond);
  }
  for (const Cumulene& chain : find_cumulenes(molecule)) {
    if (chain.is_flat()) cross(chain.bonds[chain.bonds.size() / 2]);
  }
}

void lay_out(RDKit::RWMol& molecule) {
  find_rdkit_rings(molecule);
  // CoordGen is many times slower, but better at the double bonds of large rings.
  for (const bool uses_coordgen : {false, true}) {
    RDDepict::preferCoordGen = uses_coordgen;
    RDDepict::compute2DCoords(molecule, nullptr, /*canonOrient=*/true);
    RDDepict::preferCoordGen = false;
    if (misdrawn_double_bonds(molecule).empty()) return;
  }
}

}  // namespace ged
