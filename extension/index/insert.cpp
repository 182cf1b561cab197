#include "core/graph/codec.hpp"
#include "extension/index/access_method.hpp"
#include "extension/index/pages.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// Each class leaves half a page empty on average, so it is divided only when it has filled so many.
constexpr int kPagesBeforeDividing = 4;

// What this backend has learned of an index. It is only a hint.
struct InsertCache {
  bool has_subclasses;
  std::array<BlockNumber, kPageUses> last_block;  // where there was room; 0 if nowhere
  std::array<uint8, kPageUses> full_pages;        // up to kPagesBeforeDividing
};

// The server may drop the cache whenever a lock is taken, so the reference is not kept.
InsertCache& cache_of(Relation index) {
  if (index->rd_amcache == nullptr) {
    const uint32 version = check_metapage(index);
    index->rd_amcache = MemoryContextAllocZero(index->rd_indexcxt, sizeof(InsertCache));
    static_cast<InsertCache*>(index->rd_amcache)->has_subclasses = version > 1;
  }
  return *static_cast<InsertCache*>(index->rd_amcache);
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

// In the widest class that has room or may still grow. InvalidBlockNumber calls for a new page.
PageRef choose_page(Relation index, const NestedClasses& classes, bool is_building) {
  for (int level = 0;; ++level) {
    const PageUse use = classes.uses[level];
    if (const BlockNumber known = cache_of(index).last_block[use]; known != 0) return {known, use};
    const bool is_narrowest = level + 1 == classes.count || !cache_of(index).has_subclasses;
    const auto may_grow = [&] { return is_narrowest || cache_of(index).full_pages[use] < kPagesBeforeDividing; };
    if (!is_building && may_grow()) {
      const MapSearch found = find_in_map(index, use);
      if (found.with_room != InvalidBlockNumber) return {found.with_room, use};
      cache_of(index).full_pages[use] = static_cast<uint8>(std::min(found.full_pages, kPagesBeforeDividing));
    }
    if (may_grow()) return {InvalidBlockNumber, use};
  }
}

void place(Relation index, const NestedClasses& classes, const Slot& slot, std::string_view payload,
           bool is_building) {
  for (bool placed = false; !placed;) {
    CHECK_FOR_INTERRUPTS();
    const auto [chosen, use] = choose_page(index, classes, is_building);
    const bool is_fresh = chosen == InvalidBlockNumber;
    const Buffer buffer =
        is_fresh ? lock_free_page(index, is_building) : lock_page(index, chosen, BUFFER_LOCK_EXCLUSIVE);
    const BlockNumber block = BufferGetBlockNumber(buffer);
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
    InsertCache& cache = cache_of(index);
    cache.last_block[use] = placed ? block : 0;
    if (is_building && !placed && cache.full_pages[use] < kPagesBeforeDividing) ++cache.full_pages[use];
  }
}

}  // namespace

void add_row(Relation index, std::optional<Datum> graph, ItemPointer row, bool is_building) {
  Slot slot{};
  slot.row = *row;
  if (!graph) return place(index, {{kNulls}, 1}, slot, {}, is_building);

  const std::string_view bytes = bytes_of(*graph);
  const NestedClasses classes = guarded([&] {
    ged::Graph decoded;
    ged::decode(bytes, decoded);
    slot.signature = ged::Signature::of(decoded);
    slot.sketch = ged::Sketch::of(decoded);
    return classes_of(ged::Composition::of(decoded));
  });
  if (bytes.size() <= kMostInlineBytes) return place(index, classes, slot, bytes, is_building);

  check_metapage(index);
  const OverflowLink link = write_overflow(index, bytes, row, is_building);
  slot.overflows = 1;
  place(index, classes, slot, {reinterpret_cast<const char*>(&link), sizeof link}, is_building);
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
