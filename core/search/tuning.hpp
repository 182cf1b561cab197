#pragma once

#include "core/bound/dual.hpp"

namespace ged {

// How much to spend at each node of the search tree, and how to choose the pair to branch on.
struct SearchPlan {
  Schedule root;
  Schedule branch;  // from the parent's prices
  // A node whose bound is within `polishing_reach` of ending it goes on with this, while that brings it well
  // nearer.
  Schedule polish;
  int polishing_reach;  // in 1/1024 of the typical gain
  int first_width;      // of a narrow beam at the root, which often leaves the next one little room to fill
  int root_width;
  int branch_width;
  // A row ranks by its degree, and by how near the chance of its likeliest column is to `best_chance`, in percent.
  int degree_weight;
  int best_chance;
  int chance_reach;  // in 1/1024 of the typical gain: a column that is further behind has no chance
  int noise;
};

// Any values give valid bounds and paths, but changing those of a plan changes what ged_approx returns.
struct Tuning {
  // Each schedule: sweeps, first heat, cooling, momentum, column momentum, overshoot, bias, column bias, first arc
  // price, first slot price.
  //
  // For refuting a pair, with ever more work.
  Schedule screening[3]{{4, 705, 541, 1023, 800, 1100, 3000, 126, 350, 200},
                        {12, 500, 760, 831, 618, 500, 2509, 70, 215, 138},
                        {32, 400, 915, 811, 828, 150, 1627, 35, 360, 177}};
  // The first round on graphs of up to 12 nodes.
  SearchPlan small{{12, 900, 720, 770, 760, 600, 1900, 34, 330, 170},
                   {18, 300, 897, 810, 842, 214, 2900, 25, 0, 0},
                   {},
                   0,
                   6,
                   128,
                   128,
                   30,
                   60,
                   48,
                   1};
  // The first round on larger graphs, on those of over 64 nodes, and all later rounds. `./run bench tuning`
  // searches for these three, on molecules under unit and chemical costs.
  SearchPlan quick{{24, 500, 876, 807, 590, 170, 2431, 8, 125, 230},
                   {11, 136, 827, 805, 690, 192, 2769, 132, 0, 0},
                   {},
                   0,
                   6,
                   66,
                   62,
                   17,
                   100,
                   24,
                   1};
  SearchPlan large{quick.root, quick.branch, {}, 0, 6, 40, 36, 27, 100, 36, 30};
  SearchPlan proof{{77, 297, 985, 810, 739, 49, 1611, 35, 330, 13},
                   {19, 73, 904, 841, 635, 0, 2177, 72, 0, 0},
                   {8, 22, 897, 832, 869, 179, 3066, 23, 0, 0},
                   1058,
                   11,
                   201,
                   69,
                   15,
                   60,
                   13,
                   1};
  // The tuner lowers this, since a bad plan may take for ever. An exact search that is cut off proves nothing.
  int64_t most_proof_work = int64_t{1} << 62;
};

inline constexpr Tuning kTuning;

}  // namespace ged
