#include "chemistry/molecule/conversion.hpp"

#include <GraphMol/MolOps.h>
#include <GraphMol/PeriodicTable.h>

#include <algorithm>
#include <charconv>

#include "chemistry/molecule/cleanup.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/stereo.hpp"
#include "core/graph/builder.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

constexpr int kLastElement = 118;
constexpr int kMostCharge = 127;  // RDKit keeps it in a byte
constexpr int kMostHydrogens = 100;
constexpr int kMostMass = 65535;
// By mass, from 1.
constexpr std::array kHydrogenIsotopes{"protium", "deuterium", "tritium"};

struct BondKind {
  Bond::BondType type;
  std::string_view label;
};

constexpr std::array<BondKind, 9> kBondKinds{{{Bond::SINGLE, "1"},
                                              {Bond::AROMATIC, "ar"},
                                              {Bond::DOUBLE, "2"},
                                              {Bond::TRIPLE, "3"},
                                              {Bond::QUADRUPLE, "4"},
                                              {Bond::DATIVE, "dative"},
                                              {Bond::HYDROGEN, "hydrogen"},
                                              {Bond::ZERO, "0"},
                                              {Bond::UNSPECIFIED, "any"}}};

const BondKind& kind_of_bond(const Bond* bond) {
  return *std::find_if(kBondKinds.begin(), kBondKinds.end() - 1,
                       [&](const BondKind& kind) { return kind.type == bond->getBondType(); });
}

// An atom's bonds in the graph.
struct Bonding {
  int valence = 0;
  bool is_aromatic = false;
  bool is_open = false;  // a bond of a pattern has no order

  void add(const Bond* bond) {
    const BondKind& kind = kind_of_bond(bond);
    valence += order_of(bond);
    is_aromatic |= kind.type == Bond::AROMATIC;
    is_open |= kind.type == Bond::UNSPECIFIED;
  }
  std::optional<int> hydrogens_of(const Atom* atom) const {
    return implied_hydrogens(atom->getAtomicNum(), atom->getFormalCharge(), valence, is_aromatic);
  }
};

std::string label_of_atom(const Atom* atom, bool with_charge) {
  std::string label = RDKit::PeriodicTable::getTable()->getElementSymbol(atom->getAtomicNum());
  const int charge = with_charge ? atom->getFormalCharge() : 0;
  if (charge != 0) label += charge > 0 ? '+' : '-';
  if (std::abs(charge) > 1) label += std::to_string(std::abs(charge));
  return label;
}

bool is_node(const Atom* atom, GraphStyle style) { return style.hydrogens || !is_attached_hydrogen(atom); }

void describe_atom(const Atom* atom, GraphStyle style, Attributes& attributes) {
  if (atom->getFormalCharge() != 0 && !style.charges) attributes["charge"] = int64_t{atom->getFormalCharge()};
  if (atom->getIsotope() != 0) attributes["isotope"] = int64_t{atom->getIsotope()};
  if (attachment_of(atom) != 0) attributes["attachment"] = int64_t{attachment_of(atom)};
  Bonding bonding;
  int hydrogens = static_cast<int>(atom->getTotalNumHs());
  for (const Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    const Atom* other = bond->getOtherAtom(atom);
    if (is_node(other, style)) {
      bonding.add(bond);
      continue;
    }
    ++hydrogens;
    const unsigned mass = other->getIsotope();
    if (mass > kHydrogenIsotopes.size())
      throw Error(ErrorKind::bad_text, "hydrogen has no isotope " + std::to_string(mass));
    if (mass > 0) ++std::get<int64_t>(attributes[kHydrogenIsotopes.at(mass - 1)]);
  }
  if (!bonding.is_open && bonding.hydrogens_of(atom) != hydrogens) attributes["hydrogens"] = int64_t{hydrogens};
}

[[noreturn]] void refuse_graph(const std::string& cause, const char* hint = "") {
  throw Error(ErrorKind::bad_argument, "the graph is no molecule: " + cause, hint);
}

constexpr const char* kHintOnLostAttributes =
    "A molecule that was stripped of its attributes, or stored before pg_ged 0.3, lacks its charges and hydrogens: "
    "read it again.";

std::optional<int> whole_number_in(const Attributes& attributes, const char* name, int least, int most) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return std::nullopt;
  const auto* number = std::get_if<int64_t>(&found->second);
  if (number == nullptr || *number < least || *number > most)
    refuse_graph(quote(text_of(found->second)) + " is no value of " + name);
  return static_cast<int>(*number);
}

void add_atoms(RDKit::RWMol& molecule, const Graph& graph, const Annotations& annotations) {
  for (int node = 0; node < graph.node_count(); ++node) {
    const std::optional<AtomLabel> label = AtomLabel::of(graph.name_of(node));
    if (!label) refuse_graph("the label " + quote(graph.name_of(node)) + " is no element");
    Atom atom(label->atomic_number);
    atom.setFormalCharge(
        whole_number_in(annotations.of_node(node), "charge", -kMostCharge, kMostCharge).value_or(label->charge));
    atom.setIsotope(whole_number_in(annotations.of_node(node), "isotope", 0, kMostMass).value_or(0));
    if (const auto number = whole_number_in(annotations.of_node(node), "attachment", 1, INT_MAX))
      atom.setAtomMapNum(*number, /*strict=*/false);
    molecule.addAtom(&atom);
  }
}

void add_bonds(RDKit::RWMol& molecule, const Graph& graph) {
  for (const Edge& edge : graph.edges) {
    const std::optional<Bond::BondType> type = bond_type_of(graph.edge_names[edge.label]);
    if (!type) refuse_graph("the label " + quote(graph.edge_names[edge.label]) + " is no bond");
    molecule.addBond(edge.low, edge.high, *type);
    if (type == Bond::DATIVE) point_at_metal(*molecule.getBondBetweenAtoms(edge.low, edge.high));
  }
}

void add_hydrogens(RDKit::RWMol& molecule, int node, const Attributes& attributes, bool is_end_of_stereo_bond) {
  Atom* atom = molecule.getAtomWithIdx(node);
  Bonding bonding;
  for (const Bond* bond : molecule.atomBonds(atom)) bonding.add(bond);
  std::optional<int> hydrogens = whole_number_in(attributes, "hydrogens", 0, kMostHydrogens);
  if (!hydrogens && bonding.is_open) return;
  if (!hydrogens) hydrogens = bonding.hydrogens_of(atom);
  if (!hydrogens) refuse_graph("node " + std::to_string(node) + " has too many bonds", kHintOnLostAttributes);
  const auto add_as_atom = [&, left = &*hydrogens](int mass) {
    if (--*left < 0) refuse_graph("node " + std::to_string(node) + " has more isotopes of hydrogen than hydrogens");
    Atom hydrogen(1);
    hydrogen.setIsotope(mass);
    molecule.addBond(node, molecule.addAtom(&hydrogen), Bond::SINGLE);
  };
  for (int mass = 1; mass <= count_of(kHydrogenIsotopes); ++mass) {
    for (int left = whole_number_in(attributes, kHydrogenIsotopes.at(mass - 1), 0, kMostHydrogens).value_or(0);
         left > 0; --left)
      add_as_atom(mass);
  }
  // The configuration of C=NH needs an atom to refer to.
  if (is_end_of_stereo_bond && atom->getDegree() == 1 && *hydrogens > 0) add_as_atom(0);
  atom->setNumExplicitHs(*hydrogens);
  atom->setNoImplicit(true);
}

StereoAttributes stereo_in(const Annotations& annotations) {
  StereoAttributes stereo;
  for (int node = 0; node < count_of(annotations.nodes); ++node) {
    const Attributes& attributes = annotations.nodes[node];
    if (attributes.contains(kStereo) || attributes.contains(kStereoRank)) stereo.atoms[node] = attributes;
  }
  for (int edge = 0; edge < count_of(annotations.edges); ++edge) {
    if (annotations.edges[edge].contains(kStereo)) stereo.bonds[edge] = annotations.edges[edge];
  }
  return stereo;
}

// Without its NH, a ring has no Kekulé structure, or that of another compound, which is then not aromatic.
void perceive_as_given(RDKit::RWMol& molecule, const Graph& graph) {
  bool is_as_given = true;
  try {
    perceive(molecule);
  } catch (const RDKit::MolSanitizeException&) {
    is_as_given = false;
  }
  if (graph.annotations.empty() && graph.node_names.find("*") == kNone) {
    const int aromatic = graph.edge_names.find("ar");
    for (int edge = 0; edge < graph.edge_count(); ++edge)
      is_as_given &= graph.edges[edge].label != aromatic || molecule.getBondWithIdx(edge)->getIsAromatic();
  }
  if (!is_as_given) refuse_graph("its aromatic bonds do not fit its atoms", kHintOnLostAttributes);
}

}  // namespace

std::optional<AtomLabel> AtomLabel::of(std::string_view label) {
  static const auto numbers = [] {
    std::map<std::string, int, std::less<>> by_symbol;
    for (int number = 0; number <= kLastElement; ++number)
      by_symbol[RDKit::PeriodicTable::getTable()->getElementSymbol(number)] = number;
    return by_symbol;
  }();
  const size_t sign = std::min(label.find_first_of("+-"), label.size());
  const auto element = numbers.find(label.substr(0, sign));
  if (element == numbers.end()) return std::nullopt;
  if (sign == label.size()) return AtomLabel{element->second, 0};
  int size = 1;
  if (sign + 1 < label.size()) {
    const char* end = label.data() + label.size();
    if (std::from_chars(label.data() + sign + 1, end, size).ptr != end || size < 2 || size > kMostCharge)
      return std::nullopt;
  }
  return AtomLabel{element->second, label[sign] == '+' ? size : -size};
}

std::optional<Bond::BondType> bond_type_of(std::string_view label) {
  const auto* const kind = std::ranges::find(kBondKinds, label, &BondKind::label);
  return kind == kBondKinds.end() ? std::nullopt : std::optional(kind->type);
}

GraphStyle GraphStyle::of(const Graph& graph) {
  GraphStyle style;
  for (int node = 0; node < graph.node_count(); ++node) {
    style.charges |= graph.name_of(node).find_first_of("+-") != std::string_view::npos;
    style.hydrogens |=
        graph.name_of(node) == "H" && graph.degree(node) == 1 && graph.name_of(graph.arcs_of(node)[0].to) != "H";
  }
  return style;
}

Graph graph_of(RDKit::RWMol& molecule, GraphStyle style, bool is_hurried) {
  StereoAttributes stereo = describe_stereo(molecule, is_hurried);
  if (style.hydrogens) RDKit::MolOps::addHs(molecule);
  const auto take = [](std::map<int, Attributes>& elements, unsigned index) {
    const auto found = elements.find(static_cast<int>(index));
    return found == elements.end() ? Attributes() : std::move(found->second);
  };
  GraphBuilder builder;
  std::vector<int> node_of(molecule.getNumAtoms(), kNone);
  for (const Atom* atom : molecule.atoms()) {
    if (!is_node(atom, style)) continue;
    node_of[atom->getIdx()] = builder.node_count();
    Attributes attributes = take(stereo.atoms, atom->getIdx());
    describe_atom(atom, style, attributes);
    builder.add_node(label_of_atom(atom, style.charges), std::move(attributes));
  }
  for (const Bond* bond : molecule.bonds()) {
    const int from = node_of[bond->getBeginAtomIdx()];
    const int to = node_of[bond->getEndAtomIdx()];
    if (from != kNone && to != kNone)
      builder.add_edge(from, to, kind_of_bond(bond).label, take(stereo.bonds, bond->getIdx()));
  }
  return builder.finish();
}

Molecule molecule_of(const Graph& graph) {
  if (graph.node_count() == 0) refuse_graph("it has no nodes");
  if (!graph.is_simple()) refuse_graph("it is directed, or has a loop or parallel edges");
  const Annotations annotations = Annotations::of(graph);
  auto molecule = std::make_unique<RDKit::RWMol>();
  add_atoms(*molecule, graph, annotations);
  add_bonds(*molecule, graph);
  const StereoAttributes stereo = stereo_in(annotations);
  std::vector<bool> is_end_of_stereo_bond(graph.node_count());
  for (const auto& [edge, attributes] : stereo.bonds)
    is_end_of_stereo_bond[graph.edges[edge].low] = is_end_of_stereo_bond[graph.edges[edge].high] = true;
  for (int node = 0; node < graph.node_count(); ++node)
    add_hydrogens(*molecule, node, annotations.of_node(node), is_end_of_stereo_bond[node]);
  perceive_as_given(*molecule, graph);
  RDKit::MolOps::setConjugation(*molecule);
  RDKit::MolOps::setHybridization(*molecule);
  apply_stereo(*molecule, stereo);
  return molecule;
}

void fold_hydrogens(RDKit::RWMol& molecule) {
  if (molecule.getNumHeavyAtoms() == molecule.getNumAtoms()) return;
  RDKit::MolOps::RemoveHsParameters parameters;
  parameters.showWarnings = parameters.removeHydrides = false;
  RDKit::MolOps::removeHs(molecule, parameters, /*sanitize=*/false);
  perceive(molecule);
}

}  // namespace ged
