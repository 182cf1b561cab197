#include "core/formats/smi_fields.hpp"

#include "core/formats/lines.hpp"
#include "core/formats/record.hpp"
#include "core/interrupt.hpp"

namespace ged {

std::string unquoted(std::string_view field) {
  if (field.size() < 2 || field.front() != '"' || field.back() != '"') return std::string(field);
  std::string text;
  for (size_t i = 1; i + 1 < field.size(); i += field.substr(i, 2) == "\"\"" ? 2 : 1) text += field[i];
  return std::string(trimmed(text));
}

std::string_view take_field(std::string_view& rest) {
  poll();
  const std::string_view whole = rest = trimmed(rest);
  const std::string_view word = take_word(rest);
  size_t close = std::string::npos;
  if (word.starts_with('"')) {
    close = whole.find('"', 1);
    while (close != std::string::npos && whole.substr(close, 2) == "\"\"") close = whole.find('"', close + 2);
  } else if (rest.starts_with('|') && !rest.starts_with("| ")) {
    close = whole.find('|', whole.size() - rest.size() + 1);
  }
  if (close == std::string::npos) return word;
  rest = trimmed(whole.substr(close + 1));
  return whole.substr(0, close + 1);
}

bool has_tabs(std::string_view line) {
  return trimmed(line).find('\t') != std::string::npos || line.starts_with('\t');
}

Fields split_at_tabs(std::string_view line) {
  Fields fields;
  for (size_t start = 0, tab = 0; tab != std::string::npos; start = tab + 1) {
    tab = line.find('\t', start);
    fields.push_back(trimmed(line.substr(start, tab - start)));
    check_property_count(fields.size());
  }
  return fields;
}

void drop_empty_end(Fields& fields) {
  while (!fields.empty() && (fields.back().empty() || fields.back() == "\"\"")) fields.pop_back();
}

Fields split_fields(std::string_view line) {
  Fields fields;
  if (has_tabs(line)) {
    fields = split_at_tabs(line);
    drop_empty_end(fields);
    return fields;
  }
  for (line = trimmed(line); !line.empty(); check_property_count(fields.size())) fields.push_back(take_field(line));
  return fields;
}

}  // namespace ged
