#pragma once

#include <stdexcept>

namespace ged {

// The GPU is missing, full, too old or faulty. The CPU can still do the work, and the message tells the user why
// it has to.
class DeviceFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ged
