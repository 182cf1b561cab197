#pragma once

#include "core/mata/features.hpp"
#include "engine/torch_interface.hpp"

// What the network learns from: pairs of graphs, labelled by the model-free search under unit costs.
namespace ged::mata {

struct Example {
  int rows;     // places in the group
  int columns;  // not before `rows`
  int distance = 0;
  Mapping mapping;  // of every row
};

// The graphs of one step, in the order of their profiles, and every pair of them. Each graph is then embedded once
// for many pairs.
struct Group {
  std::vector<int> graphs;
  std::vector<Example> pairs;
};

struct Examples {
  std::vector<Graph> graphs;  // the held-out ones first
  int held_out = 0;
  Vocabulary vocabulary;           // of the graphs that are trained on
  std::vector<Features> features;  // of each graph
  std::vector<Group> training;
  std::vector<Group> validation;  // of held-out graphs only
};

// The graphs are shuffled, distinct and in invariant order. Raises if they are too few.
Examples make_examples(std::vector<Graph> graphs, const Training::Options& options, const Training::Report& report);

int64_t count_pairs(const std::vector<Group>& groups);

}  // namespace ged::mata
