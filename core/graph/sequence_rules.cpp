#include "core/graph/sequence_rules.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace ged {

CipDigraph::CipDigraph(std::span<const CipAtom> atoms, int root, Limits limits) : atoms_(atoms), limits_(limits) {
  nodes_.push_back({{}, root, nullptr, 0});
}

CipDigraph::Node* CipDigraph::add_node(Node* parent, int atom, Key key) {
  if (count_of(nodes_) == limits_.nodes)
    throw Error(ErrorKind::limit_exceeded, "the ligands of a stereocentre are too alike to be ranked");
  nodes_.push_back({key, atom, parent, parent->sphere + 1});
  return parent->children.emplace_back(&nodes_.back());
}

CipDigraph::Node* CipDigraph::add_atom(Node* parent, int atom) {
  if (atom == kNone) return add_node(parent, kNone, {CipAtom::kScale, 0, 0});
  return add_node(parent, atom, {atoms_[atom].number * CipAtom::kScale, 0, atoms_[atom].excess_mass});
}

void CipDigraph::expand(Node& node) {
  if (std::exchange(node.is_expanded, true) || node.atom == kNone || node.sphere >= limits_.spheres) return;
  poll();
  const CipAtom& atom = atoms_[node.atom];
  for (const CipAtom::Bond& bond : atom.bonds) {
    const Node* earlier = node.parent;
    while (earlier != nullptr && earlier->atom != bond.atom) earlier = earlier->parent;
    const int number = atoms_[bond.atom].number * CipAtom::kScale;
    if (earlier == nullptr) {
      add_atom(&node, bond.atom);
    } else if (earlier != node.parent) {
      // Rule 1b: a ring that closes nearer to the root comes first.
      add_node(&node, kNone, {number, INT_MAX - earlier->sphere, 0});
    } else if (earlier->parent == nullptr) {
      continue;
    }
    for (int duplicates = bond.order - 1; duplicates > 0; --duplicates)
      add_node(&node, kNone, {atom.mean_partner != 0 ? atom.mean_partner : number, 0, 0});
  }
  for (int left = atom.hydrogens; left > 0; --left) add_atom(&node, kNone);
}

// Highest first, and without what only later rules see.
std::vector<CipDigraph::Key> CipDigraph::substituents(Node& node, int rule) {
  expand(node);
  std::vector<Key> keys(node.children.size());
  for (size_t i = 0; i < keys.size(); ++i) std::copy_n(node.children[i]->key.begin(), rule + 1, keys[i].begin());
  std::ranges::sort(keys, std::greater());
  return keys;
}

void CipDigraph::sort_children(Node& node, int rule) {
  if (node.sorted_by >= rule) return;
  node.sorted_by = rule;
  for (size_t i = 1; i < node.children.size(); ++i) {
    for (size_t j = i; j > 0 && std::is_lt(compare_up_to(rule, node.children[j - 1], node.children[j])); --j)
      std::swap(node.children[j - 1], node.children[j]);
  }
}

// Sphere by sphere, and in each sphere from the branch of the highest priority down.
std::strong_ordering CipDigraph::compare_by(int rule, Node* a, Node* b) {
  if (a->key.at(rule) != b->key.at(rule) || (a->atom == kNone && b->atom == kNone))
    return a->key.at(rule) <=> b->key.at(rule);
  for (std::vector<std::pair<Node*, Node*>> sphere{{a, b}}, next; !sphere.empty();
       sphere = std::exchange(next, {})) {
    for (const auto& [x, y] : sphere) {
      if (const auto order = substituents(*x, rule) <=> substituents(*y, rule); std::is_neq(order)) return order;
    }
    for (const auto& [x, y] : sphere) {
      sort_children(*x, rule);
      sort_children(*y, rule);
      for (size_t i = 0; i < x->children.size(); ++i) {
        if (x->children[i]->atom != kNone || y->children[i]->atom != kNone)
          next.emplace_back(x->children[i], y->children[i]);
      }
    }
  }
  return std::strong_ordering::equal;
}

std::strong_ordering CipDigraph::compare_up_to(int rule, Node* a, Node* b) {
  for (int earlier = 0; earlier <= rule; ++earlier) {
    if (const auto order = compare_by(earlier, a, b); std::is_neq(order)) return order;
  }
  return std::strong_ordering::equal;
}

std::strong_ordering CipDigraph::compare_ligands(int a, int b) {
  const auto node_of = [&](int ligand) {
    Node& root = nodes_.front();
    const auto found = std::ranges::find(root.children, ligand, &Node::atom);
    return found != root.children.end() ? *found : add_atom(&root, ligand);
  };
  Node* const first = node_of(a);
  return compare_up_to(kRules - 1, first, node_of(b));
}

}  // namespace ged
