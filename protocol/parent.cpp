#include "protocol/parent.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace ged::job {
namespace {

// A parent that crashes or is shut down immediately cannot collect its child. A postmaster that is process 1 then
// does, and would take death by a signal for one more crash. So an orphan exits with status 0.
void end_with_parent() {
  std::signal(SIGHUP, [](int /*signal*/) { _exit(0); });
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  pollfd parent{STDIN_FILENO, 0, 0};
  if (::poll(&parent, 1, 0) > 0 && (parent.revents & POLLHUP) != 0) _exit(0);
}

}  // namespace

ParentChannel::ParentChannel() : Channel(STDIN_FILENO) {
  end_with_parent();
  // If memory runs out the kernel is to kill this process, not a backend.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // The working directory is the server's data directory.
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
}

void ParentChannel::await(bool writing) {
  pollfd wanted{socket(), static_cast<short>(writing ? POLLOUT : POLLIN), 0};
  ::poll(&wanted, 1, -1);
}

}  // namespace ged::job
