#include "chemistry/drawing/formula.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/max_cardinality_matching.hpp>

#include "chemistry/molecule/conversion.hpp"
#include "chemistry/molecule/elements.hpp"
#include "core/graph/builder.hpp"

namespace ged {
namespace {

struct Formula {
  struct Atom {
    std::string element;
    int atomic_number;
    int charge;
  };

  std::vector<Atom> atoms;
  std::vector<std::string> bonds;  // as edge labels; "ar" remains only where no Kekulé structure fits
};

// An aromatic bond counts as single, and a dative one as none.
std::vector<int> valences_of(const Graph& graph, const Formula& formula) {
  std::vector<int> valences(graph.node_count());
  for (int number = 0; number < graph.edge_count(); ++number) {
    const std::string& bond = formula.bonds[number];
    const int order = bond == "ar" ? 1 : bond.size() == 1 ? bond[0] - '0' : 0;
    valences[graph.edges[number].low] += order;
    valences[graph.edges[number].high] += order;
  }
  return valences;
}

// The valence of a neutral atom that aromatic rings hold; 0 for the others.
int usual_valence(const std::string& element) {
  if (element == "C" || element == "Si") return 4;
  if (element == "N" || element == "P" || element == "As" || element == "B") return 3;
  return element == "O" || element == "S" || element == "Se" || element == "Te" ? 2 : 0;
}

// How an atom of an aromatic system stands to getting a double bond.
enum class Need { none, must, or_hydrogen, with_charge };

Need need_of(const Formula::Atom& atom, int valence) {
  const int usual = usual_valence(atom.element);
  const int room = (usual == 4 ? usual - std::abs(atom.charge) : usual + atom.charge) - valence;
  if (usual == 4) return room > 0 ? Need::must : Need::none;
  if (room > 0) return usual == 3 ? Need::or_hydrogen : Need::must;
  return room == 0 && atom.charge == 0 && usual > 0 ? Need::with_charge : Need::none;
}

// Gives the aromatic bonds of one ring system single and double orders, with as few new charges as possible,
// and then as few hydrogens.
class Kekulizer {
 public:
  Kekulizer(const Graph& graph, std::vector<Need> needs, std::vector<int> bonds)
      : graph_(graph), needs_(std::move(needs)), bonds_(std::move(bonds)) {}

  void apply(Formula& formula) {
    const int chargeable = count(Need::with_charge);
    for (int charges = 0; charges <= chargeable; ++charges) {
      for (int hydrogens = (count(Need::must) + count(Need::or_hydrogen) + charges) % 2;
           hydrogens <= count(Need::or_hydrogen); hydrogens += 2) {
        const int uncharged = chargeable - charges;
        if (perfect_matching(uncharged, hydrogens).empty()) continue;
        write(perfect_matching(uncharged, protonate_lactams(uncharged, hydrogens)), formula);
        return;
      }
    }
  }

 private:
  int count(Need need) const { return static_cast<int>(std::ranges::count(needs_, need)); }

  // Of the tautomers, chemists draw those with NH beside C=O. Returns how many hydrogens are left to place.
  int protonate_lactams(int uncharged, int hydrogens) {
    const int double_bond = graph_.edge_names.find("2");
    const auto is_carbonyl = [&](const Arc& arc) {
      return std::ranges::count(graph_.arcs_of(arc.to), double_bond, &Arc::label) > 0;
    };
    for (int atom = 0; atom < count_of(needs_) && hydrogens > 0; ++atom) {
      if (needs_[atom] != Need::or_hydrogen || std::ranges::none_of(graph_.arcs_of(atom), is_carbonyl)) continue;
      needs_[atom] = Need::none;
      if (perfect_matching(uncharged, hydrogens - 1).empty()) {
        needs_[atom] = Need::or_hydrogen;
      } else {
        --hydrogens;
      }
    }
    return hydrogens;
  }

  void write(const std::vector<size_t>& mates, Formula& formula) const {
    for (const int number : bonds_) {
      const Edge& edge = graph_.edges[number];
      formula.bonds[number] = mates[edge.low] == static_cast<size_t>(edge.high) ? '2' : '1';
    }
    for (size_t atom = 0; atom < needs_.size(); ++atom) {
      if (needs_[atom] == Need::with_charge && mates[atom] < needs_.size()) formula.atoms[atom].charge = 1;
    }
  }

  // An atom that goes without a double bond is matched to a stand-in. Empty if there is no such matching.
  std::vector<size_t> perfect_matching(int uncharged, int hydrogens) const {
    const int atoms = count_of(needs_);
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> options(atoms + uncharged + hydrogens);
    for (const int number : bonds_) {
      const Edge& edge = graph_.edges[number];
      if (needs_[edge.low] != Need::none && needs_[edge.high] != Need::none)
        boost::add_edge(edge.low, edge.high, options);
    }
    for (int stand_in = 0; stand_in < uncharged + hydrogens; ++stand_in) {
      const Need served = stand_in < uncharged ? Need::with_charge : Need::or_hydrogen;
      for (int atom = 0; atom < atoms; ++atom) {
        if (needs_[atom] == served) boost::add_edge(atom, atoms + stand_in, options);
      }
    }
    std::vector<size_t> mates(boost::num_vertices(options));
    boost::edmonds_maximum_cardinality_matching(options, mates.data());
    if (2 * boost::matching_size(options, mates.data()) + count(Need::none) < mates.size()) mates.clear();
    return mates;
  }

  const Graph& graph_;
  std::vector<Need> needs_;  // none outside this system
  std::vector<int> bonds_;
};

void kekulize(const Graph& graph, Formula& formula) {
  const int aromatic = graph.edge_names.find("ar");
  const std::vector<int> valences = valences_of(graph, formula);
  std::vector<int> system_of(graph.node_count(), kNone);
  for (int first = 0; first < graph.node_count(); ++first) {
    if (system_of[first] != kNone) continue;
    std::vector<Need> needs(graph.node_count(), Need::none);
    system_of[first] = first;
    for (std::vector<int> open{first}; !open.empty();) {
      const int atom = open.back();
      open.pop_back();
      needs[atom] = need_of(formula.atoms[atom], valences[atom]);
      for (const Arc& arc : graph.arcs_of(atom)) {
        if (arc.label != aromatic || system_of[arc.to] != kNone) continue;
        system_of[arc.to] = first;
        open.push_back(arc.to);
      }
    }
    std::vector<int> bonds;
    for (int number = 0; number < graph.edge_count(); ++number) {
      if (graph.edges[number].label == aromatic && system_of[graph.edges[number].low] == first)
        bonds.push_back(number);
    }
    if (!bonds.empty()) Kekulizer(graph, std::move(needs), std::move(bonds)).apply(formula);
  }
}

// Restores the charges that valence alone shows: ammonium, nitro, N-oxide and azide.
void restore_charges(const Graph& graph, Formula& formula) {
  const std::vector<int> valences = valences_of(graph, formula);
  const auto is_open = [&](const Arc& arc) {
    const Formula::Atom& end = formula.atoms[arc.to];
    const bool has_room = valences[arc.to] + 1 == usual_valence(end.element);
    return end.charge < 0 || (graph.degree(arc.to) == 1 && has_room && (end.element == "O" || end.element == "N"));
  };
  for (int atom = 0; atom < graph.node_count(); ++atom) {
    const auto arcs = graph.arcs_of(atom);
    if (formula.atoms[atom].element != "N" || valences[atom] != 4) continue;
    formula.atoms[atom].charge = 1;
    const auto is_oxygen = [&](const Arc& arc) { return is_open(arc) && formula.atoms[arc.to].element == "O"; };
    const auto end = arcs.size() == 2 ? std::ranges::find_if(arcs, is_open) : std::ranges::find_if(arcs, is_oxygen);
    if (end != arcs.end() && formula.atoms[end->to].charge == 0) formula.atoms[end->to].charge = -1;
  }
}

}  // namespace

std::optional<Graph> likeliest_formula(const Graph& graph) {
  Formula formula;
  for (int node = 0; node < graph.node_count(); ++node) {
    const std::string_view label = graph.name_of(node);
    const auto atom = AtomLabel::of(label);
    if (!atom) return std::nullopt;
    formula.atoms.push_back(
        {std::string(label.substr(0, label.find_first_of("+-"))), atom->atomic_number, atom->charge});
  }
  for (const Edge& edge : graph.edges) {
    if (!bond_type_of(formula.bonds.emplace_back(graph.edge_names[edge.label]))) return std::nullopt;
  }
  const bool has_charges = std::ranges::any_of(formula.atoms, &Formula::Atom::charge);
  kekulize(graph, formula);
  if (!has_charges) restore_charges(graph, formula);

  GraphBuilder builder;
  const std::vector<int> valences = valences_of(graph, formula);
  for (int node = 0; node < graph.node_count(); ++node) {
    const auto& [element, atomic_number, charge] = formula.atoms[node];
    const int hydrogens =
        implied_hydrogens(atomic_number, charge, valences[node], /*is_aromatic=*/false).value_or(0);
    builder.add_node(element, {{"charge", charge}, {"hydrogens", hydrogens}});
  }
  for (int edge = 0; edge < graph.edge_count(); ++edge)
    builder.add_edge(graph.edges[edge].low, graph.edges[edge].high, formula.bonds[edge]);
  return builder.finish();
}

}  // namespace ged
