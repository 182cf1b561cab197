#include "extension/index/reader.hpp"

namespace pg_ged {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kMemoryPage = 4096;
constexpr size_t kUsualSlotBytes = BLCKSZ / 2 + 256;
// Only a look-up tells the server that a buffer is in use, so one of so many visits makes one anyway.
constexpr unsigned kVisitsPerLookUp = 7;

// Where this session last saw each page. Pages share entries, and the server checks each before it is used.
std::array<Buffer, 1 << 16> recent_buffers{};
unsigned visits = 0;

}  // namespace

Buffer& IndexReader::recent_buffer_of(PageRef ref) const {
  return recent_buffers[(ref.block + RelationGetRelid(index_) * 40503U) % recent_buffers.size()];
}

// For prefetching only, which reads nothing and so needs neither a pin nor a lock.
const char* IndexReader::recent_page_of(PageRef ref) const {
  const Buffer buffer = recent_buffer_of(ref);
  if (buffer == InvalidBuffer) return nullptr;
  ged::prefetch(GetBufferDescriptor(buffer - 1));
  return BufferGetPage(buffer);
}

Buffer IndexReader::pin(PageRef ref) const {
  if (RelationUsesLocalBuffers(index_)) return ReadBuffer(index_, ref.block);
  Buffer& recent = recent_buffer_of(ref);
  if (recent != InvalidBuffer && ++visits % kVisitsPerLookUp != 0 && pin_recent_buffer(index_, ref.block, recent))
    return recent;
  if (const Buffer buffer = ReadBuffer(index_, ref.block); std::exchange(recent, buffer) != buffer)
    prefetch_slots(ref);
  return recent;
}

const Slot* IndexReader::recent_slots_of(PageRef ref) const {
  const char* page = recent_page_of(ref);
  return page == nullptr ? nullptr : reinterpret_cast<const Slot*>(page + kSlotsStart);
}

void IndexReader::prefetch_address(PageRef ref) const {
  const char* page = recent_page_of(ref);
  if (page == nullptr) return;
  for (const size_t at : {size_t{0}, kMemoryPage, size_t{BLCKSZ - 1}}) ged::prefetch(page + at);
}

void IndexReader::prefetch_slots(PageRef ref) const {
  const char* page = recent_page_of(ref);
  for (size_t at = 0; page != nullptr && at < kUsualSlotBytes; at += kCacheLine) ged::prefetch(page + at);
}

void IndexReader::prefetch_slots(PageRef ref, std::span<const uint16_t> slots) const {
  const char* page = recent_page_of(ref);
  if (page == nullptr) return;
  ged::prefetch(page + kContentStart);
  for (const size_t slot : slots) ged::prefetch(page + kSlotsStart + slot * sizeof(Slot) + offsetof(Slot, offset));
}

// The buffer may hold anything by now. Then the offsets are nonsense, and so is what is prefetched.
void IndexReader::prefetch_graphs(PageRef ref, std::span<const uint16_t> slots) const {
  const char* page = recent_page_of(ref);
  if (page == nullptr) return;
  for (const size_t slot : slots) {
    const volatile uint16& offset = reinterpret_cast<const Slot*>(page + kSlotsStart)[slot].offset;
    const char* graph = page + offset % (BLCKSZ - kCacheLine);
    ged::prefetch(graph);
    ged::prefetch(graph + kCacheLine);
  }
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
