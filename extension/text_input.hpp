#pragma once

#include "chemistry/interface.hpp"

// C++ side. Each takes text in the database's encoding, and returns an encoded graph.
namespace pg_ged {

// JSON if it starts with a brace, and SMILES otherwise.
std::string read_graph(std::string_view text);
std::string read_smiles(std::string_view text, ged::SmilesOptions options);

}  // namespace pg_ged
