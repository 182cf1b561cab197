#include "extension/index/access_method.hpp"
#include "extension/index/pages.hpp"

// VACUUM waits for no scan. It removes only rows that no snapshot sees, and whatever takes their slot,
// page or row number was inserted after every running scan's snapshot was taken.
namespace pg_ged {
namespace {

struct Vacuum {
  Relation index;
  IndexBulkDeleteResult* stats;
  IndexBulkDeleteCallback is_dead;
  void* state;
};

// Slots keep their numbers, which scans remember; only the payloads move.
void compact(Page page, const std::array<bool, kMostSlots>& keep, size_t slot_count) {
  PGAlignedBlock before;
  std::copy_n(page, BLCKSZ, before.data);
  content_of<DataHeader>(page)->slots = static_cast<uint16>(slot_count);
  PageHeader header = header_of(page);
  header->pd_lower = static_cast<LocationIndex>(kSlotsStart + slot_count * sizeof(Slot));
  header->pd_upper = BLCKSZ;
  for (size_t i = 0; i < slot_count; ++i) {
    Slot& slot = slots_of(page)[i];
    if (keep[i]) {
      header->pd_upper -= slot.length;
      std::copy_n(before.data + slot.offset, slot.length, page + header->pd_upper);
      slot.offset = header->pd_upper;
    } else {
      slot = {};
    }
  }
}

// Releases the buffer. Returns whether the page is now free.
bool vacuum_page(const Vacuum& vacuum, Buffer buffer) {
  Page page = BufferGetPage(buffer);
  const PageUse use = use_of(page);
  std::array<bool, kMostSlots> keep{};
  size_t slots_needed = 0;
  bool has_dead = use == kOverflow && vacuum.is_dead(&content_of<OverflowHeader>(page)->row, vacuum.state);
  for (size_t i = 0; Slot & slot : slots_of(page)) {
    const bool is_dead = slot.is_used() && vacuum.is_dead(&slot.row, vacuum.state);
    keep[i] = slot.is_used() && !is_dead;
    has_dead |= is_dead;
    vacuum.stats->tuples_removed += static_cast<int>(is_dead);
    vacuum.stats->num_index_tuples += static_cast<int>(keep[i]);
    if (keep[i++]) slots_needed = i;
  }
  if (!has_dead) {
    UnlockReleaseBuffer(buffer);
    return use == kFree;
  }

  PageChange change(vacuum.index, false);
  page = change.edit(buffer);
  if (slots_needed == 0) {
    change.reassign(page, BufferGetBlockNumber(buffer), kFree);
    ++vacuum.stats->pages_newly_deleted;
  } else {
    compact(page, keep, slots_needed);
    change.set_map_entry(BufferGetBlockNumber(buffer), use);
  }
  change.commit();
  return slots_needed == 0;
}

}  // namespace

// Pages added after the size is read hold only rows that were inserted after the dead ones were listed.
IndexBulkDeleteResult* delete_dead_rows(IndexVacuumInfo* info, IndexBulkDeleteResult* stats,
                                        IndexBulkDeleteCallback is_dead, void* state) {
  check_metapage(info->index);
  if (stats == nullptr) stats = static_cast<IndexBulkDeleteResult*>(palloc0(sizeof(IndexBulkDeleteResult)));
  stats->num_pages = RelationGetNumberOfBlocks(info->index);
  stats->num_index_tuples = 0;
  stats->pages_free = 0;
  if (info->report_progress) pgstat_progress_update_param(PROGRESS_SCAN_BLOCKS_TOTAL, stats->num_pages);
  const Vacuum vacuum{info->index, stats, is_dead, state};
  for (BlockNumber block = 0; block < stats->num_pages; ++block) {
    pause_vacuum();
    if (info->report_progress) pgstat_progress_update_param(PROGRESS_SCAN_BLOCKS_DONE, block);
    if (holds_data(block) &&
        vacuum_page(vacuum, lock_page(info->index, block, BUFFER_LOCK_EXCLUSIVE, info->strategy))) {
      ++stats->pages_free;
    }
  }
  stats->pages_deleted = stats->pages_free;
  return stats;
}

// Free pages are in the map already. With nothing to delete, one pass still counts the rows for the planner.
IndexBulkDeleteResult* finish_vacuum(IndexVacuumInfo* info, IndexBulkDeleteResult* stats) {
  if (stats != nullptr || info->analyze_only) return stats;
  return delete_dead_rows(
      info, nullptr, [](ItemPointer /*row*/, void* /*state*/) { return false; }, nullptr);
}

}  // namespace pg_ged
