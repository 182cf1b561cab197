#include "core/graph/comparable_stereo.hpp"

#include <numeric>

#include "core/graph/sequence_rules.hpp"

namespace ged {
namespace {

constexpr int kMostLigands = 4;
// The root, its ligands' atoms, and two spheres of their substituents.
constexpr CipDigraph::Limits kNearSpheres{INT_MAX, 3};

// Any other label counts as a heavy element.
int atomic_number_of(std::string_view label) {
  constexpr std::pair<std::string_view, int> kElements[] = {
      {"*", 0},   {"H", 1},  {"B", 5},  {"C", 6},   {"N", 7},   {"O", 8},  {"F", 9},
      {"Si", 14}, {"P", 15}, {"S", 16}, {"Cl", 17}, {"Se", 34}, {"Br", 35}};
  const auto* const found = std::ranges::find(kElements, label.substr(0, label.find_first_of("+-")),
                                              &std::pair<std::string_view, int>::first);
  return found == std::end(kElements) ? 53 : found->second;
}

// Without hydrogens, which rank as low as their absence.
CipAtom cip_atom_of(const Graph& graph, int node, bool tells_heteroatoms) {
  const auto number_of = [&](int at) {
    const int number = atomic_number_of(graph.name_of(at));
    return tells_heteroatoms ? number : std::min(number, 7);
  };
  CipAtom atom{number_of(node)};
  if (graph.degree(node) > kMostLigands) return atom;
  int valence = 0;
  std::vector<int> partners;
  size_t aromatic = 0;
  for (const Arc& arc : graph.arcs_of(node)) {
    const std::string_view bond = graph.edge_names[arc.label];
    if (number_of(arc.to) == 1) continue;
    atom.bonds.push_back({arc.to, bond == "2" ? 2 : bond == "3" ? 3 : 1});
    valence += atom.bonds.back().order;
    if (bond != "ar" || atomic_number_of(graph.name_of(arc.to)) > 7) continue;
    partners.push_back(number_of(arc.to));
    aromatic = atom.bonds.size() - 1;
  }
  const int number = atomic_number_of(graph.name_of(node));
  if (!partners.empty() && valence < (number == 6 ? 4 : number == 7 ? 3 : 0)) {
    // Which of its bonds is the double one makes no difference to the mean.
    atom.bonds[aromatic].order = 2;
    atom.mean_partner = std::reduce(partners.begin(), partners.end()) * CipAtom::kScale / count_of(partners);
  }
  return atom;
}

class Reranking {
 public:
  explicit Reranking(const Graph& graph) : graph_(graph) {}

  // Whether the two rankings of a node's neighbours, but for one, differ by an odd permutation.
  bool is_odd(int centre, int left_out) {
    if (graph_.degree(centre) > kMostLigands) return false;
    for (int node = count_of(exact_); node < graph_.node_count(); ++node) {
      exact_.push_back(cip_atom_of(graph_, node, /*tells_heteroatoms=*/true));
      coarse_.push_back(cip_atom_of(graph_, node, /*tells_heteroatoms=*/false));
    }
    CipDigraph exact(exact_, centre, kNearSpheres);
    CipDigraph coarse(coarse_, centre, kNearSpheres);
    bool is_odd = false;
    for (const Arc& a : graph_.arcs_of(centre)) {
      for (const Arc& b : graph_.arcs_of(centre)) {
        if (a.to == left_out || b.to == left_out || a.to == b.to || exact_[a.to].number != exact_[b.to].number)
          continue;
        is_odd ^= std::is_lt(coarse.compare_ligands(a.to, b.to)) && std::is_gt(exact.compare_ligands(a.to, b.to));
      }
    }
    return is_odd;
  }

 private:
  const Graph& graph_;
  std::vector<CipAtom> exact_, coarse_;
};

// A stored text of one letter is its length and that letter.
template <class IsOdd>
void swap_letters(Elements& elements, const std::vector<std::string>& names, std::string_view pair, IsOdd is_odd) {
  const auto name = std::ranges::find(names, "stereo") - names.begin();
  for (int element = 0; name < count_of(names) && element < count_of(elements.labels); ++element) {
    for (const Elements::Attribute& attribute : elements.attributes_of(element)) {
      if (attribute.name != name || attribute.size != 2 || attribute.number) continue;
      char& letter = elements.values[attribute.start + 1];
      if (pair.find(letter) != std::string_view::npos && is_odd(element))
        letter = pair[static_cast<size_t>(letter == pair[0])];
    }
  }
}

}  // namespace

void make_stereo_comparable(const Graph& graph, const AttributeNames& names, Elements& nodes, Elements& edges) {
  if (!graph.is_simple()) return;
  Reranking reranking(graph);
  swap_letters(nodes, names.nodes, "RS", [&](int node) { return reranking.is_odd(node, kNone); });
  swap_letters(edges, names.edges, "EZ", [&](int number) {
    const Edge& edge = graph.edges[number];
    return reranking.is_odd(edge.low, edge.high) != reranking.is_odd(edge.high, edge.low);
  });
}

}  // namespace ged
