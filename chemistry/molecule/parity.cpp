#include "chemistry/molecule/parity.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <numeric>
#include <set>
#include <utility>

namespace ged {
namespace {

// Choices that look alike are nearly always related by a symmetry, so that any of them serves. This many are
// followed in case they are not; an adamantane has 24.
constexpr size_t kMostAlikeChoices = 48;

template <class Key>
Colours ranks_of(const std::vector<Key>& keys) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](int a, int b) { return keys[a] < keys[b]; });
  Colours ranks(keys.size());
  for (size_t i = 1; i < order.size(); ++i)
    ranks[order[i]] = ranks[order[i - 1]] + static_cast<int>(keys[order[i]] != keys[order[i - 1]]);
  return ranks;
}

int colour_of(int ligand, const Colours& colours) { return ligand == kNone ? kNone : colours[ligand]; }

// The tied ligands of the highest colour.
std::set<int> atoms_to_single_out(const std::vector<StereoUnit>& units, const Colours& colours) {
  std::set<int> atoms;
  for (const StereoUnit& unit : units) {
    for (const int ligand : unit.tied_ligands(colours)) {
      if (ligand == kNone) continue;
      if (!atoms.empty() && colours[ligand] > colours[*atoms.begin()]) atoms.clear();
      if (atoms.empty() || colours[ligand] == colours[*atoms.begin()]) atoms.insert(ligand);
    }
  }
  return atoms;
}

}  // namespace

bool Skeleton::split(Colours& colours) const {
  std::vector<boost::container::small_vector<int, 5>> keys(links.size());
  for (size_t atom = 0; atom < links.size(); ++atom) {
    keys[atom].push_back(colours[atom]);
    for (const Link& link : links[atom]) keys[atom].push_back(colours[link.atom] * kLinkKinds + link.kind);
    std::sort(keys[atom].begin() + 1, keys[atom].end(), std::greater());
  }
  const Colours before = std::exchange(colours, ranks_of(keys));
  return colours != before;
}

Colours Skeleton::refined(Colours colours) const {
  while (split(colours)) {
  }
  return colours;
}

Colours split_by(const Colours& colours, const std::vector<int>& numbers) {
  std::vector<std::pair<int, int>> keys(colours.size());
  for (size_t atom = 0; atom < keys.size(); ++atom) keys[atom] = {colours[atom], numbers[atom]};
  return ranks_of(keys);
}

void StereoUnit::invert() {
  is_inverted = !is_inverted;
  if (letter != 0) letter = static_cast<char>((ends.size() == 1 ? 'R' + 'S' : 'E' + 'Z') - letter);
}

std::vector<int> StereoUnit::tied_ligands(const Colours& colours) const {
  std::vector<int> tied;
  const auto colour = [&](int ligand) { return colour_of(ligand, colours); };
  for (const End& end : ends) {
    for (const int ligand : end.ligands) {
      if (std::ranges::count(end.ligands, colour(ligand), colour) > 1) tied.push_back(ligand);
    }
  }
  return tied;
}

bool StereoUnit::parity(const Colours& colours) const {
  bool is_odd = is_inverted;
  for (const End& end : ends) {
    for (size_t i = 0; i < end.ligands.size(); ++i) {
      for (size_t j = 0; j < i; ++j)
        is_odd ^= colour_of(end.ligands[j], colours) < colour_of(end.ligands[i], colours);
    }
  }
  return is_odd;
}

Colours LigandOrder::colours(const std::vector<StereoUnit>& units, const std::vector<int>& ranks) const {
  std::vector<int> marks(constitution_.size());
  for (const StereoUnit& unit : units) {
    for (const StereoUnit::End& end : unit.ends) marks[end.atom] += unit.group * 256 + unit.letter;
  }
  const Colours marked = skeleton_.refined(split_by(constitution_, marks));
  return ranks.empty() ? marked : skeleton_.refined(split_by(marked, ranks));
}

// The letters come first, so that of a racemate's two spellings the least is the one whose foremost centre is R.
LigandOrder::Certificate LigandOrder::describe(const std::vector<StereoUnit>& units, const Colours& colours) const {
  constexpr int kTied = 2;
  std::vector<std::array<int, 5>> facts;
  for (const StereoUnit& unit : units) {
    const int state = unit.tied_ligands(colours).empty() ? static_cast<int>(unit.parity(colours)) : kTied;
    for (const StereoUnit::End& end : unit.ends) {
      facts.push_back({0, -constitution_[end.atom], unit.letter, unit.group, 0});
      facts.push_back({1, -colours[end.atom], count_of(unit.ends), unit.letter, unit.letter == 0 ? state : 0});
    }
  }
  for (size_t atom = 0; atom < colours.size(); ++atom) {
    for (const Skeleton::Link& link : skeleton_.links[atom]) {
      if (colours[atom] <= colours[link.atom])
        facts.push_back({2, colours[atom], colours[link.atom], link.kind, 0});
    }
  }
  std::ranges::sort(facts);
  Certificate certificate;
  for (const auto& fact : facts) certificate.insert(certificate.end(), fact.begin(), fact.end());
  return certificate;
}

// Individualisation and refinement (McKay and Piperno), level by level, following the choices that describe least.
LigandOrder::TieBreak LigandOrder::break_ties(const std::vector<StereoUnit>& units) const {
  struct Choice {
    std::vector<int> ranks;
    Colours colours;
  };
  std::vector<Choice> choices{{std::vector<int>(constitution_.size()), colours(units)}};
  Certificate certificate = describe(units, choices[0].colours);
  for (int rank = 1; !atoms_to_single_out(units, choices[0].colours).empty(); ++rank) {
    std::vector<Choice> best;
    for (const Choice& choice : choices) {
      for (const int atom : atoms_to_single_out(units, choice.colours)) {
        Choice next{choice.ranks, {}};
        next.ranks[atom] = rank;
        next.colours = skeleton_.refined(split_by(choice.colours, next.ranks));
        Certificate described = describe(units, next.colours);
        if (best.empty() || described < certificate) {
          best.clear();
          certificate = described;
        }
        if (described == certificate && best.size() < kMostAlikeChoices) best.push_back(std::move(next));
      }
    }
    choices = std::move(best);
  }
  return {choices[0].ranks, certificate};
}

// Whether two of its ligands are alike and lead to no other unit, as in an isopropyl or a cyclohexyl group.
bool LigandOrder::has_plain_twins(const StereoUnit& unit, const Colours& colours,
                                  const std::vector<bool>& is_in_unit) const {
  const auto leads_to_unit = [&](int ligand) {
    std::vector<bool> is_seen(colours.size());
    for (const StereoUnit::End& end : unit.ends) is_seen[end.atom] = true;
    for (std::vector<int> open{ligand}; !open.empty();) {
      const int atom = open.back();
      open.pop_back();
      if (atom == kNone || is_seen[atom]) continue;
      if (is_in_unit[atom]) return true;
      is_seen[atom] = true;
      for (const Skeleton::Link& link : skeleton_.links[atom]) open.push_back(link.atom);
    }
    return false;
  };
  return std::ranges::any_of(unit.ends, [&](const StereoUnit::End& end) {
    std::set<int> plain;
    return std::ranges::any_of(end.ligands, [&](int ligand) {
      return !leads_to_unit(ligand) && !plain.insert(colour_of(ligand, colours)).second;
    });
  });
}

std::vector<bool> LigandOrder::find_meaningless(std::vector<StereoUnit> units) const {
  const Colours marked = colours(units);
  std::vector<bool> is_in_unit(marked.size());
  std::vector<int> tied;
  for (int unit = 0; unit < count_of(units); ++unit) {
    for (const StereoUnit::End& end : units[unit].ends) is_in_unit[end.atom] = true;
    if (!units[unit].tied_ligands(marked).empty()) tied.push_back(unit);
  }
  std::vector<bool> is_meaningless(units.size());
  for (const int unit : tied) is_meaningless[unit] = has_plain_twins(units[unit], marked, is_in_unit);
  if (tied.empty() || std::ranges::count(is_meaningless, true) > 0) return is_meaningless;

  const Certificate given = break_ties(units).certificate;
  const auto is_same_inverted = [&](std::initializer_list<int> inverted) {
    for (const int unit : inverted) units[unit].invert();
    const bool is_same = break_ties(units).certificate == given;
    for (const int unit : inverted) units[unit].invert();
    return is_same;
  };
  std::erase_if(tied, [&](int unit) { return !is_same_inverted({unit}); });
  // In cis,trans-1,3,5-trimethylcyclohexane either of two centres can be inverted, but not both.
  for (const int unit : tied) {
    is_meaningless[unit] = std::ranges::all_of(tied, [&](int other) {
      return other == unit || is_same_inverted({unit, other});
    });
  }
  return is_meaningless;
}

void LigandOrder::drop_meaningless(std::vector<StereoUnit>& units) const {
  for (size_t before = 0; before != units.size();) {
    before = units.size();
    const std::vector<bool> is_meaningless = find_meaningless(units);
    for (int unit = count_of(units) - 1; unit >= 0; --unit) {
      if (is_meaningless[unit]) units.erase(units.begin() + unit);
    }
  }
}

}  // namespace ged
