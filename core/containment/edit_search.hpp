#pragma once

#include <optional>

#include "core/containment/subgraph_search.hpp"

namespace ged {

// Looks for a pattern within a few edits, by implicit hitting sets (Davies and Bacchus). The edits must give up a
// constraint of every core, so only sets that hit all the known cores are tried, and each that fails adds a core.
template <int Words>
class EditSearch {
 public:
  static bool takes(int nodes, const Pattern& pattern, int max_edits) {
    return std::max(nodes, pattern.node_count()) <= BitSet<Words>::kCapacity &&
           (max_edits == 0 || pattern.constraint_count() <= Constraints::kCapacity);
  }

  void prepare(const Pattern& pattern) { search_.prepare(pattern); }
  void load(std::string_view encoded) {
    least_edits_ = search_.load(encoded);
    cores_.clear();
  }

  // Cores are kept from one run to the next.
  Verdict run(int max_edits, int64_t& work) {
    if (least_edits_ > max_edits) return Verdict::refuted;
    if (max_edits == 0) return search_.run(work);
    if (!search_.has_cores()) return search_.run(work) == Verdict::found ? Verdict::found : Verdict::undecided;
    const Verdict verdict = branch(std::min(max_edits, kMostEdits), search_.idle_constraints(), work);
    return verdict == Verdict::refuted && max_edits > kMostEdits ? Verdict::undecided : verdict;
  }

  void copy_mapping(Mapping& mapping) const { search_.copy_mapping(mapping); }

 private:
  using Constraints = typename SubgraphSearch<Words>::Constraints;

  // These limit the stack and the memory.
  static constexpr int kMostEdits = 32;
  static constexpr size_t kMostCores = 1 << 14;

  // The constraints of which one is to be given up next. Nothing if every core is hit; none if the edits cannot do.
  std::optional<Constraints> choices(int edits, const Constraints& kept) const {
    std::optional<Constraints> fewest;
    int fewest_size = 0;
    Constraints packed;  // disjoint cores, which take an edit each
    int packed_count = 0;
    for (const Constraints& core : cores_) {
      if (core.meets(search_.given_up())) continue;
      const Constraints open = core - kept;
      if (!open.meets(packed)) {
        if (++packed_count > edits) return Constraints();
        packed |= open;
      }
      if (edits == 1) {
        fewest = fewest ? *fewest & open : open;
      } else if (const int size = open.size(); !fewest || size < fewest_size) {
        fewest = open;
        fewest_size = size;
      }
    }
    if (fewest && packed_count == edits) *fewest &= packed;
    return fewest;
  }

  // Gives up at most so many more constraints, but none of `kept`: an earlier branch has tried those.
  Verdict branch(int edits, Constraints kept, int64_t& work) {
    while (true) {
      poll();
      work -= 1 + count_of(cores_) / 4;
      if (work < 0 || cores_.size() == kMostCores) return Verdict::undecided;
      std::optional<Constraints> next = choices(edits, kept);
      if (!next) {
        if (const Verdict verdict = search_.run(work); verdict != Verdict::refuted) return verdict;
        cores_.push_back(search_.core());
        if (edits == 0) return Verdict::refuted;
        continue;
      }
      if (next->empty()) return Verdict::refuted;
      const int constraint = next->take_least();
      search_.give_up(constraint);
      const Verdict verdict = branch(edits - 1, kept, work);
      search_.restore(constraint);
      if (verdict != Verdict::refuted) return verdict;
      kept.add(constraint);
    }
  }

  SubgraphSearch<Words> search_;
  int least_edits_ = 0;
  std::vector<Constraints> cores_;
};

}  // namespace ged
