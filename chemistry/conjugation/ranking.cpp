#include "chemistry/conjugation/ranking.hpp"

#include <algorithm>

#include "chemistry/molecule/elements.hpp"

namespace ged {
namespace {

// Within these, ranking takes a few milliseconds at most.
constexpr unsigned kMostHurriedAtoms = 100;
constexpr size_t kMostHurriedTies = 4;

bool has_tied_ligands(const std::vector<StereoUnit>& units, const Colours& colours) {
  return std::ranges::any_of(units, [&](const StereoUnit& unit) { return !unit.tied_ligands(colours).empty(); });
}

}  // namespace

std::vector<StereoUnit> meaningful_units(const StereoView& view, bool is_hurried) {
  std::vector<StereoUnit> units = view.marked_units();
  if (units.empty()) return units;
  const LigandOrder order = view.ligand_order();
  if (!has_tied_ligands(units, order.constitution())) return units;
  if (is_hurried) throw NeedsTime();
  order.drop_meaningless(units);
  return units;
}

bool AtomRanking::are_twins(const RDKit::Atom* a, const RDKit::Atom* b) const {
  return a->getAtomicNum() == b->getAtomicNum() && a->getIsotope() == b->getIsotope() &&
         kinds_[a->getIdx()] == kinds_[b->getIdx()] && only_neighbour(a) != nullptr &&
         only_neighbour(a) == only_neighbour(b);
}

std::vector<size_t> AtomRanking::foremost(const std::vector<AtomSet>& sets) const {
  std::vector<size_t> best;
  AtomSet highest;
  for (size_t i = 0; i < sets.size(); ++i) {
    AtomSet colours;
    for (const int atom : sets[i]) colours.push_back(colours_[view_->place_of(molecule_.getAtomWithIdx(atom))]);
    std::ranges::sort(colours, std::greater());
    if (colours > highest) {
      highest = colours;
      best.clear();
    }
    if (colours == highest) best.push_back(i);
  }
  return best;
}

// Not by CIP letters, which change with the double bonds.
void AtomRanking::split_by_stereo() {
  const std::vector<StereoUnit> units = meaningful_units(*view_, is_hurried_);
  if (is_hurried_ && has_tied_ligands(units, colours_)) throw NeedsTime();
  const Colours ordered = order_->colours(units, order_->break_ties(units).ranks);
  std::vector<int> parities(colours_.size());
  for (const StereoUnit& unit : units) {
    for (const StereoUnit::End& end : unit.ends) parities[end.atom] = 1 + static_cast<int>(unit.parity(ordered));
  }
  colours_ = order_->skeleton().refined(split_by(ordered, parities));
}

// Equal colours do not prove a symmetry, so each set is tried, and the one that describes least is kept.
size_t AtomRanking::single_out(const std::vector<AtomSet>& sets, const std::vector<size_t>& tied) {
  if (is_hurried_ && tied.size() > kMostHurriedTies) throw NeedsTime();
  const Colours before = colours_;
  LigandOrder::Certificate least;
  size_t chosen = 0;
  for (const size_t set : tied) {
    std::vector<int> marks(before.size());
    for (const int atom : sets[set]) marks[view_->place_of(molecule_.getAtomWithIdx(atom))] = 1;
    Colours colours = order_->skeleton().refined(split_by(before, marks));
    LigandOrder::Certificate certificate = order_->describe({}, colours);
    if (!least.empty() && certificate >= least) continue;
    least = std::move(certificate);
    colours_ = std::move(colours);
    chosen = set;
  }
  return chosen;
}

size_t AtomRanking::choose(const std::vector<AtomSet>& sets) {
  if (sets.size() == 1) return 0;
  if (is_hurried_ && molecule_.getNumAtoms() > kMostHurriedAtoms) throw NeedsTime();
  if (!view_) {
    const StereoView& view = view_.emplace(molecule_);
    std::vector<int> kinds(view.size());
    for (int place = 0; place < view.size(); ++place) kinds[place] = kinds_[view.atom(place)->getIdx()];
    colours_ =
        order_.emplace(view.skeleton(/*with_bond_kinds=*/false), split_by(view.nuclides(), kinds)).constitution();
  }
  std::vector<size_t> tied = foremost(sets);
  if (tied.size() > 1 && !std::exchange(has_seen_stereo_, true)) {
    split_by_stereo();
    tied = foremost(sets);
  }
  return tied.size() == 1 ? tied[0] : single_out(sets, tied);
}

}  // namespace ged
