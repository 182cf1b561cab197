#pragma once

#include "extension/server/headers.hpp"

namespace pg_ged {

// What we keep about the plan nodes of running executors, which have no field for it. Server side.
template <class Note>
class NodeNotes {
 public:
  // The note lasts as long as the current memory context, which must be the executor's.
  static void add(const Note& note) {
    auto* entry = static_cast<Entry*>(palloc(sizeof(Entry)));
    *entry = {note, newest, {forget, entry, nullptr}};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &entry->callback);
    newest = entry;
  }

  template <class Matches>
  static const Note* find(Matches matches) {
    for (const Entry* entry = newest; entry != nullptr; entry = entry->older) {
      if (matches(entry->note)) return &entry->note;
    }
    return nullptr;
  }

 private:
  struct Entry {
    Note note;
    Entry* older;
    MemoryContextCallback callback;
  };

  static void forget(void* ended) {
    Entry** link = &newest;
    while (*link != ended) link = &(*link)->older;
    *link = (*link)->older;
  }

  static inline Entry* newest = nullptr;
};

}  // namespace pg_ged
