#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace ged {

// A set of small numbers. Unlike std::bitset, it finds its members quickly.
template <int Words>
class BitSet {
 public:
  static constexpr int kCapacity = 64 * Words;

  // The numbers from 0 to count - 1.
  static BitSet below(int count) {
    BitSet set;
    for (int i = 0; i < Words && count > 0; ++i, count -= 64)
      set.words_[i] = count >= 64 ? ~uint64_t{0} : bit_of(count) - 1;
    return set;
  }

  bool has(int member) const { return (words_[word_of(member)] & bit_of(member)) != 0; }
  void add(int member) { words_[word_of(member)] |= bit_of(member); }
  void remove(int member) { words_[word_of(member)] &= ~bit_of(member); }

  bool empty() const {
    uint64_t any = 0;
    for (const uint64_t word : words_) any |= word;
    return any == 0;
  }
  bool meets(const BitSet& other) const { return !(*this & other).empty(); }
  // Without -mpopcnt, std::popcount is a call.
  int size() const {
    int count = 0;
    for (uint64_t word : words_) {
      word -= word >> 1 & 0x5555555555555555;
      word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
      count += static_cast<int>(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
    }
    return count;
  }
  // Removes the least member of a set that has one.
  int take_least() {
    int i = 0;
    while (i < Words - 1 && words_[i] == 0) ++i;
    const int member = 64 * i + __builtin_ctzll(words_[i]);
    words_[i] &= words_[i] - 1;
    return member;
  }
  int take_greatest() {
    int i = Words - 1;
    while (i > 0 && words_[i] == 0) --i;
    const int member = 64 * i + 63 - __builtin_clzll(words_[i]);
    remove(member);
    return member;
  }
  template <class Visit>
  void for_each(Visit visit) const {
    for (int i = 0; i < Words; ++i) {
      for (uint64_t word = words_[i]; word != 0; word &= word - 1) visit(64 * i + __builtin_ctzll(word));
    }
  }

  BitSet& operator&=(const BitSet& other) {
    for (int i = 0; i < Words; ++i) words_[i] &= other.words_[i];
    return *this;
  }
  BitSet& operator|=(const BitSet& other) {
    for (int i = 0; i < Words; ++i) words_[i] |= other.words_[i];
    return *this;
  }
  BitSet& operator-=(const BitSet& other) {
    for (int i = 0; i < Words; ++i) words_[i] &= ~other.words_[i];
    return *this;
  }
  friend BitSet operator&(BitSet a, const BitSet& b) { return a &= b; }
  friend BitSet operator|(BitSet a, const BitSet& b) { return a |= b; }
  friend BitSet operator-(BitSet a, const BitSet& b) { return a -= b; }

 private:
  static int word_of(int member) { return Words == 1 ? 0 : member >> 6; }
  static uint64_t bit_of(int member) { return uint64_t{1} << (member & 63); }

  std::array<uint64_t, Words> words_{};
};

}  // namespace ged
