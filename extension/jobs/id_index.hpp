#pragma once

#include "extension/server/headers.hpp"

namespace pg_ged {

// Finds the rows of a frozen query by id. Ids are equal when a join's `=` says so, whatever their text: 1.0
// is 1.00, and a bigint finds an integer. Its functions are on the server side, and its owner on the C++ side.
class IdIndex {
 public:
  void start(Form_pg_attribute column);
  // For each row in turn.
  void add(Datum id, bool is_null);

  // After the last row. Refuses ids that repeat.
  void finish();

  // Looks up values of one type. It has no destructor.
  class Finder {
   public:
    Finder(const IdIndex& index, Oid type);
    // A lookup has two steps, so that many can wait for memory at once.
    struct Lookup {
      Datum id;
      uint32_t hash;
    };
    Lookup start(Datum id);
    // The number of the row. Raises if there is none.
    uint32_t row_of(Lookup lookup);

   private:
    friend IdIndex;
    // The id's slot, or else the empty one where it belongs.
    size_t slot_of(Lookup lookup);
    const char* text_of(Datum id) const;

    const IdIndex& index_;
    Oid type_;
    FmgrInfo hash_{};
    FmgrInfo equal_{};
  };

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;
  struct Slot {
    Datum id = 0;
    uint32_t hash = 0;
    uint32_t row = kEmpty;
  };

  size_t first_slot(uint32_t hash) const;

  Oid type_ = InvalidOid;
  Oid collation_ = InvalidOid;
  RegProcedure hash_function_ = InvalidOid;  // of the slots
  int16 length_ = 0;
  bool is_by_value_ = false;
  MemoryContext memory_ = nullptr;
  std::vector<NullableDatum> ids_;  // until finish()
  std::vector<Slot> slots_;         // open addressing; at most half are used
};

}  // namespace pg_ged
