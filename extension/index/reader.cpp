#include "extension/index/reader.hpp"

namespace pg_ged {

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
