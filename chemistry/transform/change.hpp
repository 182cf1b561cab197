#pragma once

#include <array>

#include "chemistry/molecule/conversion.hpp"

namespace ged {

// A molecule, and its graph of heavy atoms in canonical order. Atoms past the graph's nodes are hydrogens.
struct Compound {
  explicit Compound(const Graph& given);

  Graph graph;
  Molecule molecule;
};

// The parts of two molecules that differ under a mapping, cut out where a chemist would: at single bonds outside
// rings. The rest, the core, is the same in both.
class Change {
 public:
  // A core atom's bond in each molecule. Null is a hydrogen.
  struct Attachment {
    std::array<int, 2> atoms;
    std::array<const RDKit::Bond*, 2> bonds;
  };

  Change(const Compound& a, const Compound& b, const Mapping& mapping);

  // Less is more natural: atoms that enter or leave a ring, then separate sites, then atoms and attachments.
  std::array<int, 3> awkwardness() const;
  // Takes in the heteroatom, and its acyl group, where a hydrogen is replaced: O-methylation is not esterification.
  void take_in_functional_groups();
  // Takes in the atoms at the attachments. False if there are none.
  bool widen();

  bool has(int side, int atom) const { return is_changed_.at(side)[atom]; }
  std::vector<Attachment> attachments() const;

 private:
  const RDKit::Atom* atom_at(int side, int atom) const { return sides_.at(side)->molecule->getAtomWithIdx(atom); }
  int size(int side) const { return count_of(partners_.at(side)); }
  int partner_of(int side, const RDKit::Atom* atom) const;
  const RDKit::Bond* partner_of(int side, const RDKit::Bond* bond) const;
  bool is_cuttable(const RDKit::Bond* bond) const;
  bool is_in_core(int side, const RDKit::Bond* bond) const;
  bool differs(int atom) const;
  bool is_inverted(int atom) const;
  bool is_turned(const RDKit::Bond* bond) const;
  void take_in(int side, int atom, bool with_its_group = true);

  std::array<const Compound*, 2> sides_;
  std::array<Mapping, 2> partners_;
  std::array<std::vector<bool>, 2> is_changed_;
};

}  // namespace ged
