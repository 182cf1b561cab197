#pragma once

#include <GraphMol/RWMol.h>

#include "chemistry/conjugation/ranking.hpp"
#include "chemistry/molecule/matching.hpp"

// The resonance forms of an ion, the tautomers of a compound and the Kekulé structures of a ring system are all
// perfect matchings. An atom has a vertex for each of its π bonds. A *site* may hold a *token* in place of one: a
// lone pair, a hydrogen or an empty orbital. Sites between which a token can move form a pool, and the pool's
// tokens are vertices too. One form is chosen by granting wishes in a fixed order, so none of the others is ever
// listed.
namespace ged {

enum class Role : char {
  fixed,     // its bonds keep their orders
  carrier,   // it keeps its number of π bonds
  holder,    // a site that has a token
  acceptor,  // a site that has a π bond instead
};

class PiSystem {
 public:
  // To do without some edges of the matching.
  struct Wish {
    AtomSet atoms;  // what the ranking knows it by
    std::vector<int> edges;
  };

  // The molecule may be aromatic, but not at a wildcard. It stays as it is until write_bonds().
  PiSystem(RDKit::RWMol& molecule, std::vector<Role> roles, AtomRanking& ranking);

  // Those that can trade a token with another.
  const std::vector<RDKit::Atom*>& mobile_sites() const { return mobile_sites_; }
  bool is_conjugated(const RDKit::Atom* atom) const { return vertices_[atom->getIdx()].count > 0; }
  bool is_site(const RDKit::Atom* atom) const {
    return roles_[atom->getIdx()] >= Role::holder && is_conjugated(atom);
  }
  // 1 if the site has gained a token, and -1 if it has lost one.
  int tokens_gained(const RDKit::Atom* site) const;

  // That the site has a token, or has none. Its twins share the wish, which spares a choice between them.
  Wish with_token(const RDKit::Atom* site) const;
  Wish without_token(const RDKit::Atom* site) const;
  // That the neighbour of a site at the end of a chain has π bonds only to it and its twins.
  Wish with_oxo_group(const RDKit::Atom* site) const;
  Wish with_single_bond(const RDKit::Bond* bond) const;

  bool can_grant(const Wish& wish) { return matching_.can_ban(wish.edges); }
  // Grants all or none.
  bool grant_together(const std::vector<Wish>& wishes);
  // Grants as many as earlier wishes allow. Where they conflict, the ranking decides.
  void grant(std::vector<Wish> wishes);

  // If a token has moved, or a bond that is not aromatic has changed, makes the molecule the chosen Kekulé
  // structure and returns true. Each atom keeps its hydrogens and its charge.
  bool write_bonds();

 private:
  struct Range {
    int first = 0;
    int count = 0;
  };

  bool is_movable(const RDKit::Bond* bond) const;
  void add_vertices();
  void add_bonds();
  void add_tokens();
  void form_pools();
  void kekulise();
  int order_of_match(const RDKit::Bond* bond) const;
  bool is_token(int vertex) const { return vertex >= count_of(atoms_); }
  std::vector<const RDKit::Atom*> with_twins(const RDKit::Atom* site) const;

  RDKit::RWMol& molecule_;
  std::vector<Role> roles_;
  AtomRanking& ranking_;
  Matching matching_;
  std::vector<Range> vertices_;      // by atom; only a site's first is joined to tokens
  std::vector<Range> edges_;         // by bond
  std::vector<RDKit::Atom*> atoms_;  // by vertex, up to the tokens
  std::vector<RDKit::Atom*> mobile_sites_;
  std::vector<bool> was_matched_;  // by edge
};

}  // namespace ged
