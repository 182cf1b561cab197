#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Which of a table's columns, or of an SD record's data items, names the compound.
namespace ged {

struct NameColumns {
  std::vector<int> best;  // several if their titles are equally likely
  bool is_certain = false;
  int spare_id = -1;  // the id that stands in where the best column is empty
};

// Goes by the titles alone, so that all pieces of a file agree. Empty titles are passed over.
NameColumns find_name_columns(std::span<const std::string> titles);

// Whether the title speaks of a target, an assay or the like.
bool is_about_something_else(std::string_view title);

// Such as: "a" or "b"
std::string quoted_titles(std::span<const std::string> titles, std::span<const int> columns);

}  // namespace ged
