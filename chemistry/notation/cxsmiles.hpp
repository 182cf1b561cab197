#pragma once

#include <GraphMol/RWMol.h>

namespace ged {

// A SMILES and its suffix in ChemAxon's extended notation. RDKit passes over some fields, trips on others, and
// learns more with each release, so it is given only the radicals and the kinds of bonds.
class CxSmiles {
 public:
  explicit CxSmiles(std::string_view text);

  std::string for_rdkit() const;
  // Applies the other fields to the molecule as it was parsed. If `strict`, refuses those that a graph cannot keep.
  void apply(RDKit::RWMol& molecule, bool strict) const;

 private:
  std::string_view smiles_;
  std::vector<std::string_view> fields_;
};

}  // namespace ged
