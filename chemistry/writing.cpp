#include <GraphMol/FileParsers/FileParsers.h>

#include "chemistry/interface.hpp"
#include "chemistry/molecule/conversion.hpp"
#include "chemistry/molecule/depiction.hpp"
#include "chemistry/molecule/graph_task.hpp"
#include "chemistry/molecule/smiles.hpp"
#include "chemistry/notation/wedges.hpp"
#include "core/error.hpp"
#include "core/graph/canonical.hpp"

namespace ged {
namespace {

// RDKit's own canonical order fails on some symmetric molecules, so it is given graphs that are canonical already.
std::string write_smiles(const Graph& graph) { return smiles_of(*molecule_of(canonical_form(graph))); }

std::string write_molblock(const Graph& graph) {
  const Molecule molecule = molecule_of(graph);
  lay_out(*molecule);
  cross_misdrawn_double_bonds(*molecule);
  cross_open_double_bonds(*molecule);
  // Without the chiral flag, many programs take the wedges as relative.
  for (const RDKit::Atom* atom : molecule->atoms()) {
    if (atom->getChiralTag() != RDKit::Atom::CHI_UNSPECIFIED && molecule->getStereoGroups().empty()) {
      molecule->setProp(RDKit::common_properties::_MolFileChiralFlag, 1);
    }
  }
  if (!draw_wedges(*molecule)) {
    throw Error(ErrorKind::limit_exceeded, "the molecule has no layout in which wedges show all its stereocentres",
                "Use graph_to_smiles.");
  }
  return RDKit::MolToMolBlock(*molecule);
}

}  // namespace
}  // namespace ged

void pg_ged_write_smiles_task(std::string_view request, std::string& reply) {
  reply = ged::reply_on_graph(request, ged::write_smiles);
}

void pg_ged_write_molblock_task(std::string_view request, std::string& reply) {
  reply = ged::reply_on_graph(request, ged::write_molblock);
}
