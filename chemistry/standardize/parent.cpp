#include <GraphMol/MolOps.h>

#include <set>
#include <span>

#include "chemistry/interface.hpp"
#include "chemistry/molecule/canonical_ranks.hpp"
#include "chemistry/molecule/cleanup.hpp"
#include "chemistry/molecule/conversion.hpp"
#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/fragments.hpp"
#include "chemistry/molecule/graph_task.hpp"
#include "chemistry/molecule/smiles.hpp"
#include "chemistry/standardize/companions.hpp"
#include "core/graph/builder.hpp"
#include "core/graph/canonical.hpp"

namespace ged {
namespace {

using RDKit::Atom;

bool is_salt_metal(const Atom* atom) { return std::ranges::binary_search(kSaltMetals, atom->getAtomicNum()); }

// A metal with a bond to carbon is no salt, but an organometallic compound.
void ionise_salts(RDKit::RWMol& molecule) {
  for (Atom* metal : molecule.atoms()) {
    if (!is_salt_metal(metal)) continue;
    std::vector<Atom*> ligands;
    for (Atom* ligand : molecule.atomNeighbors(metal)) ligands.push_back(ligand);
    if (std::ranges::any_of(ligands, [](const Atom* atom) { return atom->getAtomicNum() < 7 || is_metal(atom); }))
      continue;
    for (Atom* ligand : ligands) {
      const int order = static_cast<int>(
          molecule.getBondBetweenAtoms(metal->getIdx(), ligand->getIdx())->getValenceContrib(ligand));
      molecule.removeBond(metal->getIdx(), ligand->getIdx());
      ligand->setFormalCharge(ligand->getFormalCharge() - order);
      metal->setFormalCharge(metal->getFormalCharge() + order);
    }
  }
  perceive(molecule);
}

// A terminal oxygen beside C=O, S=O or P=O.
bool is_acid_oxygen(const Atom* oxygen) {
  if (oxygen->getAtomicNum() != 8 || oxygen->getDegree() != 1) return false;
  const RDKit::ROMol& molecule = oxygen->getOwningMol();
  const Atom* centre = *molecule.atomNeighbors(oxygen).begin();
  bool has_oxo = false;
  for (const RDKit::Bond* bond : molecule.atomBonds(centre)) {
    has_oxo |= bond->getBondType() == RDKit::Bond::DOUBLE && bond->getOtherAtom(centre)->getAtomicNum() == 8;
  }
  return has_oxo;
}

bool is_protonated(const Atom* atom) {
  if (atom->getFormalCharge() != 1 || atom->getTotalNumHs() == 0 || atom->getAtomicNum() <= 1 || is_metal(atom))
    return false;
  return static_cast<int>(atom->getTotalValence()) == lowest_valence(atom->getAtomicNum(), 0) + 1;
}

// Whether its charge is only that of a group drawn with separate charges, such as a nitro group.
bool is_balanced_beside(const Atom* atom) {
  const RDKit::ROMol& molecule = atom->getOwningMol();
  for (const Atom* other : molecule.atomNeighbors(atom)) {
    if (other->getFormalCharge() * atom->getFormalCharge() >= 0) continue;
    int charge = other->getFormalCharge();
    for (const Atom* around : molecule.atomNeighbors(other)) charge += around->getFormalCharge();
    if (charge * atom->getFormalCharge() <= 0) return true;
  }
  return false;
}

void add_proton(Atom* atom, int count) {
  atom->setNumExplicitHs(atom->getTotalNumHs() + count);
  atom->setFormalCharge(atom->getFormalCharge() + count);
  atom->updatePropertyCache(/*strict=*/false);
}

// Charges stay where no proton can undo them, as in a quaternary amine, and so do as many as balance those. Every
// acid first gives up its proton, so that a betaine has one form however its salt was drawn. RDKit's Uncharger is
// no use here: it takes hydrides from boron, and puts hydrogens on metals.
Molecule neutralised(const RDKit::ROMol& given) {
  auto molecule = std::make_unique<RDKit::RWMol>(given);
  std::vector<Atom*> anions;
  for (Atom* atom : molecule->atoms()) {
    const bool is_acid = is_acid_oxygen(atom) && atom->getTotalNumHs() == 1 && atom->getFormalCharge() == 0;
    if (is_acid || (is_protonated(atom) && !is_balanced_beside(atom))) add_proton(atom, -1);
    if (is_base_anion(atom)) anions.push_back(atom);
  }
  std::vector<unsigned> ranks;
  if (anions.size() > 1) RDKit::Canon::rankMolAtoms(*molecule, ranks);
  std::ranges::sort(anions, {},
                    [&](const Atom* atom) { return std::pair(is_acid_oxygen(atom), ranks[atom->getIdx()]); });
  int charge = RDKit::MolOps::getFormalCharge(*molecule);
  for (Atom* anion : anions) {
    for (; charge < 0 && anion->getFormalCharge() < 0 && !is_balanced_beside(anion); ++charge) add_proton(anion, 1);
  }
  clean_up(*molecule, /*strict=*/false);
  return molecule;
}

// The same for every stereoisomer and isotopologue, and for an ion that was written without its charge.
std::string skeleton_key(const Graph& graph) { return encode(canonical_form(stripped(graph))); }

std::set<std::string> keys_of(std::span<const char* const> listed) {
  std::set<std::string> keys;
  for (const char* smiles : listed) keys.insert(skeleton_key(graph_of_smiles(smiles)));
  return keys;
}

struct Part {
  std::vector<int> atoms;
  FragmentSize size;
  std::string identity;
  bool is_companion = false;
};

Part part_of(const RDKit::ROMol& fragment, std::vector<int> atoms) {
  static const std::set<std::string> solvents = keys_of(kSolvents);
  static const std::set<std::string> counter_ions = keys_of(kCounterIons);
  const Molecule neutral = neutralised(fragment);
  const Graph graph = graph_of(*neutral, {}).value();
  const std::string key = skeleton_key(graph);
  Part part{std::move(atoms), {}, encode(canonical_form(graph))};
  for (const Atom* atom : neutral->atoms()) part.size.add(atom);
  const Atom* first = neutral->getAtomWithIdx(0);
  const bool is_simple_cation = neutral->getNumAtoms() == 1 && (is_salt_metal(first) || first->getAtomicNum() == 1);
  part.is_companion = is_simple_cation || solvents.contains(key) || counter_ions.contains(key);
  return part;
}

// One of each part that is no companion, so that a calcium salt has the parent of the sodium salt.
std::vector<bool> atoms_of_parent(const RDKit::ROMol& molecule) {
  std::vector<std::vector<int>> atoms;
  const auto fragments = RDKit::MolOps::getMolFrags(molecule, /*sanitizeFrags=*/false, nullptr, &atoms);
  std::vector<bool> is_kept(molecule.getNumAtoms(), fragments.size() == 1);
  if (fragments.size() == 1) return is_kept;
  std::vector<Part> parts;
  for (size_t i = 0; i < fragments.size(); ++i) {
    RDKit::RWMol fragment(*fragments[i]);
    perceive(fragment);
    parts.push_back(part_of(fragment, std::move(atoms[i])));
  }
  if (std::ranges::all_of(parts, &Part::is_companion)) {
    std::ranges::max_element(parts, {}, [](const Part& part) {
      return std::tie(part.size, part.identity);
    })->is_companion = false;
  }
  std::set<std::string_view> kept;
  for (const Part& part : parts) {
    if (part.is_companion || !kept.insert(part.identity).second) continue;
    for (const int atom : part.atoms) is_kept[atom] = true;
  }
  return is_kept;
}

std::string find_parent(const Graph& graph) {
  const Molecule molecule = molecule_of(graph);
  fold_hydrogens(*molecule);
  ionise_salts(*molecule);
  keep_atoms(*molecule, atoms_of_parent(*molecule));
  return encode(graph_of(*neutralised(*molecule), GraphStyle::of(graph)).value());
}

}  // namespace
}  // namespace ged

void pg_ged_find_parent_task(std::string_view request, std::string& reply) {
  reply = ged::reply_on_graph(request, ged::find_parent);
}
