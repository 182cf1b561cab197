#pragma once

#include <array>
#include <climits>
#include <deque>

#include "core/graph/graph.hpp"

// Sequence rules 1a, 1b and 2 of Cahn, Ingold and Prelog, as stated by Hanson et al., "Algorithmic analysis of
// Cahn-Ingold-Prelog rules of stereochemistry". They give stored letters their meaning, so they are not RDKit's,
// which change with its releases.
namespace ged {

struct CipAtom {
  // So that the mean of up to four atomic numbers is whole.
  static constexpr int kScale = 12;

  struct Bond {
    int atom;
    int order;  // in a Kekulé structure
  };

  int number = 0;
  int excess_mass = 0;  // over the natural element's, in any unit
  int hydrogens = 0;
  int mean_partner = 0;  // if not 0, the scaled number of its duplicate: the mean over all Kekulé structures
  std::vector<Bond> bonds = {};
};

// The paths from one atom, as a tree that grows only as far as comparisons need.
class CipDigraph {
 public:
  struct Limits {
    int nodes;  // beyond these it throws an Error
    int spheres = INT_MAX;
  };

  CipDigraph(std::span<const CipAtom> atoms, int root, Limits limits);

  // Of two neighbours of the root, where kNone is one of its hydrogens. The greater has the higher priority.
  std::strong_ordering compare_ligands(int a, int b);

 private:
  static constexpr int kRules = 3;
  using Key = std::array<int, kRules>;

  struct Node {
    Key key;
    int atom;  // kNone for a hydrogen or a duplicate, which lead nowhere
    Node* parent;
    int sphere;
    bool is_expanded = false;
    int sorted_by = kNone;  // the last rule
    std::vector<Node*> children = {};
  };

  Node* add_node(Node* parent, int atom, Key key);
  Node* add_atom(Node* parent, int atom);
  void expand(Node& node);
  std::vector<Key> substituents(Node& node, int rule);
  void sort_children(Node& node, int rule);
  std::strong_ordering compare_by(int rule, Node* a, Node* b);
  std::strong_ordering compare_up_to(int rule, Node* a, Node* b);

  std::span<const CipAtom> atoms_;
  Limits limits_;
  std::deque<Node> nodes_;
};

}  // namespace ged
