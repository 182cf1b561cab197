#include "core/formats/smi.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <vector>

#include "core/formats/lines.hpp"
#include "core/formats/name_column.hpp"
#include "core/formats/smi_fields.hpp"
#include "core/graph/graph.hpp"

namespace ged {
namespace {

constexpr size_t kMostTitleBytes = 1024;
constexpr std::string_view kNoColumn = "-";

std::string_view spanning(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}

bool mentions_smiles(const std::string& title) { return title.find("smiles") != std::string::npos; }

// The column that a number from 1 stands for, or kNone for a title.
int position_in(std::string_view column) {
  int number = 0;
  const bool is_number =
      std::from_chars(column.data(), column.data() + column.size(), number).ptr == column.data() + column.size();
  return is_number && number >= 1 && number <= static_cast<int>(kMostProperties) ? number - 1 : kNone;
}

// The titles in lower case, if the line is a header. A first molecule can have "smiles" in its name.
std::vector<std::string> header_titles(std::string_view line, std::string_view smiles_title) {
  std::vector<std::string> titles;
  for (const std::string_view field : split_fields(line)) titles.push_back(lower_case(unquoted(field)));
  if (!smiles_title.empty() && position_in(smiles_title) == kNone) return titles;
  const auto is_plain = [](const std::string& title) { return title == "smiles" || title == "smi"; };
  const size_t column = std::max(position_in(smiles_title), 0);
  const bool could_be_molecule =
      column < titles.size() && !mentions_smiles(titles[column]) &&
      titles[column].substr(0, titles[column].find_first_of("[ ")).find_first_of("adeghjkmqtuvwxyz_") ==
          std::string::npos;
  const bool is_header =
      std::ranges::any_of(titles, is_plain) || (!could_be_molecule && std::ranges::any_of(titles, mentions_smiles));
  return is_header ? titles : std::vector<std::string>();
}

// Which column holds what.
class SmiLayout {
 public:
  SmiLayout(std::string_view first_line, const SmiColumns& wanted) {
    // A line past the limits is no header, and is rejected as a record.
    try {
      check_record_size(first_line, "line");
      keys_ = header_titles(first_line, wanted.smiles);
    } catch (const Error&) {
      return;
    }
    if (wanted.name == kNoColumn) name_ = kNone;
    if (keys_.empty()) {
      lay_out_without_header(first_line, wanted);
      return;
    }
    header_ = first_line;
    titles_ = split_fields(first_line);
    smiles_ = wanted.smiles.empty() ? usual_smiles_column() : column_named(wanted.smiles, "smiles_column");
    if (name_ != kNone && !wanted.name.empty()) name_ = column_named(wanted.name, "name_column");
    if (wanted.name.empty()) choose_name_column();
    std::set<std::string> taken{"smiles"};
    for (int column = 0; column < count_of(keys_); ++column) {
      std::string& key = keys_[column];
      key = unquoted(titles_[column]);
      if (key.empty() || key.size() > kMostTitleBytes || !taken.insert(key).second) key = numbered_key(column);
    }
  }

  bool is_header(std::string_view line) const { return trimmed(line) == trimmed(header_); }
  const std::string& remark() const { return remark_; }

  void read(std::string_view line, Record& record) const {
    check_record_size(line, "line");
    if (keys_.empty() && smiles_ == 0 && !header_titles(line, "").empty()) {
      throw Error(ErrorKind::bad_text, "line looks like a header, but is not the first line");
    }
    const Fields fields = keys_.empty() ? split_without_header(line) : split_under_header(line);
    for (int column = 0; column < count_of(fields); ++column) {
      std::string value = unquoted(fields[column]);
      if (!value.empty() && (column == name_ || (column == spare_id_ && record.name.empty()))) record.name = value;
      if (value.empty() || (column == name_ && column != smiles_ && !is_name_property_)) continue;
      const bool is_titled = column < count_of(keys_);
      record.properties[column == smiles_ ? "smiles" : is_titled ? keys_[column] : numbered_key(column)] = value;
    }
    if (!keys_.empty() && fields.size() > keys_.size()) {
      refuse_width(fields.size());
    }
    if (!record.properties.contains("smiles")) throw Error(ErrorKind::bad_text, "line has no SMILES");
    record.structure = record.properties["smiles"];
  }

 private:
  static std::string numbered_key(int column) { return "column" + std::to_string(column + 1); }

  void lay_out_without_header(std::string_view first_line, const SmiColumns& wanted) {
    const Fields first = split_fields(first_line);
    if (std::ranges::count(first, "") == 0 && has_tabs(first_line)) full_width_ = first.size();
    if (!wanted.smiles.empty()) smiles_ = position_in(wanted.smiles);
    if (name_ == kNone) return;
    if (wanted.name.empty()) {
      if (smiles_ == 0) return;
      name_ = first.size() == 2 ? 0 : kNone;
      if (name_ == kNone)
        remark_ = "no column seems to hold names. Choose one by its number with name_column => '...'";
      return;
    }
    name_ = position_in(wanted.name);
    if (name_ == kNone)
      refuse_header("the file has no header, so no column " + quote(wanted.name), "smiles_column");
  }

  [[noreturn]] void refuse_width(size_t count) const {
    throw Error(ErrorKind::bad_text, "line has " + std::to_string(count) + " fields, but the header has " +
                                         std::to_string(keys_.size()));
  }

  // The SMILES ends at white space. The name, which may hold spaces, ends at a tab.
  Fields split_without_header(std::string_view line) const {
    if (smiles_ > 0 || name_ > 1) return split_fields(line);
    std::string_view rest = line;
    const std::string_view smiles = take_field(rest);
    // Two tabs may only line names up, unless the first line shows that a column lies between them.
    Fields fields = split_at_tabs(line);
    if (fields.size() != full_width_ || fields.front() != smiles) {
      fields = split_at_tabs(rest);
      fields.insert(fields.begin(), smiles);
    }
    drop_empty_end(fields);
    return fields;
  }

  Fields split_under_header(std::string_view line) const {
    return has_tabs(line) ? split_tabbed_row(line) : split_spaced_row(line);
  }

  // An empty field keeps its place, unless the header too has tabs that only line its titles up.
  Fields split_tabbed_row(std::string_view line) const {
    Fields fields = split_at_tabs(line);
    const size_t width = fields.size();
    const bool is_lined_up = std::count(titles_.begin() + 1, titles_.end(), "") > 0;
    drop_empty_end(fields);
    if (!is_lined_up || width == split_at_tabs(header_).size() || fields.size() == titles_.size()) return fields;
    std::erase(fields, "");
    if (count_of(fields) != count_of(titles_) - std::ranges::count(titles_, "")) refuse_width(width);
    Fields placed;
    auto next = fields.begin();
    for (const std::string_view title : titles_) placed.push_back(title.empty() ? "" : *next++);
    return placed;
  }

  Fields split_spaced_row(std::string_view line) const {
    Fields fields = split_fields(line);
    const int surplus = count_of(fields) - count_of(keys_);
    if (surplus > 0 && name_ != kNone) {
      // Words to spare are the name's.
      fields[name_] = spanning(fields[name_], fields[name_ + surplus]);
      fields.erase(fields.begin() + name_ + 1, fields.begin() + name_ + surplus + 1);
    }
    return surplus < 0 ? with_gaps(fields, line) : fields;
  }

  // Finds which fields a short row lacks: people leave a gap under the title, and RDKit writes two spaces.
  // Otherwise they are the last ones.
  Fields with_gaps(const Fields& fields, std::string_view line) const {
    Fields aligned;
    auto next = fields.begin();
    for (const std::string_view title : titles_) {
      const bool is_below = next != fields.end() && next->data() - line.data() == title.data() - header_.data();
      aligned.push_back(is_below ? *next++ : "");
    }
    const bool has_gap = trimmed(line).find("  ") != std::string::npos;
    if (has_gap && next == fields.end()) return aligned;
    Fields spaced;
    const char* start = trimmed(line).data();
    for (const std::string_view field : fields) {
      spaced.resize(spaced.size() + std::min<size_t>(field.data() - start, kMostProperties));
      spaced.push_back(field);
      if (spaced.size() > titles_.size()) return fields;
      start = field.data() + std::min<size_t>(field.size() + 1, line.data() + line.size() - field.data());
    }
    return spaced.size() == titles_.size() ? spaced : fields;
  }

  template <class Predicate>
  int first_column(Predicate holds) const {
    const auto found = std::ranges::find_if(keys_, holds);
    return found == keys_.end() ? kNone : static_cast<int>(found - keys_.begin());
  }

  int column_named(std::string_view title, const char* option) const {
    const std::string wanted = lower_case(title);
    const int column = first_column([&](const std::string& key) { return key == wanted; });
    if (column == kNone && position_in(title) != kNone && position_in(title) < count_of(keys_))
      return position_in(title);
    if (column == kNone)
      refuse_header("the header " + quote(trimmed(header_)) + " has no column " + quote(title), option);
    return column;
  }

  int usual_smiles_column() const {
    const int plain = first_column([](const std::string& key) { return key == "smiles" || key == "smi"; });
    if (plain != kNone) return plain;
    if (std::ranges::count_if(keys_, mentions_smiles) > 1) {
      refuse_header("the header has several SMILES columns", "smiles_column");
    }
    const int column = first_column(mentions_smiles);
    if (keys_[column].find_first_of(",;") != std::string::npos) {
      throw Error(ErrorKind::bad_text, "the header " + quote(trimmed(header_)) + " is that of a CSV file",
                  "Load it with pg_ged_load, or with COPY and try_graph.");
    }
    return column;
  }

  void choose_name_column() {
    std::vector<std::string> titles;
    for (const std::string_view title : titles_) titles.push_back(unquoted(title));
    titles[smiles_].clear();
    const NameColumns found = find_name_columns(titles);
    name_ = found.best.empty() ? kNone : found.best.front();
    spare_id_ = found.spare_id;
    if (titles.size() == 2 && name_ == kNone && !is_about_something_else(titles[1 - smiles_])) {
      // The only other column is probably a name, but may be a measurement, so it stays a property too.
      name_ = 1 - smiles_;
      is_name_property_ = true;
    } else if (name_ != kNone && !found.is_certain) {
      throw Error(ErrorKind::bad_text,
                  "the compounds' names may be in the column " + quoted_titles(titles, found.best),
                  "Choose with name_column => '...', or pass name_column => '-' for no names.");
    }
    if (name_ != kNone) {
      remark_ = "names are taken from the column " + quote(titles[name_]);
      if (spare_id_ != kNone) remark_ += ", or where that is empty, from " + quote(titles[spare_id_]);
    } else if (titles.size() > 1) {
      remark_ = "no column seems to hold names. Choose one with name_column => '...'";
    }
  }

  [[noreturn]] static void refuse_header(const std::string& cause, const std::string& option) {
    throw Error(ErrorKind::bad_text, cause,
                "Name a column of the first line, or give its number, with " + option + " => '...'.");
  }

  std::string_view header_;
  Fields titles_;
  size_t full_width_ = 0;          // without a header: the number of fields in the first line, if none is empty
  std::vector<std::string> keys_;  // of the properties, by column; empty without a header
  int smiles_ = 0;
  int name_ = 1;
  int spare_id_ = kNone;
  bool is_name_property_ = false;
  std::string remark_;
};

// Blank, a comment, or a spreadsheet's row of empty cells.
bool is_empty_smi_line(std::string_view line) {
  const std::string_view text = trimmed(line);
  return text.starts_with('#') || text.substr(0, kMostRecordBytes).find_first_not_of("\" \t") == std::string::npos;
}

}  // namespace

std::string for_each_smi_record(std::string_view text, const SmiColumns& columns, const TakeRecord& take) {
  std::optional<SmiLayout> layout;
  for (Lines lines(text); lines.next();) {
    if (is_empty_smi_line(lines.line())) continue;
    if (!layout) layout.emplace(lines.line(), columns);
    if (layout->is_header(lines.line())) continue;
    emit_record(lines.number(), take, [&](Record& record) { layout->read(lines.line(), record); });
  }
  return layout ? layout->remark() : "";
}

}  // namespace ged
