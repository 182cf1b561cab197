#pragma once

#include "engine/gpu.hpp"
#include "engine/probe.hpp"

namespace ged::engine {

// Left rows in one call. Each wave of a search for the nearest waits for its slowest pair, so that takes more. A
// join within a distance can keep every pair with a tile, and the list then takes 270 MB.
inline size_t gpu_probes(const JoinTerms& terms) { return terms.k > 0 ? 1024 : 256; }

// The tile as the GPU's filter takes it, once for all left rows.
std::shared_ptr<const gpu::PackedTile> pack_for_filter(const Gpu& gpu, const JoinTerms& terms, const Tile& tile);

// Probe::scan() for many left rows, with the filter and the searches on the GPU.
void scan_on_gpu(Gpu& gpu, const JoinTerms& terms, std::span<Probe> probes, const Tile& tile,
                 const gpu::PackedTile& packed);

}  // namespace ged::engine
