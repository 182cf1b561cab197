#pragma once

#include "protocol/channel.hpp"

namespace ged::job {

// A child's end of the channel, which is its standard input. Making one ties the process's life to its parent's.
class ParentChannel : public Channel {
 public:
  ParentChannel();

 private:
  void await(bool writing) override;
};

}  // namespace ged::job
