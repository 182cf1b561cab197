#include <GraphMol/MolOps.h>

#include <map>
#include <set>
#include <span>

#include "chemistry/conjugation/resonance.hpp"
#include "chemistry/interface.hpp"
#include "chemistry/molecule/aromaticity.hpp"
#include "chemistry/molecule/cleanup.hpp"
#include "chemistry/molecule/conversion.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/graph_task.hpp"
#include "chemistry/molecule/rings.hpp"
#include "chemistry/molecule/smiles.hpp"
#include "chemistry/standardize/companions.hpp"
#include "chemistry/standardize/protons.hpp"
#include "core/graph/builder.hpp"
#include "core/graph/canonical.hpp"

namespace ged {
namespace {

using RDKit::Atom;

bool is_salt_metal(const Atom* atom) { return std::ranges::binary_search(kSaltMetals, atom->getAtomicNum()); }

bool has_dative_bond(const Atom* atom) {
  for (const RDKit::Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    if (bond->getBondType() == RDKit::Bond::DATIVE) return true;
  }
  return false;
}

// A metal with a bond to carbon is no salt but an organometallic compound, and one in a chelate is a complex.
void ionise_salts(RDKit::RWMol& molecule) {
  kekulize_with_hydrogens(molecule);
  std::vector<Atom*> metals;
  for (Atom* atom : molecule.atoms()) {
    if (is_salt_metal(atom) && !(is_in_ring(atom) && has_dative_bond(atom))) metals.push_back(atom);
  }
  for (Atom* metal : metals) {
    std::vector<Atom*> ligands;
    for (Atom* ligand : molecule.atomNeighbors(metal)) ligands.push_back(ligand);
    if (std::ranges::any_of(ligands, [](const Atom* atom) { return atom->getAtomicNum() < 7 || is_metal(atom); }))
      continue;
    for (Atom* ligand : ligands) {
      const int order = order_of(molecule.getBondBetweenAtoms(metal->getIdx(), ligand->getIdx()));
      molecule.removeBond(metal->getIdx(), ligand->getIdx());
      ligand->setFormalCharge(ligand->getFormalCharge() - order);
      metal->setFormalCharge(metal->getFormalCharge() + order);
    }
  }
  perceive(molecule);
  settle_resonance(molecule);
}

// Charges stay where no proton can undo them, as in a quaternary amine, and the strongest acids balance those. So a
// betaine has one form however its salt was drawn.
void neutralise(RDKit::RWMol& molecule) {
  const int taken = take_protons(molecule);
  const int charge = RDKit::MolOps::getFormalCharge(molecule);
  give_protons(molecule, -std::clamp(charge, 0, count_strong_acids(molecule) + std::max(-taken, 0)));
  settle_resonance(molecule);
}

// The same for every stereoisomer and isotopologue, and for an ion that was written without its charge.
std::string skeleton_key(const Graph& graph) { return encode(canonical_form(stripped(graph))); }

// What a fragment is. Where a salt has only companions, the last kind that it has is its parent.
enum class Kind { metal_ion, water, mineral_acid, ammonia, solvent, organic_acid, base, compound };

Kind kind_of_companion(const Graph& graph) {
  static const std::map<std::string, Kind> kinds = [] {
    std::map<std::string, Kind> by_key;
    const auto add = [&](std::span<const char* const> listed, Kind kind) {
      for (const char* smiles : listed) by_key[skeleton_key(graph_of_smiles(smiles))] = kind;
    };
    add(kSolvents, Kind::solvent);
    add(kMineralAcids, Kind::mineral_acid);
    add(kOrganicAcids, Kind::organic_acid);
    add(kBases, Kind::base);
    add(std::array{"O"}, Kind::water);
    add(std::array{"N"}, Kind::ammonia);
    return by_key;
  }();
  const auto found = kinds.find(skeleton_key(graph));
  return found == kinds.end() ? Kind::compound : found->second;
}

struct Part {
  std::vector<int> atoms;
  std::string identity;
  Kind kind;
};

std::vector<Part> parts_of(const RDKit::ROMol& molecule) {
  std::vector<std::vector<int>> atoms;
  const auto fragments = RDKit::MolOps::getMolFrags(molecule, /*sanitizeFrags=*/false, nullptr, &atoms);
  std::vector<Part> parts;
  for (size_t i = 0; i < fragments.size(); ++i) {
    RDKit::RWMol fragment(*fragments[i]);
    perceive(fragment);
    neutralise(fragment);
    const Graph graph = graph_of(fragment, {});
    const Atom* first = fragment.getAtomWithIdx(0);
    const bool is_ion = fragment.getNumAtoms() == 1 && (is_salt_metal(first) || first->getAtomicNum() == 1);
    parts.push_back(
        {std::move(atoms[i]), encode(canonical_form(graph)), is_ion ? Kind::metal_ion : kind_of_companion(graph)});
  }
  return parts;
}

// Whether the other fragments may be its ligands. They are not if the drawing binds neutral ones, and four in all.
bool may_have_loose_ligands(const Atom* atom) {
  return is_metal(atom) && !is_salt_metal(atom) && (atom->getDegree() < 4 || !has_dative_bond(atom));
}

bool is_sodium_or_potassium(const Atom* atom) { return atom->getAtomicNum() == 11 || atom->getAtomicNum() == 19; }

// Nothing if the compound stays whole.
std::optional<std::vector<Part>> parts_of_parent(const RDKit::ROMol& molecule, std::vector<Part> parts) {
  const auto has = [&](Kind kind, auto holds) {
    return std::ranges::any_of(parts, [&](const Part& part) {
      return part.kind == kind &&
             std::ranges::any_of(part.atoms, [&](int atom) { return holds(molecule.getAtomWithIdx(atom)); });
    });
  };
  if (has(Kind::compound, may_have_loose_ligands)) {
    if (has(Kind::compound, [](const Atom* atom) { return is_metal(atom) && atom->getDegree() == 0; }))
      return std::nullopt;
    std::erase_if(parts, [](const Part& part) { return part.kind == Kind::metal_ion; });
    return parts;
  }
  const Kind best = std::ranges::max(parts, {}, &Part::kind).kind;
  if (best != Kind::compound && has(Kind::metal_ion, [](const Atom* atom) { return is_metal(atom); })) {
    // The metal may be the drug, as in lithium carbonate, zinc oxide and potassium chloride.
    const auto is_monatomic = [&](const Part& part) { return part.kind != best || part.atoms.size() == 1; };
    const bool is_drug = std::ranges::all_of(parts, is_monatomic) || has(Kind::metal_ion, [](const Atom* atom) {
                           return is_metal(atom) && !is_sodium_or_potassium(atom);
                         });
    if (is_drug) return std::nullopt;
  }
  // One of each, so that a calcium salt has the parent of the sodium salt.
  std::set<std::string> seen;
  std::erase_if(parts, [&](const Part& part) { return part.kind != best || !seen.insert(part.identity).second; });
  return parts;
}

std::string find_parent(const Graph& graph) {
  const Molecule molecule = molecule_of(graph);
  fold_hydrogens(*molecule);
  ionise_salts(*molecule);
  if (std::vector<int> fragment_of; RDKit::MolOps::getMolFrags(*molecule, fragment_of) > 1) {
    const std::optional<std::vector<Part>> parts = parts_of_parent(*molecule, parts_of(*molecule));
    if (!parts) return encode(graph_of(*molecule, GraphStyle::of(graph)));
    std::vector<bool> is_kept(molecule->getNumAtoms());
    for (const Part& part : *parts) {
      for (const int atom : part.atoms) is_kept[atom] = true;
    }
    keep_atoms(*molecule, is_kept);
  }
  neutralise(*molecule);
  return encode(graph_of(*molecule, GraphStyle::of(graph)));
}

}  // namespace
}  // namespace ged

void pg_ged_find_parent_task(std::string_view request, std::string& reply) {
  reply = ged::reply_on_graph(request, ged::find_parent);
}
