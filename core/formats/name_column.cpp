#include "core/formats/name_column.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/formats/lines.hpp"
#include "core/graph/graph.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

using Words = std::span<const std::string_view>;

// From the exports of ChEMBL, PubChem, BindingDB, ZINC and vendors. Where one word starts another, it comes later.
constexpr std::string_view kCompoundWords[] = {
    "compound",  "cmpd",     "cpd",     "molecule", "molport",   "mol",          "ligand",    "drugbank",
    "drug",      "chemical", "chembl",  "chebi",    "substance", "structure",    "product",   "catalogue",
    "catalog",   "cat",      "pubchem", "zinc",     "enamine",   "mcule",        "bindingdb", "monomer",
    "preferred", "pref",     "generic", "common",   "corporate", "registration", "registry",  "reg"};
constexpr std::string_view kIdWords[] = {"id",  "identifier", "idnumber", "cid", "number",
                                         "num", "no",         "nr",       "code"};
constexpr std::string_view kOtherSubjects[] = {
    "target",   "assay",     "document", "protein", "gene",    "enzyme",    "kinase",  "receptor", "organism",
    "cell",     "tissue",    "bao",      "source",  "project", "series",    "plate",   "well",     "scaffold",
    "cluster",  "file",      "user",     "parent",  "salt",    "solvent",   "uniprot", "pdb",      "pubmed",
    "activity", "reference", "patent",   "library", "study",   "experiment"};

constexpr size_t kMostNameTitleBytes = 64;
constexpr size_t kMostListedTitles = 6;

// The likeliest comes first. ChEMBL leaves most compounds without a name, so its id precedes even "Name".
enum class Rank { chembl_id, name, compound_id, compound_name, title, id, compound, some_id, some_name, none };

bool is_one_of(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

// In lower case. "targetName", "Target Name" and "TARGET_NAME" have the same words.
std::vector<std::string> words_of_title(std::string_view title) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::vector<std::string> words;
  char before = ' ';
  for (const char c : title.substr(0, kMostNameTitleBytes)) {
    if (is_lower(c) || is_upper(c)) {
      if (!is_upper(before) && !(is_lower(before) && is_lower(c))) words.emplace_back();
      words.back() += lower_case({&c, 1});
    }
    before = c;
  }
  return words;
}

// Titles such as "cmpdname" run their words together.
std::string_view after_compound_words(std::string_view letters) {
  for (const std::string_view word : kCompoundWords) {
    if (letters.starts_with(word)) return after_compound_words(letters.substr(word.size()));
  }
  return letters;
}

Rank rank_of_title(std::string_view title) {
  poll();
  const std::vector<std::string> words = words_of_title(title);
  if (words.empty() || title.size() > kMostNameTitleBytes || is_about_something_else(title)) return Rank::none;
  std::string letters;
  for (const std::string& word : words) letters += word;
  if (letters == "name") return Rank::name;
  if (letters == "title") return Rank::title;
  if (letters == "id" || letters == "identifier") return Rank::id;
  if (letters == "idnumber" || letters == "cid") return Rank::compound_id;
  if (letters == "compound" || letters == "drug" || letters == "ligand" || letters == "iupacname") {
    return Rank::compound;
  }
  // "Supplier compound ID" is the catalogue number, but "Supplier ID" may be the supplier's own.
  const bool is_suppliers = words[0] == "supplier" || words[0] == "vendor";
  const std::string_view subject = std::string_view(letters).substr(is_suppliers ? words[0].size() : 0);
  const std::string_view rest = after_compound_words(subject);
  if (rest.size() < subject.size()) {
    if (is_one_of(rest, kIdWords)) return letters.ends_with("chemblid") ? Rank::chembl_id : Rank::compound_id;
    if (rest == "name" || rest == "title") return Rank::compound_name;
  }
  if (words.back() == "id") return Rank::some_id;
  return words.back() == "name" || words.back() == "title" ? Rank::some_name : Rank::none;
}

}  // namespace

bool is_about_something_else(std::string_view title) {
  return std::ranges::any_of(words_of_title(title), [](std::string_view word) {
    if (word.ends_with("name")) word.remove_suffix(4);
    if (word.ends_with("id")) word.remove_suffix(2);
    return is_one_of(word, kOtherSubjects);
  });
}

NameColumns find_name_columns(std::span<const std::string> titles) {
  std::vector<Rank> ranks;
  for (const std::string& title : titles) ranks.push_back(rank_of_title(title));
  const auto columns_of = [&](Rank rank) {
    std::vector<int> columns;
    for (int column = 0; column < count_of(ranks); ++column) {
      if (ranks[column] == rank) columns.push_back(column);
    }
    return columns;
  };
  const Rank best = ranks.empty() ? Rank::none : std::ranges::min(ranks);
  if (best == Rank::none) return {};
  NameColumns found{columns_of(best)};
  // "Supplier name" and "Reagent name" cannot be told apart.
  found.is_certain = found.best.size() == 1 && best != Rank::some_name;
  if (best == Rank::name || best == Rank::compound_name || best == Rank::title) {
    std::vector<int> ids = columns_of(Rank::compound_id);
    if (ids.empty()) ids = columns_of(Rank::id);
    if (ids.size() == 1) found.spare_id = ids.front();
  }
  return found;
}

std::string quoted_titles(std::span<const std::string> titles, std::span<const int> columns) {
  std::string list;
  for (const int column : columns.first(std::min(columns.size(), kMostListedTitles))) {
    list += (list.empty() ? "" : " or ") + quote(titles[column]);
  }
  return list;
}

}  // namespace ged
