#pragma once

#include "extension/server/headers.hpp"

// The server's lists of pointers. All is on the server side.
namespace pg_ged {

template <class... Items>
List* list_of(Items*... items) {
  List* list = NIL;
  ((list = lappend(list, items)), ...);
  return list;
}

// For a range-based for, which must not change the list.
template <class Item>
auto items_of(const List* list) {
  struct Position {
    const ListCell* cell;
    Item* operator*() const { return static_cast<Item*>(lfirst(cell)); }
    void operator++() { ++cell; }
    bool operator==(const Position&) const = default;
  };
  struct Items {
    Position first, last;
    Position begin() const { return first; }
    Position end() const { return last; }
  };
  return Items{{list_head(list)}, {list_head(list) + list_length(list)}};
}

// Every node starts with its tag.
template <class Kind = Node>
Kind* as(void* node) {
  return static_cast<Kind*>(node);
}

}  // namespace pg_ged
