#include "protocol/chunk.hpp"

#include <cstdint>
#include <cstring>

#include "core/error.hpp"

namespace ged::job {
namespace {

constexpr uint32_t kNullField = UINT32_MAX;

}  // namespace

void refuse_chunk() { throw Error(ErrorKind::corrupted, "the job's frozen rows are damaged"); }

void append_field(std::string& chunk, Field field) {
  const uint32_t length = field ? static_cast<uint32_t>(field->size()) : kNullField;
  chunk.append(reinterpret_cast<const char*>(&length), sizeof length);
  if (field) chunk += *field;
}

std::string reference_to(uint32_t row) {
  return std::string(1, 0).append(reinterpret_cast<char*>(&row), sizeof row);
}

std::optional<uint32_t> referenced_row(std::string_view field) {
  uint32_t row = 0;
  if (field.size() != 1 + sizeof row || field[0] != 0) return std::nullopt;
  std::memcpy(&row, &field[1], sizeof row);
  return row;
}

std::vector<NumberedPair> read_pairs(std::string_view chunk) {
  if (chunk.empty() || chunk.size() % sizeof(NumberedPair) != 0) refuse_chunk();
  std::vector<NumberedPair> pairs(chunk.size() / sizeof(NumberedPair));
  std::memcpy(pairs.data(), chunk.data(), chunk.size());
  return pairs;
}

Chunk::Chunk(std::string_view bytes, int columns) : bytes_(bytes.begin(), bytes.end()), columns_(columns) {
  for (std::string_view rest(bytes_.data(), bytes_.size()); !rest.empty();) {
    uint32_t length = 0;
    if (rest.size() < sizeof length) refuse_chunk();
    std::memcpy(&length, rest.data(), sizeof length);
    rest.remove_prefix(sizeof length);
    if (length == kNullField) {
      fields_.emplace_back();
      continue;
    }
    if (rest.size() < length) refuse_chunk();
    fields_.emplace_back(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  if (fields_.size() % columns != 0) refuse_chunk();
}

double Chunk::number_at(int row, int column) const {
  const Field& field = at(row, column);
  double number = 0;
  if (!field || field->size() != sizeof number) refuse_chunk();
  std::memcpy(&number, field->data(), sizeof number);
  return number;
}

}  // namespace ged::job
