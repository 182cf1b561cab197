#include "extension/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "extension/fence.hpp"

namespace pg_ged {
namespace {

constexpr rlim_t kMostExtraMemory = rlim_t{1} << 30;

// The child shares the server's memory and sockets, so it must run none of the server's handlers,
// at a signal or at its exit.
[[noreturn]] void be_child(int pipe_end, pid_t parent, const std::function<std::string()>& work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  try {
    rlim_t pages = 0;
    if (std::ifstream("/proc/self/statm") >> pages) {
      const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + kMostExtraMemory;
      const rlimit memory{bytes, bytes};
      setrlimit(RLIMIT_AS, &memory);
    }
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    const std::string reply = work();
    _exit(write(pipe_end, reply.data(), reply.size()) == static_cast<ssize_t>(reply.size()) ? 0 : 1);
  } catch (...) {
    _exit(1);
  }
}

[[noreturn]] void fail_to_start(int cause) {
  call_server([&] {
    errno = cause;
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_RESOURCES), errmsg("could not start a helper process: %m"));
  });
  pg_unreachable();
}

class Child {
 public:
  explicit Child(const std::function<std::string()>& work) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) fail_to_start(errno);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    const pid_t parent = getpid();
    pid_ = fork();
    if (pid_ == 0) be_child(ends[1], parent, work);
    const int cause = errno;
    sigprocmask(SIG_SETMASK, &before, nullptr);
    close(ends[1]);
    pipe_ = ends[0];
    if (pid_ < 0) {
      close(pipe_);
      fail_to_start(cause);
    }
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    close(pipe_);
    if (pid_ > 0) {
      kill(pid_, SIGKILL);
      reap();
    }
  }

  std::optional<std::string> reply() {
    std::string bytes;
    char chunk[4096];
    for (ssize_t got = -1; got != 0;) {
      if (!call_server([&] { return wait_for_input(); })) continue;
      got = read(pipe_, chunk, sizeof chunk);
      if (got > 0) bytes.append(chunk, got);
    }
    return reap() ? std::optional(bytes) : std::nullopt;
  }

 private:
  bool wait_for_input() const {
    CHECK_FOR_INTERRUPTS();
    const int events = WaitLatchOrSocket(MyLatch, WL_LATCH_SET | WL_SOCKET_READABLE | WL_EXIT_ON_PM_DEATH, pipe_,
                                         -1, PG_WAIT_EXTENSION);
    ResetLatch(MyLatch);
    return (events & WL_SOCKET_READABLE) != 0;
  }

  bool reap() {
    int status = -1;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    return status == 0;
  }

  pid_t pid_ = 0;
  int pipe_ = -1;
};

}  // namespace

std::optional<std::string> run_in_child_process(const std::function<std::string()>& work) {
  return Child(work).reply();
}

}  // namespace pg_ged
