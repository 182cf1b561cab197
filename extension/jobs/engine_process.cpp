#include "extension/jobs/engine_process.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// With default signal handling, and in a process group of its own: the server signals a worker's whole group.
int spawn_engine(char* program, int socket, pid_t& pid) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
  char* arguments[] = {program, nullptr};
  const int error = posix_spawn(&pid, program, &files, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

EngineProcess::Started EngineProcess::start() {
  return call_server([] {
    char* program = psprintf("%s/pg_ged_engine", pkglib_path);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_RESOURCES), errmsg("could not make a socket for the engine: %m"));
    pid_t pid = 0;
    const int error = spawn_engine(program, ends[1], pid);
    close(ends[1]);
    if (error != 0) {
      close(ends[0]);
      errno = error;
      ereport(ERROR, errcode_for_file_access(), errmsg("could not start \"%s\": %m", program));
    }
    return Started{ends[0], pid};
  });
}

EngineProcess::~EngineProcess() {
  stop();
  close(socket());
}

int EngineProcess::stop() {
  if (pid_ == 0) return 0;
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = 0;
  return status;
}

std::string EngineProcess::cause_of_death() {
  const int status = stop();
  return WIFSIGNALED(status) ? "was killed by signal " + std::to_string(WTERMSIG(status))
                             : "exited with status " + std::to_string(WEXITSTATUS(status));
}

void EngineProcess::await(bool writing) {
  call_server([&] {
    WaitLatchOrSocket(MyLatch,
                      WL_LATCH_SET | WL_EXIT_ON_PM_DEATH | (writing ? WL_SOCKET_WRITEABLE : WL_SOCKET_READABLE),
                      socket(), -1, PG_WAIT_EXTENSION);
    ResetLatch(MyLatch);
    CHECK_FOR_INTERRUPTS();
  });
}

}  // namespace pg_ged
