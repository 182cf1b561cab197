#include "core/formats/sdf.hpp"

#include <array>
#include <set>
#include <utility>

#include "core/formats/lines.hpp"
#include "core/formats/name_column.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

constexpr int kMolHeaderLines = 3;

bool ends_record(std::string_view line) { return trimmed(line).starts_with("$$$$"); }
bool ends_molblock(std::string_view line) { return line.starts_with("M  END"); }

// Old writers leave the version out, so the counts line is known by its numbers.
bool is_counts_line(std::string_view line) {
  std::string_view numbers = trimmed(line);
  if (numbers.ends_with("V2000") || numbers.ends_with("V3000")) numbers.remove_suffix(5);
  const auto is_digit = [&](size_t column) { return line[column] >= '0' && line[column] <= '9'; };
  return line.size() >= 6 && is_digit(2) && is_digit(5) &&
         numbers.find_first_not_of("0123456789 ") == std::string::npos;
}

struct MolblockParts {
  std::string_view name;
  std::string_view table;  // from the counts line to M  END
  std::string_view after;
};

// The header's lines may be blank, so editors and SQL literals lose some and add others.
// The parts are therefore found from the counts line, not by counting from the top.
MolblockParts split_molblock(std::string_view text) {
  MolblockParts parts;
  std::array<std::string_view, kMolHeaderLines> header;
  std::string_view name;
  const char* counts = nullptr;
  bool has_version = false;
  Lines lines(text);
  while (lines.next() && !ends_molblock(lines.line())) {
    std::string_view& oldest = header[lines.number() % kMolHeaderLines];
    if (!trimmed(oldest).empty()) name = trimmed(oldest);
    oldest = lines.line();
    // A name or a date can look like counts without a version, and so does every bond.
    const bool is_sure = lines.line().find('V') != std::string::npos;
    const bool is_early = lines.number() <= kMolHeaderLines;
    if ((is_sure || (counts == nullptr && !is_early)) && is_counts_line(lines.line())) {
      if (std::exchange(has_version, is_sure)) {
        throw Error(ErrorKind::bad_text, R"(a second molblock starts before "M  END")");
      }
      counts = lines.line().data();
      parts.name = name;
    }
  }
  if (counts == nullptr) {
    throw Error(ErrorKind::bad_text, "molblock has no counts line",
                "After three lines of header comes a line of fixed columns that ends with V2000 or V3000.");
  }
  if (!ends_molblock(lines.line()))
    throw Error(ErrorKind::bad_text, R"(molblock is cut short: it has no "M  END")");
  parts.table = {counts, lines.rest().data()};
  parts.after = lines.rest();
  return parts;
}

// A data item starts with a line such as "> <name>", "> 25 <name> (id)" or "> DT12". A value can start with ">"
// too, as in ">10000 <b>nM</b>".
std::optional<std::string_view> data_item_name(const Lines& lines, bool follows_blank_line) {
  const std::string_view line = trimmed(lines.line());
  if (!line.starts_with('>')) return std::nullopt;
  const size_t open = line.find('<');
  const size_t close = line.rfind('>');
  const bool is_bracketed = open < close && line.find("</") == std::string::npos;
  const std::string_view name = is_bracketed ? line.substr(open + 1, close - open - 1) : trimmed(line.substr(1));
  if (follows_blank_line) {
    return is_bracketed || name.find_first_of("0123456789.=+-") != 0 ? std::optional(name) : std::nullopt;
  }
  // Some writers leave out the blank line that ends a value. Then a value follows the name at once.
  Lines ahead = lines;
  const bool has_value = ahead.next() && !trimmed(ahead.line()).empty();
  const bool is_plain = is_bracketed && line.find_first_not_of("> \t") == open;
  const bool is_numbered = is_bracketed && is_space(line[1]) && (line.ends_with('>') || line.ends_with(')'));
  return has_value && (is_plain || is_numbered) ? std::optional(name) : std::nullopt;
}

void read_data_items(std::string_view text, Record& record) {
  std::string* value = nullptr;
  bool follows_blank_line = true;
  for (Lines lines(text); lines.next();) {
    const std::string_view line = trimmed(lines.line());
    if (ends_molblock(line))
      throw Error(ErrorKind::bad_text, R"(record has two molblocks: a "$$$$" line is missing)");
    if (const auto name = data_item_name(lines, follows_blank_line)) {
      value = &record.properties[std::string(*name)];
      check_property_count(record.properties.size());
    } else if (value != nullptr && !line.empty()) {
      value->append(value->empty() ? "" : "\n").append(line);
    }
    follows_blank_line = line.empty();
  }
}

// The same for all conformers of a structure.
uint64_t structure_digest(std::string_view table) {
  uint64_t digest = 0;
  while (!table.empty()) {
    const std::string_view word = take_word(table);
    if (word.find('.') == std::string_view::npos) digest = mix(digest + hash_text(word));
  }
  return digest;
}

template <class Take>
void for_each_record_text(std::string_view text, Take take) {
  std::string_view rest = text;
  int64_t start_line = 1;
  const auto take_unless_blank = [&](std::string_view record) {
    if (!trimmed(record).empty()) take(record, start_line);
  };
  for (Lines lines(text); lines.next();) {
    if (!ends_record(lines.line())) continue;
    take_unless_blank({rest.data(), lines.line().data()});
    rest = lines.rest();
    start_line = lines.number() + 1;
  }
  take_unless_blank(rest);
}

// A damaged record is still known by the name that it should start with.
std::string_view first_line_of(std::string_view record) {
  Lines top(record);
  return top.next() ? trimmed(top.line()) : "";
}

// Those that several structures have, such as "Untitled Document" or the name of a library.
std::set<std::string_view> shared_titles(std::string_view text) {
  std::map<std::string_view, uint64_t> first_structures;
  std::set<std::string_view> shared;
  for_each_record_text(text, [&](std::string_view record, int64_t /*line*/) {
    try {
      check_record_size(record, "record");
      const MolblockParts parts = split_molblock(record);
      if (parts.name.empty() || shared.contains(parts.name)) return;
      const uint64_t digest = structure_digest(parts.table);
      if (first_structures.try_emplace(parts.name, digest).first->second != digest) shared.insert(parts.name);
    } catch (const Error&) {
      return;
    }
  });
  return shared;
}

// For a record whose title is blank or shared. Returns a remark on the choice.
std::string name_after_data_item(Record& record) {
  const std::string title = std::exchange(record.name, "");
  std::vector<std::string> titles;
  for (const auto& [item, value] : record.properties) {
    if (!value.empty() && value != title) titles.push_back(item);
  }
  if (!title.empty())
    record.properties.try_emplace(record.properties.contains("title") ? "molblock title" : "title", title);
  const std::string records =
      title.empty() ? "records without a title" : "records that share a title, such as " + quote(title) + ",";
  const NameColumns found = find_name_columns(titles);
  if (found.best.empty()) return title.empty() ? "" : records + " are left unnamed";
  const std::string items = quoted_titles(titles, found.best);
  if (!found.is_certain) return records + " are left unnamed; their names may be in the data item " + items;
  record.name = record.properties[titles[found.best.front()]];
  return records + " are named after the data item " + items;
}

}  // namespace

std::string for_each_sdf_record(std::string_view text, const TakeRecord& take) {
  const std::set<std::string_view> shared = shared_titles(text);
  std::string remark;
  bool has_named = false;
  for_each_record_text(text, [&](std::string_view record_text, int64_t line) {
    emit_record(line, take, [&](Record& record) {
      check_record_size(record_text, "record");
      record.name = first_line_of(record_text);
      const MolblockParts parts = split_molblock(record_text);
      record.name = parts.name;
      record.structure = {record_text.data(), parts.after.data()};
      read_data_items(parts.after, record);
      const std::string choice =
          parts.name.empty() || shared.contains(parts.name) ? name_after_data_item(record) : "";
      if (choice.empty() || has_named) return;
      has_named = !record.name.empty();
      if (remark.empty() || has_named) remark = choice;
    });
  });
  return remark;
}

std::string tidy_molblock(std::string_view text) {
  check_record_size(text, "molblock");
  const MolblockParts parts = split_molblock(text);
  for (Lines lines(parts.after); lines.next();) {
    if (!ends_molblock(lines.line())) continue;
    throw Error(ErrorKind::bad_text, "the text has more than one molblock",
                "Use graphs_from_sdf for a whole file.");
  }
  std::string tidy(kMolHeaderLines, '\n');
  bool is_free_text = false;
  for (Lines lines(parts.table); lines.next();) {
    // V2000 has fixed columns; V3000 has none, but its continuation mark must end the line.
    const std::string_view line = lines.line().starts_with("M  V30") ? trimmed(lines.line()) : lines.line();
    if (is_free_text || !trimmed(line).empty()) tidy.append(line).append("\n");
    is_free_text = !is_free_text && (line.starts_with("A  ") || line.starts_with("G  "));
  }
  return tidy;
}

}  // namespace ged
