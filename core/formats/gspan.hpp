#pragma once

#include "core/formats/record.hpp"
#include "core/graph/graph.hpp"

// gSpan text: "t # name", then "v id label" and "e id id label".
namespace ged {

struct GspanOptions {
  bool edge_labels = true;
  bool drop_loops = false;
  bool directed = false;
  bool merge_parallel = false;
};

void for_each_gspan_record(std::string_view text, const TakeRecord& take);
Graph parse_gspan_record(const Record& record, GspanOptions options);

// For text that holds exactly one graph.
Graph parse_gspan(std::string_view text, GspanOptions options);

}  // namespace ged
