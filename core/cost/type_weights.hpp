#pragma once

#include <algorithm>
#include <bit>

#include "core/graph/context.hpp"

namespace ged {

template <class Number>
struct EditCosts;

// A hash table of numbers by type, for one context. It stays at most a quarter full, so most look-ups take one
// step.
template <class Value>
class TypeTable {
 public:
  struct Entry {
    Type type = 0;  // 0 in a free place
    Value value{};
  };

  // Empties it. A type that is not put in has the value `otherwise`.
  void reset(size_t most_types, Value otherwise = {}) {
    entries_.assign(std::bit_ceil(4 * most_types + 1), {0, otherwise});
    mask_ = entries_.size() - 1;
  }
  // The type's entry, or the free one that it would take.
  Entry& place_of(Type type) { return entries_[index_of(type)]; }
  const Value& operator[](Type type) const { return entries_[index_of(type)].value; }
  Value& put(Type type) {
    Entry& entry = place_of(type);
    entry.type = type;
    return entry.value;
  }

 private:
  size_t index_of(Type type) const {
    size_t index = type >> 8 & mask_;
    // One test for both ways to stop, which keeps the branch predictable.
    while (std::min(entries_[index].type, entries_[index].type ^ type) != 0) index = (index + 1) & mask_;
    return index;
  }

  std::vector<Entry> entries_;
  size_t mask_ = 0;
};

// For each context of nodes, or of edges, in the order of their names: the weight of every type.
using TypeWeights = std::vector<TypeTable<int64_t>>;

TypeWeights weights_of_types(const EditCosts<int64_t>& costs, std::span<const Context> contexts);

}  // namespace ged
