#include "chemistry/molecule/stereo.hpp"

#include <GraphMol/Chirality.h>

#include <algorithm>
#include <set>

#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rdkit_versions.hpp"
#include "chemistry/molecule/stereo_units.hpp"
#include "core/error.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;
using RDKit::StereoGroupType;

// A group's number is odd for a mixture of both mirror images, and even for one that is not known.
std::string name_of_group(int group) { return (group % 2 == 1 ? "and" : "or") + std::to_string((group + 1) / 2); }

[[noreturn]] void refuse_value(const char* attribute, const std::string& value) {
  throw Error(ErrorKind::bad_argument, quote(value) + " is no value of " + attribute);
}

int group_named(const std::string& name) {
  for (int group = 1; group <= 2 * kMaxNodes; ++group) {
    if (name_of_group(group) == name) return group;
  }
  refuse_value(kStereoGroup, name);
}

struct Geometry {
  Atom::ChiralType tag;
  unsigned permutations;
};

std::optional<Geometry> geometry_of(const Atom* atom) {
  if (!is_metal(atom) || atom->getTotalNumHs() > 0) return std::nullopt;
  if (atom->getDegree() == 4) return Geometry{Atom::CHI_SQUAREPLANAR, 3};
  if (atom->getDegree() == 5) return Geometry{Atom::CHI_TRIGONALBIPYRAMIDAL, 20};
  return atom->getDegree() == 6 ? std::optional(Geometry{Atom::CHI_OCTAHEDRAL, 30}) : std::nullopt;
}

unsigned permutation_of(const Atom* atom) {
  unsigned permutation = 0;
  atom->getPropIfPresent(RDKit::common_properties::_chiralPermutation, permutation);
  return permutation;
}

bool is_arranged_metal(const Atom* atom) {
  if (atom->getChiralTag() == Atom::CHI_UNSPECIFIED) return false;
  const std::optional<Geometry> geometry = geometry_of(atom);
  return geometry && geometry->tag == atom->getChiralTag() && permutation_of(atom) >= 1 &&
         permutation_of(atom) <= geometry->permutations;
}

// Arranges the ligands of a metal, and tells which kinds then lie opposite each other: "1-2 1-2" in cisplatin.
std::string arrange(Atom* metal, unsigned permutation, const StereoView& view, const Colours& colours) {
  metal->setChiralTag(geometry_of(metal).value().tag);
  metal->setProp(RDKit::common_properties::_chiralPermutation, permutation);
  const auto colour = [&](const Atom* atom) {
    return view.place_of(atom) == kNone ? kNone : colours[view.place_of(atom)];
  };
  std::set<int, std::greater<>> kinds;
  for (const Atom* ligand : metal->getOwningMol().atomNeighbors(metal)) kinds.insert(colour(ligand));
  const auto kind = [&](const Atom* atom) {
    return std::to_string(1 + std::distance(kinds.begin(), kinds.find(colour(atom))));
  };
  std::multiset<std::string> pairs;
  for (const Atom* ligand : metal->getOwningMol().atomNeighbors(metal)) {
    const Atom* opposite = RDKit::Chirality::getChiralAcrossAtom(metal, ligand);
    if (opposite == nullptr || opposite->getIdx() < ligand->getIdx()) continue;
    pairs.insert(std::min(kind(ligand), kind(opposite)) + '-' + std::max(kind(ligand), kind(opposite)));
  }
  std::string text;
  for (const std::string& pair : pairs) text += (text.empty() ? "" : " ") + pair;
  return text;
}

void describe_metal(Atom* metal, const StereoView& view, const Colours& colours, StereoAttributes& attributes) {
  const unsigned given = permutation_of(metal);
  std::set<std::string> isomers;
  for (unsigned other = 1; other <= geometry_of(metal).value().permutations; ++other)
    isomers.insert(arrange(metal, other, view, colours));
  const std::string isomer = arrange(metal, given, view, colours);
  if (isomers.size() > 1) attributes.atoms[static_cast<int>(metal->getIdx())][kStereo] = isomer;
}

void apply_to_metal(Atom* metal, const std::string& isomer, const StereoView& view, const Colours& colours) {
  for (unsigned permutation = 1; permutation <= geometry_of(metal).value().permutations; ++permutation) {
    if (arrange(metal, permutation, view, colours) == isomer) return;
  }
  refuse_value(kStereo, isomer);
}

// A group means the same with all its centres inverted, so the lesser of the two is kept. If they are one molecule,
// as for a meso compound, the group says nothing.
void settle_groups(const RDKit::ROMol& molecule, const StereoView& view, const LigandOrder& order,
                   std::vector<StereoUnit>& units) {
  struct Group {
    bool is_mixture;
    std::multiset<int> colours;
    std::vector<StereoUnit*> members;
  };
  std::vector<Group> groups;
  for (const RDKit::StereoGroup& given : molecule.getStereoGroups()) {
    if (given.getGroupType() == StereoGroupType::STEREO_ABSOLUTE) continue;
    Group& group = groups.emplace_back(Group{given.getGroupType() == StereoGroupType::STEREO_AND, {}, {}});
    for (StereoUnit& unit : units) {
      if (unit.ends.size() > 1 || std::ranges::count(given.getAtoms(), view.atom(unit.ends[0].atom)) == 0) continue;
      group.members.push_back(&unit);
      group.colours.insert(order.constitution()[unit.ends[0].atom]);
    }
  }
  std::ranges::sort(groups, std::greater(), &Group::colours);
  std::array next_number{2, 1};
  for (Group& group : groups) {
    std::erase_if(group.members, [](const StereoUnit* unit) { return unit->group != 0; });
    int& number = next_number.at(static_cast<size_t>(group.is_mixture));
    for (StereoUnit* unit : group.members) unit->group = number;
    const LigandOrder::Certificate given = order.break_ties(units).certificate;
    for (StereoUnit* unit : group.members) unit->invert();
    const LigandOrder::Certificate inverted = order.break_ties(units).certificate;
    for (StereoUnit* unit : group.members) {
      if (given < inverted) unit->invert();
      if (given == inverted) unit->group = 0;
    }
    if (given != inverted) number += 2;
  }
}

StereoAttributes describe_units(const std::vector<StereoUnit>& units, const StereoView& view,
                                const Colours& colours) {
  StereoAttributes attributes;
  for (const StereoUnit& unit : units) {
    Attributes& described = unit.ends.size() == 1
                                ? attributes.atoms[static_cast<int>(view.atom(unit.ends[0].atom)->getIdx())]
                                : attributes.bonds[static_cast<int>(view.bond_of(unit)->getIdx())];
    described[kStereo] =
        std::string(1, unit.letter != 0 ? unit.letter : "+-"[static_cast<int>(unit.parity(colours))]);
    if (unit.group != 0) described[kStereoGroup] = name_of_group(unit.group);
  }
  return attributes;
}

// Empty if there is none.
std::string text_in(const std::map<int, Attributes>& elements, unsigned index, const char* name) {
  const auto element = elements.find(static_cast<int>(index));
  return element == elements.end() || !element->second.contains(name) ? "" : text_of(element->second.at(name));
}

unsigned first_neighbour(const Bond* bond, const Atom* end) {
  for (const Bond* other : end->getOwningMol().atomBonds(end)) {
    if (other != bond) return other->getOtherAtomIdx(end->getIdx());
  }
  throw Error(ErrorKind::bad_argument, "a bond at the end of a chain has stereo");
}

// Gives each labelled atom and bond some configuration. Returns the metals, which have none of these two.
std::vector<Atom*> mark_provisionally(RDKit::RWMol& molecule, const StereoAttributes& attributes) {
  std::vector<Atom*> metals;
  for (Atom* atom : molecule.atoms()) {
    const std::string label = text_in(attributes.atoms, atom->getIdx(), kStereo);
    if (label == "R" || label == "S" || label == "+" || label == "-") {
      atom->setChiralTag(Atom::CHI_TETRAHEDRAL_CW);
    } else if (!label.empty()) {
      if (!geometry_of(atom)) refuse_value(kStereo, label);
      metals.push_back(atom);
    }
  }
  for (Bond* bond : molecule.bonds()) {
    const std::string label = text_in(attributes.bonds, bond->getIdx(), kStereo);
    if (label.empty()) continue;
    if (label != "E" && label != "Z" && label != "+" && label != "-") refuse_value(kStereo, label);
    bond->setStereoAtoms(first_neighbour(bond, bond->getBeginAtom()), first_neighbour(bond, bond->getEndAtom()));
    bond->setStereo(Bond::STEREOCIS);
  }
  return metals;
}

void mark_only(RDKit::RWMol& molecule, const StereoView& view, const std::vector<StereoUnit>& units) {
  for (Atom* atom : molecule.atoms()) atom->setChiralTag(Atom::CHI_UNSPECIFIED);
  for (Bond* bond : molecule.bonds()) bond->setStereo(Bond::STEREONONE);
  std::map<int, std::vector<Atom*>> members;
  for (const StereoUnit& unit : units) {
    view.mark(unit);
    if (unit.group != 0) members[unit.group].push_back(view.atom(unit.ends[0].atom));
  }
  std::vector<RDKit::StereoGroup> groups;
  groups.reserve(members.size());
  for (const auto& [group, atoms] : members)
    groups.push_back(
        stereo_group_of(group % 2 == 1 ? StereoGroupType::STEREO_AND : StereoGroupType::STEREO_OR, atoms));
  molecule.setStereoGroups(std::move(groups));
}

std::vector<int> ranks_in(const StereoAttributes& attributes, const StereoView& view) {
  std::vector<int> ranks(view.size());
  for (int place = 0; place < view.size(); ++place) {
    const std::string rank = text_in(attributes.atoms, view.atom(place)->getIdx(), kStereoRank);
    if (rank.size() > 4 || rank.find_first_not_of("0123456789") != std::string::npos)
      refuse_value(kStereoRank, rank);
    if (!rank.empty()) ranks[place] = std::stoi(rank);
  }
  return ranks;
}

}  // namespace

StereoAttributes describe_stereo(RDKit::RWMol& molecule, bool is_hurried) {
  const StereoView view(molecule);
  std::vector<StereoUnit> units = view.marked_units();
  std::vector<Atom*> metals;
  for (Atom* atom : molecule.atoms()) {
    if (is_arranged_metal(atom)) metals.push_back(atom);
  }
  if (!units.empty()) view.assign_letters(units, is_hurried);
  const bool has_all_letters = std::ranges::all_of(units, &StereoUnit::letter);
  if (has_all_letters && metals.empty() && molecule.getStereoGroups().empty())
    return describe_units(units, view, {});
  if (is_hurried && !has_all_letters) throw NeedsTime();

  const LigandOrder order = view.ligand_order();
  order.drop_meaningless(units);
  settle_groups(molecule, view, order, units);
  const std::vector<int> ranks = order.break_ties(units).ranks;
  const Colours colours = order.colours(units, ranks);
  StereoAttributes attributes = describe_units(units, view, colours);
  for (int place = 0; place < view.size(); ++place) {
    if (ranks[place] != 0)
      attributes.atoms[static_cast<int>(view.atom(place)->getIdx())][kStereoRank] = int64_t{ranks[place]};
  }
  for (Atom* metal : metals) describe_metal(metal, view, order.constitution(), attributes);
  return attributes;
}

void apply_stereo(RDKit::RWMol& molecule, const StereoAttributes& attributes) {
  if (attributes.atoms.empty() && attributes.bonds.empty()) return;
  const std::vector<Atom*> metals = mark_provisionally(molecule, attributes);
  const StereoView view(molecule);
  const auto label_of = [&](const StereoUnit& unit) {
    return unit.ends.size() == 1 ? text_in(attributes.atoms, view.atom(unit.ends[0].atom)->getIdx(), kStereo)[0]
                                 : text_in(attributes.bonds, view.bond_of(unit)->getIdx(), kStereo)[0];
  };
  const auto has_sign = [&](const StereoUnit& unit) { return label_of(unit) == '+' || label_of(unit) == '-'; };
  std::vector<StereoUnit> units = view.marked_units();
  view.assign_letters(units, /*is_hurried=*/false);
  std::erase_if(units, [&](const StereoUnit& unit) { return unit.letter == 0 && !has_sign(unit); });
  for (StereoUnit& unit : units) {
    if (has_sign(unit)) unit.letter = 0;
    if (unit.letter != 0 && unit.letter != label_of(unit)) unit.invert();
    const std::string group = text_in(attributes.atoms, view.atom(unit.ends[0].atom)->getIdx(), kStereoGroup);
    if (unit.ends.size() == 1 && !group.empty()) unit.group = group_named(group);
  }
  if (metals.empty() && std::ranges::none_of(units, has_sign)) return mark_only(molecule, view, units);

  const LigandOrder order = view.ligand_order();
  const Colours colours = order.colours(units, ranks_in(attributes, view));
  std::erase_if(units, [&](const StereoUnit& unit) { return !unit.tied_ligands(colours).empty(); });
  for (StereoUnit& unit : units) {
    if (has_sign(unit) && unit.parity(colours) != (label_of(unit) == '-')) unit.invert();
  }
  mark_only(molecule, view, units);
  for (Atom* metal : metals)
    apply_to_metal(metal, text_in(attributes.atoms, metal->getIdx(), kStereo), view, order.constitution());
}

}  // namespace ged
