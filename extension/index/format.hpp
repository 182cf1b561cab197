#pragma once

#include <bit>

#include "core/bound/signature.hpp"
#include "extension/server/headers.hpp"

// The index on disk; docs/formats.md describes it.
//
// Block 0 is the metapage. Map pages stand at fixed blocks, and say what each of the following blocks
// is used for. An entry never moves from its slot, and pages are linked only within one oversized graph,
// so a scan needs no lock between pages, on a standby either.
namespace pg_ged {

inline constexpr uint32 kIndexMagic = 0x47454449;  // "GEDI"
inline constexpr uint32 kIndexFormatVersion = 1;
inline constexpr BlockNumber kMetaBlock = 0;

struct Meta {
  uint32 magic;
  uint32 version;
};

// What a page holds. A page of zeros is free, so a crash while the index grows loses no space.
using PageUse = uint16;
inline constexpr PageUse kFree = 0;
inline constexpr PageUse kOverflow = 1;
inline constexpr PageUse kNulls = 2;
inline constexpr PageUse kFirstSizeClass = 3;
// In the map only: an entry did not fit, and none was removed since.
inline constexpr PageUse kFullFlag = 0x8000;

// Graphs are grouped by nodes + edges, which one edit changes by at most 1. Classes are single sizes
// up to 128, and then 16 to each doubling.
constexpr PageUse use_for_size(int size) {
  const int shift = size < 128 ? 0 : static_cast<int>(std::bit_width(static_cast<unsigned>(size))) - 5;
  return static_cast<PageUse>(kFirstSizeClass + (shift == 0 ? size : 64 + 16 * shift + (size >> shift)));
}

constexpr int least_size_of(PageUse use) {
  const int number = use - kFirstSizeClass;
  return number < 128 ? number : (16 + number % 16) << (number / 16 - 5);
}

constexpr int most_size_of(PageUse use) { return least_size_of(static_cast<PageUse>(use + 1)) - 1; }

inline constexpr int kPageUses = use_for_size(ged::kMaxNodes + ged::kMaxEdges) + 1;
static_assert(least_size_of(use_for_size(128)) == 128 && least_size_of(use_for_size(1000)) == 992);

inline constexpr size_t kContentStart = MAXALIGN(SizeOfPageHeaderData);
inline constexpr BlockNumber kMapEntries = (BLCKSZ - kContentStart) / sizeof(PageUse);

// The map page that covers a block; a map page covers itself with an entry that is never read.
constexpr BlockNumber map_block_of(BlockNumber block) { return 1 + (block - 1) / kMapEntries * kMapEntries; }
constexpr bool holds_data(BlockNumber block) { return block != kMetaBlock && map_block_of(block) != block; }

// Slots grow up from the page header, and their payloads down from the page's end.
struct Slot {
  ged::Signature signature;
  ged::Sketch sketch;
  ItemPointerData row;  // invalid in a free slot
  uint16 offset;
  uint16 length : 15;
  uint16 overflows : 1;  // the payload is an OverflowLink, not the graph

  bool is_used() const { return row.ip_posid != InvalidOffsetNumber; }
};

// Where the rest of an oversized graph is. A reader whose row is dead may find the page used again;
// the digest of the whole graph and the bytes that remain tell it so.
struct OverflowLink {
  uint64 digest;
  uint32 remaining;
  BlockNumber block;
};

inline constexpr size_t kMostInlineBytes = BLCKSZ / 4;

// The start of every page that holds data.
struct DataHeader {
  PageUse use;
  uint16 slots;
};

struct OverflowHeader {
  DataHeader data;
  ItemPointerData row;  // lets VACUUM free the page even if a crash kept its slot from being written
  uint16 length;
  uint32 unused;
  OverflowLink next;
};

inline constexpr size_t kSlotsStart = kContentStart + sizeof(DataHeader);
inline constexpr size_t kMostSlots = (BLCKSZ - kSlotsStart) / sizeof(Slot);
inline constexpr size_t kOverflowStart = kContentStart + sizeof(OverflowHeader);

template <class Content>
Content* content_of(Page page) {
  return reinterpret_cast<Content*>(page + kContentStart);
}

inline PageHeader header_of(Page page) { return reinterpret_cast<PageHeader>(page); }
inline PageUse use_of(Page page) { return content_of<DataHeader>(page)->use; }

inline std::span<Slot> slots_of(Page page) {
  return {reinterpret_cast<Slot*>(page + kSlotsStart),
          std::min<size_t>(content_of<DataHeader>(page)->slots, kMostSlots)};
}

}  // namespace pg_ged
