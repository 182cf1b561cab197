#include <GraphMol/MolOps.h>
#include <GraphMol/SmilesParse/SmilesWrite.h>

#include <numeric>

#include "chemistry/interface.hpp"
#include "chemistry/transform/change.hpp"
#include "chemistry/transform/cheap_mappings.hpp"
#include "core/formats/reply.hpp"
#include "core/graph/codec.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

// Up to this many attachment points are numbered in every way, and the least text is taken.
constexpr int kMostPermutedPoints = 5;

// One side of a change, whose first atoms are its attachment points.
class Fragment {
 public:
  Fragment(const RDKit::ROMol& whole, const Change& change, const std::vector<Change::Attachment>& attachments,
           int side) {
    std::map<std::pair<const Bond*, int>, int> points;
    for (const Change::Attachment& attachment : attachments)
      points[{attachment.bonds.at(side), attachment.atoms.at(side)}] = add(Atom(0));
    for (int point = 0; point < count_of(attachments); ++point) {
      if (attachments[point].bonds.at(side) == nullptr) molecule_.addBond(point, add(Atom(1)), Bond::SINGLE);
    }
    std::vector<int> places(whole.getNumAtoms(), kNone);
    for (const Atom* atom : whole.atoms()) {
      if (change.has(side, static_cast<int>(atom->getIdx()))) places[atom->getIdx()] = add(*atom);
    }
    const auto place_of = [&](const Bond* bond, unsigned atom) {
      const auto point = points.find({bond, static_cast<int>(atom)});
      return point != points.end() ? point->second : places[atom];
    };
    // In their order, to which chiral tags refer.
    for (const Bond* bond : whole.bonds()) {
      const int from = place_of(bond, bond->getBeginAtomIdx());
      const int to = place_of(bond, bond->getEndAtomIdx());
      if (from == kNone || to == kNone) continue;
      Bond* copy = molecule_.getBondWithIdx(molecule_.addBond(from, to, bond->getBondType()) - 1);
      if (bond->getStereo() == Bond::STEREONONE || std::min(from, to) < count_of(attachments)) continue;
      for (const unsigned end : {bond->getBeginAtomIdx(), bond->getEndAtomIdx()}) {
        const int reference = bond->getStereoAtoms()[copy->getStereoAtoms().size()];
        copy->getStereoAtoms().push_back(place_of(whole.getBondBetweenAtoms(end, reference), reference));
      }
      copy->setStereo(bond->getStereo());
    }
    for (int point = 0; point < count_of(attachments); ++point)
      molecule_.getAtomWithIdx(point)->setIsAromatic(false);
    molecule_.updatePropertyCache(/*strict=*/false);
    RDKit::MolOps::symmetrizeSSSR(molecule_);
    RDKit::MolOps::setDoubleBondNeighborDirections(molecule_);
    for (Bond* bond : molecule_.bonds()) bond->setStereo(Bond::STEREONONE);
  }

  std::string smiles(const std::vector<int>& numbers) const {
    RDKit::RWMol numbered(molecule_);
    for (int point = 0; point < count_of(numbers); ++point)
      numbered.getAtomWithIdx(point)->setAtomMapNum(numbers[point]);
    RDKit::MolOps::assignStereochemistry(numbered, /*cleanIt=*/true, /*force=*/true);
    return RDKit::MolToSmiles(numbered);
  }

 private:
  int add(Atom atom) {
    atom.setNoImplicit(true);
    // The numbers in the text are those of the cuts.
    atom.setAtomMapNum(0);
    return static_cast<int>(molecule_.addAtom(&atom));
  }

  RDKit::RWMol molecule_;
};

Change most_natural_change(const Compound& a, const Compound& b) {
  std::optional<Change> best;
  std::pair<int, std::array<int, 3>> least;
  for_each_cheap_mapping(a.graph, b.graph, [&](const Mapping& mapping, int cost) {
    Change change(a, b, mapping);
    const std::pair measure(cost, change.awkwardness());
    if (best && measure >= least) return;
    least = measure;
    best = std::move(change);
  });
  return best.value();
}

std::string describe_change(const Compound& a, const Compound& b, int context) {
  Change change = most_natural_change(a, b);
  change.take_in_functional_groups();
  while (context > 0 && change.widen()) --context;
  const std::vector<Change::Attachment> attachments = change.attachments();
  const Fragment before(*a.molecule, change, attachments, 0);
  const Fragment after(*b.molecule, change, attachments, 1);
  std::vector<int> numbers(attachments.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  std::string least;
  do {
    const std::string text = before.smiles(numbers) + ">>" + after.smiles(numbers);
    if (least.empty() || text < least) least = text;
  } while (count_of(numbers) <= kMostPermutedPoints && std::ranges::next_permutation(numbers).found);
  return least;
}

}  // namespace
}  // namespace ged

void pg_ged_describe_change_task(std::string_view request, std::string& reply) {
  reply = ged::reply_of([&] {
    ged::Unpacker parts(request);
    std::array<ged::Graph, 2> graphs;
    for (ged::Graph& graph : graphs) ged::decode(parts.text(), graph);
    return ged::describe_change(ged::Compound(graphs[0]), ged::Compound(graphs[1]), parts.value<int>());
  });
}
