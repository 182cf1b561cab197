#include "extension/server/child_process.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "core/error.hpp"
#include "core/formats/reply.hpp"
#include "core/interrupt.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

constexpr rlim_t kMostExtraMemory = rlim_t{1} << 30;
constexpr int kChildSocket = 3;

struct RequestHeader {
  size_t size;
  time_t most_seconds;
};

void confine_child(int socket) {
  // The server's files and the client's connection must close when the server closes them.
  dup2(socket, kChildSocket);
  syscall(SYS_close_range, kChildSocket + 1, ~0U, 0);
  rlim_t pages = 0;
  if (std::ifstream("/proc/self/statm") >> pages) {
    const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + kMostExtraMemory;
    const rlimit memory{bytes, bytes};
    setrlimit(RLIMIT_AS, &memory);
  }
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // Every signal stays blocked but the one that ends the processor time.
  sigset_t timer;
  sigemptyset(&timer);
  sigaddset(&timer, SIGPROF);
  std::signal(SIGPROF, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &timer, nullptr);
  ged::interrupt_hook = {&ged::kNeverPending, nullptr};
}

void serve_parent(const ChildProcess::Service& service) {
  const auto receive = [](void* bytes, size_t size) {
    return size == 0 || recv(kChildSocket, bytes, size, MSG_WAITALL) == static_cast<ssize_t>(size);
  };
  for (RequestHeader header{}; receive(&header, sizeof header);) {
    std::string request(header.size, '\0');
    if (!receive(request.data(), request.size())) return;
    const itimerval limit{{}, {header.most_seconds, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    std::string reply = service(request);
    const size_t size = reply.size();
    reply.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
    for (std::string_view rest = reply; !rest.empty();) {
      const ssize_t sent = send(kChildSocket, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0) return;
      rest.remove_prefix(sent);
    }
  }
}

// The child shares the server's memory, so it must run none of the server's handlers, at a signal or at its exit.
[[noreturn]] void be_child(int socket, pid_t parent, const ChildProcess::Service& service) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  try {
    confine_child(socket);
    serve_parent(service);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

[[noreturn]] void fail_to_start(int cause) {
  call_server([&] {
    errno = cause;
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_RESOURCES), errmsg("could not start a helper process: %m"));
  });
  pg_unreachable();
}

}  // namespace

ChildProcess::ChildProcess(const Service& service) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) fail_to_start(errno);
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) be_child(ends[1], parent, service);
  const int cause = errno;
  sigprocmask(SIG_SETMASK, &before, nullptr);
  close(ends[1]);
  socket_ = ends[0];
  if (pid_ < 0) {
    close(socket_);
    fail_to_start(cause);
  }
}

ChildProcess::~ChildProcess() {
  close(socket_);
  kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
}

std::optional<std::string> ChildProcess::ask(std::string_view request, int most_seconds) {
  const RequestHeader header{request.size(), most_seconds};
  const std::string message = std::string(reinterpret_cast<const char*>(&header), sizeof header).append(request);
  size_t size = 0;
  if (!send_all(message.data(), message.size()) || !receive_all(&size, sizeof size) || size > kMostExtraMemory) {
    return std::nullopt;
  }
  std::string reply(size, '\0');
  if (!receive_all(reply.data(), size)) return std::nullopt;
  return reply;
}

bool ChildProcess::send_all(const void* bytes, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t sent =
        send(socket_, static_cast<const char*>(bytes) + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN) return false;
    if (sent < 0) wait_for(WL_SOCKET_WRITEABLE);
    done += std::max<ssize_t>(sent, 0);
  }
  return true;
}

bool ChildProcess::receive_all(void* bytes, size_t size) const {
  for (size_t done = 0; done < size;) {
    ged::poll();
    const ssize_t got = recv(socket_, static_cast<char*>(bytes) + done, size - done, MSG_DONTWAIT);
    if (got == 0 || (got < 0 && errno != EAGAIN)) return false;
    if (got < 0) wait_for(WL_SOCKET_READABLE);
    done += std::max<ssize_t>(got, 0);
  }
  return true;
}

void ChildProcess::wait_for(int event) const {
  call_server([&] {
    CHECK_FOR_INTERRUPTS();
    WaitLatchOrSocket(MyLatch, WL_LATCH_SET | WL_EXIT_ON_PM_DEATH | event, socket_, -1, PG_WAIT_EXTENSION);
    ResetLatch(MyLatch);
  });
}

std::string open_child_reply(const std::optional<std::string>& reply, const std::string& subject) {
  if (!reply) throw ged::Error(ged::ErrorKind::limit_exceeded, subject + " is too complex");
  try {
    return ged::open_reply(*reply);
  } catch (const std::bad_alloc&) {
    throw ged::Error(ged::ErrorKind::limit_exceeded, subject + " takes more than 1 GB of memory");
  }
}

std::string run_in_child_process(const std::function<std::string()>& work, const std::string& subject,
                                 int most_seconds) {
  ChildProcess child([&](std::string_view /*request*/) { return ged::reply_of(work); });
  return open_child_reply(child.ask({}, most_seconds), subject);
}

}  // namespace pg_ged
