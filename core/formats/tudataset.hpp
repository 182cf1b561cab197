#pragma once

#include "core/formats/record.hpp"

// The folders of TUDataset (Morris et al.), in which all graphs share one file for each kind of fact.
namespace ged {

// The contents of NAME_A.txt, NAME_graph_indicator.txt and so on. All but the first two may be empty.
struct TuFiles {
  std::string_view adjacency;
  std::string_view graph_indicator;
  std::string_view node_labels;
  std::string_view edge_labels;
  std::string_view graph_labels;
  std::string_view node_attributes;
  std::string_view edge_attributes;
  std::string_view graph_attributes;
};

// With neither of the first two, a graph is undirected, and must list each edge both ways.
struct TuOptions {
  bool directed = false;
  bool undirected = false;
  bool drop_loops = false;
  bool merge_parallel = false;
};

// A record's structure is its encoded graph, and its line that of its first node. Throws if the files do not fit
// each other.
void for_each_tu_record(const TuFiles& files, const TuOptions& options, const TakeRecord& take);

}  // namespace ged
