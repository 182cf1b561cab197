#pragma once

#include "extension/server/datum.hpp"

namespace pg_ged {

inline constexpr StrategyNumber kDistanceStrategy = 1;
inline constexpr StrategyNumber kBallStrategy = 2;

// A ged_ball: the arguments of ged_within other than the indexed graph.
struct Ball {
  std::string_view center;
  double max_distance;
  Jsonb* costs;
  bool from_center;  // the center is the first argument, which matters under asymmetric costs
};

// Server side. Nothing if a field is NULL.
inline std::optional<Ball> read_ball(Datum ball) {
  HeapTupleHeader row = DatumGetHeapTupleHeader(ball);
  Datum fields[4];
  for (AttrNumber i = 0; i < 4; ++i) {
    bool is_null = false;
    fields[i] = GetAttributeByNum(row, static_cast<AttrNumber>(i + 1), &is_null);
    if (is_null) return std::nullopt;
  }
  return Ball{bytes_of(fields[0]), DatumGetFloat8(fields[1]), DatumGetJsonbP(fields[2]), DatumGetBool(fields[3])};
}

}  // namespace pg_ged
