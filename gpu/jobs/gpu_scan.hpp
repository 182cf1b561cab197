#pragma once

#include "engine/probe.hpp"
#include "gpu/jobs/gpu.hpp"

namespace ged::engine {

// Left rows in one call. If every pair with a tile survives the filter, the list takes 270 MB.
inline constexpr size_t kGpuProbes = 256;

// The tile as the GPU's filter takes it, once for all left rows.
std::shared_ptr<const gpu::PackedTile> pack_for_filter(const Gpu& gpu, const JoinTerms& terms, const Tile& tile);

// Probe::scan() for many left rows, with the filter and the searches on the GPU.
void scan_on_gpu(Gpu& gpu, const JoinTerms& terms, std::span<Probe> probes, const Tile& tile,
                 const gpu::PackedTile& packed);

}  // namespace ged::engine
