#include "extension/jobs/id_index.hpp"

#include <bit>

#include "core/prefetch.hpp"
#include "core/random.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {

void IdIndex::start(Form_pg_attribute column) {
  type_ = column->atttypid;
  collation_ = column->attcollation;
  length_ = column->attlen;
  is_by_value_ = column->attbyval;
  memory_ = CurrentMemoryContext;
}

void IdIndex::add(Datum id, bool is_null) {
  MemoryContext outer = MemoryContextSwitchTo(memory_);
  if (!is_null)
    id = length_ == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(id)) : datumCopy(id, is_by_value_, length_);
  MemoryContextSwitchTo(outer);
  guarded([&] { ids_.push_back({id, is_null}); });
}

void IdIndex::finish() {
  guarded([&] { slots_.resize(std::bit_ceil(2 * ids_.size() + 1)); });
  Finder finder(*this, type_);
  hash_function_ = finder.hash_.fn_oid;
  MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "pg_ged id", ALLOCSET_DEFAULT_SIZES);
  MemoryContext outer = MemoryContextSwitchTo(scratch);
  for (uint32_t row = 0; row < ids_.size(); ++row, MemoryContextReset(scratch)) {
    CHECK_FOR_INTERRUPTS();
    if (ids_[row].isnull) continue;
    const Finder::Lookup lookup = finder.start(ids_[row].value);
    Slot& slot = slots_[finder.slot_of(lookup)];
    if (slot.row != kEmpty) {
      ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
              errmsg("more than one graph has the id %s", finder.text_of(lookup.id)),
              errhint("When pairs are given by id, the ids of the graphs must be unique."));
    }
    slot = {lookup.id, lookup.hash, row};
  }
  MemoryContextSwitchTo(outer);
  MemoryContextDelete(scratch);
  ids_ = std::vector<NullableDatum>();
}

size_t IdIndex::first_slot(uint32_t hash) const { return ged::mix(hash) & (slots_.size() - 1); }

// The operators of a hash family hash equal values alike, whatever their types. One that casts the ids first,
// as from citext to text, is of another family.
IdIndex::Finder::Finder(const IdIndex& index, Oid type) : index_(index), type_(type) {
  const Oid equality = compatible_oper_opid(lappend(NIL, makeString(pstrdup("="))), type, index.type_, true);
  RegProcedure hash = InvalidOid;
  RegProcedure other_hash = InvalidOid;
  if (equality == InvalidOid || !op_hashjoinable(equality, type) ||
      !get_op_hash_functions(equality, &hash, &other_hash) ||
      (index.hash_function_ != InvalidOid && other_hash != index.hash_function_)) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("ids of type %s cannot be looked up among ids of type %s", format_type_be(type),
                   format_type_be(index.type_)),
            errhint("Cast the ids of the graphs and of the pairs to one type, such as bigint or text."));
  }
  fmgr_info(hash, &hash_);
  fmgr_info(get_opcode(equality), &equal_);
}

IdIndex::Finder::Lookup IdIndex::Finder::start(Datum id) {
  const uint32_t hash = DatumGetUInt32(FunctionCall1Coll(&hash_, index_.collation_, id));
  ged::prefetch(&index_.slots_[index_.first_slot(hash)]);
  return {id, hash};
}

size_t IdIndex::Finder::slot_of(Lookup lookup) {
  for (size_t at = index_.first_slot(lookup.hash);; at = (at + 1) & (index_.slots_.size() - 1)) {
    const Slot& slot = index_.slots_[at];
    if (slot.row == kEmpty) return at;
    if (slot.hash == lookup.hash && DatumGetBool(FunctionCall2Coll(&equal_, index_.collation_, lookup.id, slot.id)))
      return at;
  }
}

const char* IdIndex::Finder::text_of(Datum id) const {
  constexpr int kMostBytes = 100;
  Oid output = InvalidOid;
  bool is_varlena = false;
  getTypeOutputInfo(type_, &output, &is_varlena);
  const char* text = OidOutputFunctionCall(output, id);
  return psprintf("\"%.*s\"", pg_mbcliplen(text, static_cast<int>(strlen(text)), kMostBytes), text);
}

uint32_t IdIndex::Finder::row_of(Lookup lookup) {
  const uint32_t row = index_.slots_[slot_of(lookup)].row;
  if (row == kEmpty) {
    ereport(ERROR, errcode(ERRCODE_FOREIGN_KEY_VIOLATION),
            errmsg("a pair has the id %s, which is not among the graphs", text_of(lookup.id)));
  }
  return row;
}

}  // namespace pg_ged
