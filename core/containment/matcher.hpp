#pragma once

#include <memory>
#include <optional>

#include "core/graph/graph.hpp"

namespace ged {

// Whether so many unit edits make a pattern a subgraph of another graph, which may have further edges. Graphs come
// encoded, and their attributes are ignored. One matcher serves any number of graphs.
class Matcher {
 public:
  // How much work the dedicated search gets before the general solver is asked. It never changes an answer.
  explicit Matcher(double patience = 1);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  ~Matcher();

  // Cheap if the pattern is the same as before. Refuses a negative number of edits.
  void aim(std::string_view pattern, int max_edits);
  const Graph& pattern() const;

  bool is_in(std::string_view graph);
  // The same if a short search can tell.
  std::optional<bool> is_plainly_in(std::string_view graph);
  // A mapping from the pattern with the fewest edits, if those are few enough.
  std::optional<Mapping> find_in(std::string_view graph);

 private:
  class Searches;
  std::unique_ptr<Searches> searches_;
};

}  // namespace ged
