#include "chemistry/transform/change.hpp"

#include <algorithm>

#include "chemistry/molecule/rings.hpp"
#include "chemistry/molecule/stereo_units.hpp"
#include "core/cost/problem.hpp"
#include "core/graph/canonical.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

int index_of(const Atom* atom) { return static_cast<int>(atom->getIdx()); }

bool is_acyl(const Atom* atom) {
  bool has_oxo = false;
  for (const Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    has_oxo |= bond->getBondType() == Bond::DOUBLE && bond->getOtherAtom(atom)->getAtomicNum() == 8;
  }
  return has_oxo;
}

// The masses of the hydrogens that are atoms, added up so that no two sets of them agree.
int hydrogen_isotopes(const Atom* atom, int nodes) {
  int sum = 0;
  for (const Atom* other : atom->getOwningMol().atomNeighbors(atom)) {
    if (index_of(other) >= nodes && other->getIsotope() > 0) sum += 1 << 8 * (other->getIsotope() - 1);
  }
  return sum;
}

}  // namespace

Compound::Compound(const Graph& given)
    : graph(canonical_form(graph_of(*molecule_of(given), {}))), molecule(molecule_of(graph)) {}

Change::Change(const Compound& a, const Compound& b, const Mapping& mapping)
    : sides_{&a, &b}, partners_{mapping, {}} {
  invert(mapping, b.graph.node_count(), partners_[1]);
  for (int side = 0; side < 2; ++side) is_changed_.at(side).resize(sides_.at(side)->molecule->getNumAtoms());
  for (int side = 0; side < 2; ++side) {
    for (int atom = 0; atom < size(side); ++atom) {
      if (partners_.at(side)[atom] == kNone || (side == 0 && differs(atom))) take_in(side, atom);
    }
    for (int edge = 0; edge < sides_.at(side)->graph.edge_count(); ++edge) {
      const Bond* bond = sides_.at(side)->molecule->getBondWithIdx(edge);
      const Bond* partner = partner_of(side, bond);
      const bool is_same = partner == nullptr
                               ? is_cuttable(bond)
                               : partner->getBondType() == bond->getBondType() &&
                                     is_cuttable(partner) == is_cuttable(bond) && (side == 1 || !is_turned(bond));
      if (is_same) continue;
      for (const Atom* end : {bond->getBeginAtom(), bond->getEndAtom()}) take_in(side, index_of(end));
    }
  }
}

int Change::partner_of(int side, const Atom* atom) const {
  return index_of(atom) < size(side) ? partners_.at(side)[index_of(atom)] : kNone;
}

const Bond* Change::partner_of(int side, const Bond* bond) const {
  const int from = partner_of(side, bond->getBeginAtom());
  const int to = partner_of(side, bond->getEndAtom());
  return from == kNone || to == kNone ? nullptr : sides_.at(1 - side)->molecule->getBondBetweenAtoms(from, to);
}

bool Change::is_cuttable(const Bond* bond) const {
  return bond->getBondType() == Bond::SINGLE && !is_in_ring(bond);
}

// An atom of the first molecule and its partner may differ in their neighbours, and in the hydrogens that make up
// for those.
bool Change::differs(int atom) const {
  const auto facts = [&](int side, const Atom* one) {
    return std::tuple(one->getAtomicNum(), one->getFormalCharge(), one->getIsotope(), one->getTotalDegree(),
                      is_in_ring(one), hydrogen_isotopes(one, size(side)));
  };
  return facts(0, atom_at(0, atom)) != facts(1, atom_at(1, partners_[0][atom])) || is_inverted(atom);
}

// By the arrangement of the neighbours, since a CIP label can change with a substituent far away.
bool Change::is_inverted(int atom) const {
  const std::array centres{atom_at(0, atom), atom_at(1, partners_[0][atom])};
  if (std::ranges::none_of(centres, is_tetrahedral)) return false;
  // As atoms of the second molecule. Hydrogens are negative, and other atoms without a partner are past its end.
  std::array<std::vector<int>, 2> ligands;
  for (int side = 0; side < 2; ++side) {
    for (const Atom* ligand : sides_.at(side)->molecule->atomNeighbors(centres.at(side))) {
      const int in_second = side == 1                        ? index_of(ligand)
                            : partner_of(0, ligand) == kNone ? size(1)
                                                             : partner_of(0, ligand);
      ligands.at(side).push_back(index_of(ligand) < size(side) ? in_second
                                                               : kNone - static_cast<int>(ligand->getIsotope()));
    }
    ligands.at(side).insert(ligands.at(side).end(), centres.at(side)->getTotalNumHs(), kNone);
  }
  const auto is_lacking_in = [&](int side) {
    return [&ligands, side](int ligand) { return std::ranges::count(ligands.at(side), ligand) == 0; };
  };
  const auto lost = std::ranges::count_if(ligands[0], is_lacking_in(1));
  const auto gained = std::ranges::count_if(ligands[1], is_lacking_in(0));
  if (!std::ranges::all_of(centres, is_tetrahedral)) return lost + gained == 0;
  if (lost > 1 || gained != lost) return true;
  if (lost == 1)
    *std::ranges::find_if(ligands[0], is_lacking_in(1)) = *std::ranges::find_if(ligands[1], is_lacking_in(0));
  bool is_odd = centres[0]->getChiralTag() != centres[1]->getChiralTag();
  for (const std::vector<int>& listed : ligands) {
    for (size_t i = 0; i < listed.size(); ++i) {
      for (size_t j = 0; j < i; ++j) is_odd ^= listed[j] > listed[i];
    }
  }
  return is_odd;
}

// For a bond of the first molecule that has a partner.
bool Change::is_turned(const Bond* bond) const {
  const Bond* partner = partner_of(0, bond);
  bool is_odd = bond->getStereo() != partner->getStereo();
  if (bond->getStereo() == Bond::STEREONONE || partner->getStereo() == Bond::STEREONONE) return is_odd;
  for (int end = 0; end < 2; ++end) {
    const Atom* atom = end == 0 ? bond->getBeginAtom() : bond->getEndAtom();
    const Atom* image = atom_at(1, partner_of(0, atom));
    const int their_reference = partner->getStereoAtoms()[image == partner->getBeginAtom() ? 0 : 1];
    // Any neighbour that stays tells whether the two references are on one side.
    for (const Bond* beside : atom->getOwningMol().atomBonds(atom)) {
      if (beside == bond || partner_of(0, beside) == nullptr) continue;
      const Atom* neighbour = beside->getOtherAtom(atom);
      is_odd ^=
          (index_of(neighbour) == bond->getStereoAtoms()[end]) != (partner_of(0, neighbour) == their_reference);
      break;
    }
  }
  return is_odd;
}

// Its group is what rings and multiple bonds join it to.
void Change::take_in(int side, int atom, bool with_its_group) {
  for (std::vector<std::pair<int, int>> open{{side, atom}}; !open.empty();) {
    const auto [at_side, at] = open.back();
    open.pop_back();
    if (at == kNone || has(at_side, at)) continue;
    is_changed_.at(at_side)[at] = true;
    const Atom* taken = atom_at(at_side, at);
    open.emplace_back(1 - at_side, partner_of(at_side, taken));
    for (const Bond* bond : taken->getOwningMol().atomBonds(taken)) {
      const int other = index_of(bond->getOtherAtom(taken));
      if (other >= size(at_side) || (with_its_group && !is_cuttable(bond))) open.emplace_back(at_side, other);
    }
  }
}

bool Change::is_in_core(int side, const Bond* bond) const {
  const int from = index_of(bond->getBeginAtom());
  const int to = index_of(bond->getEndAtom());
  return !has(side, from) && !has(side, to) &&
         (std::max(from, to) >= size(side) || partner_of(side, bond) != nullptr);
}

std::vector<Change::Attachment> Change::attachments() const {
  std::vector<Attachment> found;
  for (int atom = 0; atom < size(0); ++atom) {
    if (has(0, atom)) continue;
    const std::array atoms{atom, partners_[0][atom]};
    std::array<std::vector<const Bond*>, 2> unpaired;
    for (int side = 0; side < 2; ++side) {
      for (const Bond* bond : sides_.at(side)->molecule->atomBonds(atom_at(side, atoms.at(side)))) {
        if (is_in_core(side, bond)) continue;
        const Bond* partner = partner_of(side, bond);
        if (partner == nullptr) unpaired.at(side).push_back(bond);
        if (partner != nullptr && side == 0) found.push_back({atoms, {bond, partner}});
      }
    }
    const size_t count = std::max(unpaired[0].size(), unpaired[1].size());
    for (std::vector<const Bond*>& bonds : unpaired) bonds.resize(count);
    for (size_t i = 0; i < count; ++i) found.push_back({atoms, {unpaired[0][i], unpaired[1][i]}});
  }
  return found;
}

std::array<int, 3> Change::awkwardness() const {
  int rings_broken = 0;
  int sites = 0;
  int atoms = 0;
  std::vector<bool> is_touched(size(0));
  const std::vector<Attachment> points = attachments();
  for (const Attachment& attachment : points) is_touched[attachment.atoms[0]] = true;
  std::array is_seen{std::vector<bool>(size(0)), std::vector<bool>(size(1))};
  const auto is_in_site = [&](int side, int atom) {
    return has(side, atom) || is_touched[side == 0 ? atom : partners_[1][atom]];
  };
  for (int first_side = 0; first_side < 2; ++first_side) {
    for (int first = 0; first < size(first_side); ++first) {
      sites += static_cast<int>(!is_seen.at(first_side)[first] && is_in_site(first_side, first));
      for (std::vector<std::pair<int, int>> open{{first_side, first}}; !open.empty();) {
        const auto [side, atom] = open.back();
        open.pop_back();
        if (atom == kNone || is_seen.at(side)[atom] || !is_in_site(side, atom)) continue;
        is_seen.at(side)[atom] = true;
        const int partner = partners_.at(side)[atom];
        atoms += static_cast<int>(has(side, atom));
        rings_broken += static_cast<int>(side == 0 && partner != kNone &&
                                         is_in_ring(atom_at(0, atom)) != is_in_ring(atom_at(1, partner)));
        open.emplace_back(1 - side, partner);
        for (const Arc& arc : sides_.at(side)->graph.arcs_of(atom)) open.emplace_back(side, arc.to);
      }
    }
  }
  return {rings_broken, sites, atoms + count_of(points)};
}

void Change::take_in_functional_groups() {
  for (const Attachment& attachment : attachments()) {
    const Atom* atom = atom_at(0, attachment.atoms[0]);
    if (atom->getAtomicNum() == 6 || std::ranges::count(attachment.bonds, nullptr) == 0) continue;
    take_in(0, index_of(atom));
    for (const Atom* neighbour : atom->getOwningMol().atomNeighbors(atom)) {
      if (is_acyl(neighbour)) take_in(0, index_of(neighbour));
    }
  }
}

bool Change::widen() {
  const std::vector<Attachment> found = attachments();
  for (const Attachment& attachment : found) take_in(0, attachment.atoms[0], /*with_its_group=*/false);
  return !found.empty();
}

}  // namespace ged
