#include "core/graph/context.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace ged {
namespace {

constexpr int kMostSpheres = 4;
constexpr std::array<std::string_view, 5> kPropertyNames{"label", "ring", "aromatic", "degree", "hydrogens"};

[[noreturn]] void refuse_context(std::string_view name, const std::string& cause) {
  throw Error(
      ErrorKind::bad_argument, "invalid context " + quote(name) + ": " + cause,
      "A context lists some of label, ring, aromatic, degree and hydrogens in this order, and then neighbours. "
      "That of an edge lists label and ring, and may go on with ends and a context of nodes.");
}

}  // namespace

Context::Context(std::string_view name, Of elements) : name_(name), elements_(elements) {
  for (std::string_view rest = name; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    const bool is_of_edge = elements == Of::edges && !has_ends_;
    std::vector<Property>& listed = is_of_edge ? of_edge_ : of_node_;
    const auto* const known = std::ranges::find(kPropertyNames, word);
    const auto property = static_cast<Property>(known - kPropertyNames.begin());
    if (word == "ends" && is_of_edge) {
      has_ends_ = true;
    } else if (word == "neighbours" && !is_of_edge) {
      if (++spheres_ > kMostSpheres) refuse_context(name, "it says neighbours more than four times");
    } else if (known == kPropertyNames.end() || (is_of_edge && property > Property::ring)) {
      refuse_context(name, quote(word) + " is no property of " + (is_of_edge ? "an edge" : "a node"));
    } else if (spheres_ > 0 || (!listed.empty() && listed.back() >= property)) {
      refuse_context(name, quote(word) + " is out of order");
    } else {
      listed.push_back(property);
    }
  }
  if (name.empty()) refuse_context(name, "it is empty");
}

}  // namespace ged
