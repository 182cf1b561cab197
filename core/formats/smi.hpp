#pragma once

#include "core/formats/record.hpp"

// Files of one SMILES a line, with a name and more columns, and perhaps a header.
namespace ged {

// Names in the header, or numbers from 1. If empty, the column is known by its usual names. The name column "-" is
// none.
struct SmiColumns {
  std::string_view smiles;
  std::string_view name;
};

// A record's structure is its SMILES, which is also the property "smiles". Throws if the header is unusable.
// How a line is read depends only on itself and on the first line, so a file can be read in pieces.
// Returns a remark on the choice of the name column, if it made one.
std::string for_each_smi_record(std::string_view text, const SmiColumns& columns, const TakeRecord& take);

}  // namespace ged
