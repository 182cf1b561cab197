#include "core/cost/near_misses.hpp"

#include <algorithm>

namespace ged {
namespace {

// A spelling in lower case and without spaces, and the label that molecules have.
using Spelling = std::pair<std::string_view, std::string_view>;

constexpr Spelling kAtomSpellings[] = {
    {"c", "C"},        {"n", "N"},         {"o", "O"},        {"s", "S"},       {"cl", "Cl"},
    {"br", "Br"},      {"si", "Si"},       {"se", "Se"},      {"na", "Na"},     {"carbon", "C"},
    {"nitrogen", "N"}, {"oxygen", "O"},    {"sulfur", "S"},   {"sulphur", "S"}, {"hydrogen", "H"},
    {"fluorine", "F"}, {"chlorine", "Cl"}, {"bromine", "Br"}, {"iodine", "I"},  {"phosphorus", "P"}};
constexpr Spelling kBondSpellings[] = {{"ar", "ar"},    {"arom", "ar"},  {"aromatic", "ar"}, {":", "ar"},
                                       {"1.5", "ar"},   {"single", "1"}, {"-", "1"},         {"1.0", "1"},
                                       {"double", "2"}, {"=", "2"},      {"2.0", "2"},       {"triple", "3"},
                                       {"#", "3"},      {"3.0", "3"}};

std::optional<NearMiss> near_miss_among(const EditCosts<double>& costs, std::span<const Spelling> spellings) {
  for (const auto& [label, given] : costs.labels) {
    poll();
    std::string plain;
    for (const char c : label) {
      if (c != ' ') plain += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    const auto found = std::ranges::find(spellings, plain, &Spelling::first);
    if (found != spellings.end() && found->second != label) return NearMiss{label, found->second};
  }
  return std::nullopt;
}

}  // namespace

std::optional<NearMiss> find_near_miss(const RealCosts& costs) {
  const std::optional<NearMiss> of_nodes = near_miss_among(costs.nodes, kAtomSpellings);
  return of_nodes ? of_nodes : near_miss_among(costs.edges, kBondSpellings);
}

}  // namespace ged
