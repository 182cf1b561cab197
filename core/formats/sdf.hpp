#pragma once

#include "core/formats/record.hpp"

// The layout of molblocks and SD files. The chemistry module reads the connection tables.
namespace ged {

// A record's structure is its molblock. A record without a title, or with one that another structure in the text
// has too, is named after its id or name among the data items. Returns a remark on one such choice.
std::string for_each_sdf_record(std::string_view text, const TakeRecord& take);

// The one molblock in `text` as RDKit wants it: three lines of header, no blank lines, and LF line ends.
std::string tidy_molblock(std::string_view text);

}  // namespace ged
