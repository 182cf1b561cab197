#include "core/graph/codec.hpp"
#include "extension/index/access_method.hpp"
#include "extension/index/pages.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// For each use, the block where this backend last found room; 0 if none. The server may drop the cache
// whenever a lock is taken, so the reference is not kept.
BlockNumber& last_block_for(Relation index, PageUse use) {
  if (index->rd_amcache == nullptr) {
    check_metapage(index);
    index->rd_amcache = MemoryContextAllocZero(index->rd_indexcxt, kPageUses * sizeof(BlockNumber));
  }
  return static_cast<BlockNumber*>(index->rd_amcache)[use];
}

// Back to front, so that each page is written once, and the whole graph is there before its slot is.
OverflowLink write_overflow(Relation index, std::string_view graph, ItemPointer row, bool is_building) {
  constexpr size_t kCapacity = BLCKSZ - kOverflowStart;
  const uint64 digest =
      hash_bytes_extended(reinterpret_cast<const unsigned char*>(graph.data()), ged::count_of(graph), 0);
  OverflowLink link{digest, 0, InvalidBlockNumber};
  while (!graph.empty()) {
    const std::string_view piece = graph.substr(graph.size() - std::min(graph.size(), kCapacity));
    graph.remove_suffix(piece.size());
    const Buffer buffer = lock_free_page(index, is_building);
    const BlockNumber block = BufferGetBlockNumber(buffer);
    PageChange change(index, is_building);
    Page page = change.edit(buffer);
    change.reassign(page, block, kOverflow);
    *content_of<OverflowHeader>(page) = {{kOverflow, 0}, *row, static_cast<uint16>(piece.size()), 0, link};
    piece.copy(page + kOverflowStart, piece.size());
    header_of(page)->pd_lower = static_cast<LocationIndex>(kOverflowStart + piece.size());
    change.commit();
    link = {digest, static_cast<uint32>(link.remaining + piece.size()), block};
  }
  return link;
}

bool try_placing(Page page, Slot slot, std::string_view payload) {
  const std::span<Slot> slots = slots_of(page);
  const auto number = static_cast<size_t>(std::ranges::find_if_not(slots, &Slot::is_used) - slots.begin());
  const size_t slot_count = std::max(slots.size(), number + 1);
  const size_t slots_end = kSlotsStart + slot_count * sizeof(Slot);
  PageHeader header = header_of(page);
  if (slots_end + payload.size() > header->pd_upper) return false;

  header->pd_lower = static_cast<LocationIndex>(slots_end);
  slot.offset = header->pd_upper = static_cast<LocationIndex>(header->pd_upper - payload.size());
  slot.length = static_cast<uint16>(payload.size());
  payload.copy(page + slot.offset, payload.size());
  content_of<DataHeader>(page)->slots = static_cast<uint16>(slot_count);
  slots_of(page)[number] = slot;
  return true;
}

void place(Relation index, PageUse use, const Slot& slot, std::string_view payload, bool is_building) {
  BlockNumber block = last_block_for(index, use);
  for (bool placed = false; !placed;) {
    CHECK_FOR_INTERRUPTS();
    if (block == 0) block = is_building ? InvalidBlockNumber : find_in_map(index, use);
    const bool is_fresh = block == InvalidBlockNumber;
    const Buffer buffer =
        is_fresh ? lock_free_page(index, is_building) : lock_page(index, block, BUFFER_LOCK_EXCLUSIVE);
    block = BufferGetBlockNumber(buffer);
    if (is_fresh || use_of(BufferGetPage(buffer)) == use) {
      PageChange change(index, is_building);
      Page page = change.edit(buffer);
      if (is_fresh) change.reassign(page, block, use);
      placed = try_placing(page, slot, payload);
      if (!placed) change.set_map_entry(block, use | kFullFlag);
      change.commit();
    } else {
      UnlockReleaseBuffer(buffer);
    }
    if (!placed) block = 0;
  }
  last_block_for(index, use) = block;
}

}  // namespace

void add_row(Relation index, std::optional<Datum> graph, ItemPointer row, bool is_building) {
  Slot slot{};
  slot.row = *row;
  if (!graph) return place(index, kNulls, slot, {}, is_building);

  const std::string_view bytes = bytes_of(*graph);
  const PageUse use = guarded([&] {
    ged::Graph decoded;
    ged::decode(bytes, decoded);
    slot.signature = ged::Signature::of(decoded);
    slot.sketch = ged::Sketch::of(decoded);
    return use_for_size(decoded.node_count() + decoded.edge_count());
  });
  if (bytes.size() <= kMostInlineBytes) return place(index, use, slot, bytes, is_building);

  check_metapage(index);
  const OverflowLink link = write_overflow(index, bytes, row, is_building);
  slot.overflows = 1;
  place(index, use, slot, {reinterpret_cast<const char*>(&link), sizeof link}, is_building);
}

bool insert_row(Relation index, Datum* values, bool* is_null, ItemPointer row, Relation /*heap*/,
                IndexUniqueCheck /*unique*/, bool /*is_unchanged*/, IndexInfo* /*info*/) {
  MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "ged insert", ALLOCSET_DEFAULT_SIZES);
  MemoryContext outer = MemoryContextSwitchTo(scratch);
  add_row(index, *is_null ? std::nullopt : std::optional(*values), row, false);
  MemoryContextSwitchTo(outer);
  MemoryContextDelete(scratch);
  return false;
}

}  // namespace pg_ged
