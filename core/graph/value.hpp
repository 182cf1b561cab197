#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ged {

inline constexpr size_t kMostValueBytes = 65536;

// An array, an object, or an integer of over 64 bits, as JSON in one spelling. Only costs look into it, for a
// vector.
struct JsonText {
  std::string text;
  auto operator<=>(const JsonText&) const = default;  // NOLINT(modernize-use-nullptr): it means the implied "!= 0"
};

// A node's name, or what an attribute holds. In a graph, a whole number that fits is always the int64_t.
using Value = std::variant<int64_t, double, bool, std::string, JsonText>;
using Attributes = std::map<std::string, Value, std::less<>>;

// 1.0 is 1, and what JSON cannot hold is the text NaN, Infinity or -Infinity.
Value number_value(double number);
// Nothing unless the whole text is a decimal number.
std::optional<Value> parse_number(std::string_view text);

// Text as it is, and any other value as JSON.
std::string text_of(const Value& value);
// 0 for a number or a boolean.
int64_t text_size_of(const Value& value);
// With `ascii_only`, other characters are written as escapes.
std::string json_of(const Value& value, bool ascii_only = false);

// The stored form; docs/formats.md describes it. Equal values have equal bytes.
void put_value(std::string& out, const Value& value);
std::string_view take_value(std::string_view& in);
Value value_in(std::string_view stored);
std::optional<double> number_in(std::string_view stored);
// If the value is an array of numbers, appends them and returns how many there are. Otherwise 0.
uint32_t append_vector_in(std::string_view stored, std::vector<double>& components);

}  // namespace ged
