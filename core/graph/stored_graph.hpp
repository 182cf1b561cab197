#pragma once

#include <bit>
#include <cstring>

#include "core/graph/bytes.hpp"
#include "core/graph/codec.hpp"

namespace ged {

// Reads the stored form of a graph from front to back: the labels of nodes, those of edges, the elements, and the
// annotations. decode() makes a Graph of them; a reader that wants another form saves that step.
class StoredGraph {
 public:
  // A graph has the lowest version that knows its flags.
  enum Flags { kDirected = 1, kHasLoops = 2, kHasAnnotations = 4, kHasParallels = 8, kAllFlags = 15 };
  static int version_for(int flags) { return flags == 0 ? 1 : flags < kHasParallels ? 2 : 3; }
  static int bits_for(int values) {
    return values <= 1 ? 0 : static_cast<int>(std::bit_width(unsigned(values - 1)));
  }

  // All nodes, and then all edges. Damaged bytes can give any number that fits its field.
  class Elements {
   public:
    // The node's label.
    int take_node() { return static_cast<int>(take(node_label_bits_)); }
    template <bool Directed>
    Edge take_edge() {
      constexpr int kDirectionBits = Directed ? 1 : 0;
      const uint64_t field = take(2 * end_bits_ + kDirectionBits + edge_label_bits_);
      const auto ends = static_cast<int>(field >> edge_label_bits_);
      return {ends >> kDirectionBits >> end_bits_, ends >> kDirectionBits & ((1 << end_bits_) - 1),
              static_cast<int>(field & ((1U << edge_label_bits_) - 1)), (ends & kDirectionBits) != 0};
    }

   private:
    friend StoredGraph;
    static_assert(std::endian::native == std::endian::little);

    // At most 56 bits. Near the end the load moves back, so that it never passes the last byte.
    uint64_t take(int bits) {
      const size_t start = std::min(position_ / 8, last_word_);
      uint64_t word = 0;
      std::memcpy(&word, data_ + start, sizeof word);
      word >>= (position_ - 8 * start) % 64;
      position_ += bits;
      return word & ((uint64_t{1} << bits) - 1);
    }

    const char* data_ = nullptr;
    size_t last_word_ = 0;
    size_t position_ = 0;
    int node_label_bits_ = 0;
    int edge_label_bits_ = 0;
    int end_bits_ = 0;
  };

  explicit StoredGraph(std::string_view bytes) : rest_(bytes), size_(take_header(rest_)), flags_(bytes[1]) {}

  static GraphSize take_header(std::string_view& in) {
    if (in.size() < 2) refuse_value("the header is cut short");
    if (in[0] < 1 || in[0] > version_for(kAllFlags)) refuse_value("its format version is unknown");
    if ((in[1] & ~kAllFlags) != 0 || in[0] != version_for(in[1])) refuse_value("its flags are unknown");
    in.remove_prefix(2);
    const int nodes = take_count(in, kMaxNodes);
    return {nodes, take_count(in, kMaxEdges)};
  }

  GraphSize size() const { return size_; }
  bool is_directed() const { return (flags_ & kDirected) != 0; }
  bool has_loops() const { return (flags_ & kHasLoops) != 0; }
  bool has_parallels() const { return (flags_ & kHasParallels) != 0; }
  std::string_view rest() const { return rest_; }

  void take_dictionary(int most, Dictionary& dictionary) {
    const int count = take_count(rest_, most);
    if (!dictionary.unpack(rest_, count)) refuse_value("its labels are cut short");
    rest_.remove_prefix(dictionary.packed().size());
  }
  // The same without a copy: calls visit(label, name), and returns how many there are.
  template <class Visit>
  int take_labels(int most, Visit visit) {
    std::string_view in = rest_;
    const int count = take_count(in, most);
    for (int label = 0; label < count; ++label) {
      const auto length = static_cast<unsigned char>(take_bytes(in, 1).front());
      visit(label, take_bytes(in, length));
    }
    rest_ = in;
    return count;
  }

  // They can be read for as long as this object lasts.
  Elements take_elements(int node_labels, int edge_labels) {
    Elements elements;
    elements.node_label_bits_ = bits_for(node_labels);
    elements.edge_label_bits_ = bits_for(edge_labels);
    elements.end_bits_ = bits_for(size_.nodes);
    const int edge_bits = 2 * elements.end_bits_ + static_cast<int>(is_directed()) + elements.edge_label_bits_;
    const int length = (size_.nodes * elements.node_label_bits_ + size_.edges * edge_bits + 7) / 8;
    if ((flags_ & kHasAnnotations) != 0 ? count_of(rest_) <= length : count_of(rest_) != length)
      refuse_value("its length is wrong");
    if (rest_.size() < sizeof padded_) {
      rest_.copy(padded_, rest_.size());
      elements.data_ = padded_;
    } else {
      elements.data_ = rest_.data();
      elements.last_word_ = rest_.size() - sizeof padded_;
    }
    rest_.remove_prefix(length);
    return elements;
  }

 private:
  std::string_view rest_;
  GraphSize size_;
  int flags_;
  char padded_[sizeof(uint64_t)] = {};
};

}  // namespace ged
