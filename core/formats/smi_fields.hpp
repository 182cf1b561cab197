#pragma once

#include <string>
#include <string_view>
#include <vector>

// The fields of a line of a .smi file. They are views of the line, and keep their quotes.
namespace ged {

using Fields = std::vector<std::string_view>;

// Spreadsheets put quotes around some fields, and double those inside.
std::string unquoted(std::string_view field);

// Takes a word with its CXSMILES suffix, or a phrase in quotes. Either may hold spaces.
std::string_view take_field(std::string_view& rest);

// Whether tabs, and not spaces, part the line's fields.
bool has_tabs(std::string_view line);

// With every empty field, those at the end too.
Fields split_at_tabs(std::string_view line);
void drop_empty_end(Fields& fields);

// At tabs if the line has them, and else at spaces. Without empty fields at the end.
Fields split_fields(std::string_view line);

}  // namespace ged
