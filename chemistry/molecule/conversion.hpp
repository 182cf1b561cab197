#pragma once

#include <GraphMol/RWMol.h>

#include <memory>
#include <optional>

#include "core/graph/graph.hpp"

// Between RDKit's molecules and graphs, whose attributes hold what elements and bonds leave open.
namespace ged {

using Molecule = std::unique_ptr<RDKit::RWMol>;

struct GraphStyle {
  bool hydrogens = false;  // are nodes
  bool charges = false;    // are in the labels

  static GraphStyle of(const Graph& graph);
};

// Of a molecule that has been cleaned up. May throw NeedsTime if `is_hurried`.
Graph graph_of(RDKit::RWMol& molecule, GraphStyle style, bool is_hurried = false);

// Atom i is node i, and bond i is edge i. Hydrogens that need to be atoms follow. Throws an Error if the graph is
// no molecule.
Molecule molecule_of(const Graph& graph);

// Makes counts of the hydrogens that need not be atoms.
void fold_hydrogens(RDKit::RWMol& molecule);

struct AtomLabel {
  int atomic_number;
  int charge;

  // "Fe+2" is iron with two charges.
  static std::optional<AtomLabel> of(std::string_view label);
};

std::optional<RDKit::Bond::BondType> bond_type_of(std::string_view label);

}  // namespace ged
