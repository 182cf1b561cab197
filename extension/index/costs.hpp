#pragma once

// What the planner is told, in units of cpu_operator_cost, like the functions' own costs.
namespace pg_ged {

inline constexpr double kSignatureCost = 0.25;
inline constexpr double kMatchingCost = 20;
inline constexpr double kFetchCost = 80;
inline constexpr double kScreeningCost = 200;
inline constexpr double kDistanceCost = 10000;

}  // namespace pg_ged
