#include "gpu/host/batches.hpp"

#include <algorithm>

namespace ged::gpu {

SizeGroups Workplace::size_groups(const std::array<Occupancy, kSizeGroups - 1>& occupancies) const {
  constexpr int kAllocationUnit = 128;
  SizeGroups groups;
  std::ranges::transform(occupancies, groups.begin(), [&](Occupancy occupancy) {
    const int share = shared_memory.per_multiprocessor / occupancy.teams - shared_memory.reserved_per_team;
    return SizeGroup{std::min(share, shared_memory.most_per_team) / kAllocationUnit * kAllocationUnit,
                     occupancy.threads};
  });
  groups.back() = {kMostTeamBytes, kWorkspaceThreads};
  return groups;
}

void Workplace::launch(Launch launch, int group, Stream& stream) const {
  if (group < kSizeGroups - 1) return stream.launch(launch);
  launch.workspace = lanes.workspace();
  const int all_teams = launch.teams;
  for (; launch.first_team < all_teams; launch.first_team += launch.teams) {
    launch.teams = std::min(all_teams - launch.first_team, launch.workspace.count / launch.size.shared_bytes);
    stream.launch(launch);
  }
}

}  // namespace ged::gpu
