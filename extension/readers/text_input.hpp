#pragma once

#include "chemistry/interface.hpp"

// C++ side. Each returns an encoded graph.
namespace pg_ged {

// Text in the database's encoding: JSON if it starts with a brace, and SMILES otherwise. The options are for
// SMILES.
std::string read_graph(std::string_view text, ged::MoleculeOptions options = {});

// A molecule that takes RDKit more than `most_seconds` of processor time is refused. 0 is no limit.
std::string read_molecule(std::string_view text, ged::MoleculeOptions options, int most_seconds = 0);

// Runs a task of chemistry/interface.hpp that takes a graph, and returns whatever that gives.
std::string run_on_molecule(ged::TaskName task, std::string_view request, int most_seconds = 0);

}  // namespace pg_ged
