#include "chemistry/notation/cxsmiles.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "chemistry/molecule/rdkit_versions.hpp"
#include "chemistry/notation/unkept.hpp"
#include "core/error.hpp"
#include "core/formats/lines.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

// Data, grouping, lone pairs, conditions of queries, and the sides of a bicyclic system, which repeat its @ marks.
constexpr std::string_view kRemarks[] = {"LO",       "LP",  "SgD", "SgH", "TEB", "THB", "TLB",
                                         "atomProp", "ctu", "f",   "lp",  "rb",  "s",   "u"};

std::string_view name_of_field(std::string_view field) { return field.substr(0, field.find(':')); }
bool is_for_rdkit(std::string_view field) {
  return field.starts_with('^') || field.starts_with("C:") || field.starts_with("H:");
}
bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_stereo_group(std::string_view name) {
  return name == "a" ||
         ((name.starts_with('&') || name.starts_with('o')) && std::ranges::all_of(name.substr(1), is_digit));
}

[[noreturn]] void refuse_field(std::string_view field) {
  throw Error(ErrorKind::bad_text, "the CXSMILES field " + quote(field) + " does not fit the molecule");
}

// The numbers after its name, each below `limit`. Of a pair such as 1.0, the first.
std::vector<unsigned> numbers_in(std::string_view field, unsigned limit) {
  std::vector<unsigned> numbers;
  for (size_t at = field.find(':'); at < field.size() - 1; at = field.find(',', at + 1)) {
    const auto result = std::from_chars(&field[at + 1], field.data() + field.size(), numbers.emplace_back());
    if (result.ec != std::errc() || numbers.back() >= limit) refuse_field(field);
  }
  return numbers;
}

std::vector<Atom*> atoms_in(std::string_view field, RDKit::RWMol& molecule) {
  std::vector<Atom*> atoms;
  for (const unsigned number : numbers_in(field, molecule.getNumAtoms()))
    atoms.push_back(molecule.getAtomWithIdx(number));
  return atoms;
}

// The labels _R1 and _AP1 number a wildcard, as [*:1] does.
void number_attachments(std::string_view field, RDKit::RWMol& molecule) {
  size_t at = 0;
  for (Atom* atom : molecule.atoms()) {
    if (at >= field.size() - 1) return;
    const std::string_view label = field.substr(at + 1);
    at = field.find(';', at + 1);
    for (const std::string_view prefix : {"_R", "_AP", "R"}) {
      int number = 0;
      if (label.starts_with(prefix))
        std::from_chars(label.data() + prefix.size(), label.data() + label.size(), number);
      if (number > 0 && atom->getAtomicNum() == 0) atom->setAtomMapNum(number, /*strict=*/false);
    }
  }
}

// ChemAxon writes the double bonds of rings without slashes. Cis and trans refer to each end's first neighbour.
void mark_ring_bonds(std::string_view field, RDKit::RWMol& molecule) {
  const std::vector<unsigned> listed = numbers_in(field, molecule.getNumBonds());
  const std::set<unsigned> numbers(listed.begin(), listed.end());
  for (Bond* bond : molecule.bonds()) {
    unsigned number = bond->getIdx();
    bond->getPropIfPresent("_cxsmilesBondIdx", number);
    if (!numbers.contains(number) || bond->getBondType() != Bond::DOUBLE) continue;
    const auto first_neighbour = [&](const Atom* end) {
      unsigned least = UINT_MAX;
      for (const Bond* other : molecule.atomBonds(end))
        least = other == bond ? least : std::min(least, other->getOtherAtomIdx(end->getIdx()));
      return least;
    };
    if (bond->getBeginAtom()->getDegree() < 2 || bond->getEndAtom()->getDegree() < 2) continue;
    bond->setStereoAtoms(first_neighbour(bond->getBeginAtom()), first_neighbour(bond->getEndAtom()));
    bond->setStereo(field.starts_with('c') ? Bond::STEREOCIS : Bond::STEREOTRANS);
  }
}

void mark_as_unknown(Atom* atom) {
  atom->setChiralTag(Atom::CHI_UNSPECIFIED);
  for (Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    if (bond->getBondType() == Bond::DOUBLE) bond->setStereo(Bond::STEREOANY);
  }
}

// The flag r makes a racemate of the centres that no group lists.
void set_stereo_groups(RDKit::RWMol& molecule, std::map<std::string_view, std::vector<Atom*>> members) {
  if (members.contains("r")) {
    std::set<const Atom*> listed;
    for (const auto& [name, atoms] : members) listed.insert(atoms.begin(), atoms.end());
    for (Atom* atom : molecule.atoms()) {
      if (atom->getChiralTag() != Atom::CHI_UNSPECIFIED && !listed.contains(atom)) members["r"].push_back(atom);
    }
  }
  std::vector<RDKit::StereoGroup> groups;
  for (const auto& [name, atoms] : members) {
    if (name == "a" || atoms.empty()) continue;
    groups.push_back(stereo_group_of(
        name[0] == 'o' ? RDKit::StereoGroupType::STEREO_OR : RDKit::StereoGroupType::STEREO_AND, atoms));
  }
  molecule.setStereoGroups(std::move(groups));
}

}  // namespace

// Commas also part the numbers of one field, and anything may stand between brackets or dollar signs.
CxSmiles::CxSmiles(std::string_view text) : smiles_(trimmed(text.substr(0, text.find('|')))) {
  if (text.find('|') == std::string_view::npos) return;
  if (smiles_.size() == text.find('|')) throw Error(ErrorKind::bad_text, "a CXSMILES suffix must follow a space");
  const std::string_view suffix = text.substr(text.find('|') + 1);
  int depth = 0;
  bool is_in_labels = false;
  for (size_t start = 0, at = 0; at < suffix.size(); ++at) {
    const char c = suffix[at];
    is_in_labels ^= c == '$';
    if (!is_in_labels) depth += static_cast<int>(c == '(' || c == '{') - static_cast<int>(c == ')' || c == '}');
    const bool is_last = at + 1 == suffix.size();
    if (!is_last && (c != ',' || is_in_labels || depth > 0 || is_digit(suffix[at + 1]))) continue;
    if (at > start) fields_.push_back(suffix.substr(start, at - start));
    start = at + 1;
  }
}

std::string CxSmiles::for_rdkit() const {
  std::string suffix;
  for (const std::string_view field : fields_) {
    if (is_for_rdkit(field)) suffix.append(suffix.empty() ? " |" : ",").append(field);
  }
  return std::string(smiles_) + suffix + (suffix.empty() ? "" : "|");
}

void CxSmiles::apply(RDKit::RWMol& molecule, bool strict) const {
  std::map<std::string_view, std::vector<Atom*>> groups;
  for (const std::string_view field : fields_) {
    const std::string_view name = name_of_field(field);
    if (field.starts_with('(') || is_for_rdkit(field) || std::ranges::binary_search(kRemarks, name)) continue;
    if (field.starts_with('$')) {
      number_attachments(field, molecule);
    } else if (field == "r" || is_stereo_group(name)) {
      std::ranges::copy(atoms_in(field, molecule), std::back_inserter(groups[name]));
    } else if (name == "c" || name == "t") {
      mark_ring_bonds(field, molecule);
    } else if (name == "w") {
      std::ranges::for_each(atoms_in(field, molecule), mark_as_unknown);
    } else if (name == "wU" || name == "wD") {
      // A wedge repeats an @ mark, unless it is an atropisomer's.
      for (const Atom* atom : atoms_in(field, molecule)) {
        if (strict && atom->getChiralTag() == Atom::CHI_UNSPECIFIED)
          refuse_unkept("the wedge at atom " + std::to_string(atom->getIdx() + 1) + ", which has no @ mark");
      }
    } else if (strict) {
      refuse_unkept("the CXSMILES field " + quote(field));
    }
  }
  if (!groups.empty()) set_stereo_groups(molecule, std::move(groups));
}

}  // namespace ged
