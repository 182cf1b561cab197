#pragma once

#include "protocol/task.hpp"

// What pg_ged.so knows of the chemistry module.
namespace ged {

enum class Notation : char { smiles, molblock };

struct MoleculeOptions {
  Notation notation = Notation::smiles;
  bool hydrogens = false;
  bool charges = false;
  bool largest_fragment = false;
};

// Its result is an encoded graph.
inline constexpr TaskName kReadMolecule{"pg_ged_chemistry", "pg_ged_read_molecule_task"};

inline std::string molecule_request(std::string_view text, MoleculeOptions options) {
  return Packer().value(options).text(text).finish();
}

}  // namespace ged

extern "C" [[gnu::visibility("default")]] ged::Task pg_ged_read_molecule_task;
