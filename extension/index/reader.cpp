#include "extension/index/reader.hpp"

namespace pg_ged {

Buffer IndexReader::pin(PageRef& ref) {
  if (ref.recent_buffer != InvalidBuffer && pin_recent_buffer(index_, ref.block, ref.recent_buffer))
    return ref.recent_buffer;
  const Buffer buffer = ReadBuffer(index_, ref.block);
  ref.recent_buffer = BufferIsLocal(buffer) ? InvalidBuffer : buffer;
  return buffer;
}

// Prefetching reads nothing, so it needs neither a pin nor a lock.
void IndexReader::prefetch(PageRef& ref) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kUsualSlotBytes = BLCKSZ / 2 + 256;
  call_server([&] { ReleaseBuffer(pin(ref)); });
  if (ref.recent_buffer == InvalidBuffer) return;
  for (size_t at = 0; at < kUsualSlotBytes; at += kCacheLine)
    __builtin_prefetch(BufferGetPage(ref.recent_buffer) + at);
}

void IndexReader::prefetch(const PageRef& ref, std::span<const uint16_t> slots) {
  if (ref.recent_buffer == InvalidBuffer) return;
  const char* page = BufferGetPage(ref.recent_buffer);
  __builtin_prefetch(GetBufferDescriptor(ref.recent_buffer - 1));
  __builtin_prefetch(page + kContentStart);
  for (const size_t slot : slots)
    __builtin_prefetch(page + kSlotsStart + slot * sizeof(Slot) + offsetof(Slot, offset));
}

std::optional<std::string_view> IndexReader::read_overflow(const Entry& entry) {
  OverflowLink link{};
  entry.payload.copy(reinterpret_cast<char*>(&link), sizeof link);
  oversized_.clear();
  oversized_.reserve(link.remaining);
  while (link.remaining > 0) {
    const bool is_intact = call_server([&] {
      CHECK_FOR_INTERRUPTS();
      const Buffer buffer = lock_page(index_, link.block, BUFFER_LOCK_SHARE);
      Page page = BufferGetPage(buffer);
      const OverflowHeader header = *content_of<OverflowHeader>(page);
      const bool is_expected = header.data.use == kOverflow && header.next.digest == link.digest &&
                               header.next.remaining + header.length == link.remaining;
      if (is_expected) {
        if (header.length == 0 || header.length > BLCKSZ - kOverflowStart) report_damage(link.block);
        oversized_.append(page + kOverflowStart, header.length);  // within the reserve, so it cannot throw
        link = header.next;
      }
      UnlockReleaseBuffer(buffer);
      return is_expected;
    });
    if (!is_intact) return std::nullopt;
  }
  return oversized_;
}

void IndexReader::report_damage(BlockNumber block) const {
  ereport(ERROR, errcode(ERRCODE_INDEX_CORRUPTED),
          errmsg("index \"%s\" has a damaged entry in block %u", RelationGetRelationName(index_), block),
          errhint("REINDEX it."));
  pg_unreachable();
}

}  // namespace pg_ged
