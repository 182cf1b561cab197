#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A job's frozen input is a sequence of chunks of rows. Jobs store them, so docs/formats.md describes the layout.
namespace ged::job {

inline constexpr int kJobFormatVersion = 1;

// A job that has one query calls it `left`.
enum class Input { left, right, model };

// A chunk ends with the row that reaches either limit.
inline constexpr int kMostChunkRows = 1024;
inline constexpr size_t kChunkBytes = size_t{256} << 10;

using Field = std::optional<std::string_view>;

void append_field(std::string& chunk, Field field);

class Chunk {
 public:
  Chunk(std::string_view bytes, int columns);
  // The fields point into the bytes, which a move leaves in place.
  Chunk(Chunk&&) = default;
  Chunk& operator=(Chunk&&) = default;

  int row_count() const { return static_cast<int>(fields_.size()) / columns_; }
  size_t byte_count() const { return bytes_.size(); }
  const Field& at(int row, int column) const { return fields_[static_cast<size_t>(row) * columns_ + column]; }
  double number_at(int row, int column) const;

 private:
  std::vector<char> bytes_;
  std::vector<Field> fields_;
  int columns_;
};

}  // namespace ged::job
