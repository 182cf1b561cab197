#pragma once

#include "engine/torch_interface.hpp"

namespace ged::mata {

std::unique_ptr<Training> make_training(const Training::Options& options);

}  // namespace ged::mata
