#pragma once

#include <filesystem>

#include "engine/torch_interface.hpp"

namespace ged {

// Loads pg_ged_torch.so from the folder, by default that of this program, and keeps it for good. That takes about a
// second, so it is only for jobs that need it, and before they start threads. Raises an error that names what is
// missing if the module was not built, or LibTorch cannot be loaded.
const TorchModule& load_torch_module();
const TorchModule& load_torch_module(const std::filesystem::path& folder);

}  // namespace ged
