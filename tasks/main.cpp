// pg_ged_tasks: runs tasks (protocol/task.hpp) for the backend at the other end of its standard input.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <map>

#include "core/error.hpp"
#include "core/formats/reply.hpp"
#include "protocol/document_task.hpp"
#include "protocol/parent.hpp"
#include "protocol/task.hpp"

namespace ged {
namespace {

// RDKit leaks on bad input, and the allocator keeps some of what a large task took.
constexpr size_t kMostKeptBytes = 32 << 20;

size_t address_space_bytes() {
  static const int statistics = open("/proc/self/statm", O_RDONLY);
  std::array<char, 32> pages{};
  if (pread(statistics, pages.data(), pages.size() - 1, 0) <= 0) return 0;
  return std::strtoull(pages.data(), nullptr, 10) * sysconf(_SC_PAGESIZE);
}

void limit_address_space(size_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = std::min<rlim_t>(bytes, limit.rlim_max);
  setrlimit(RLIMIT_AS, &limit);
}

// SIGPROF then ends the process. 0 is no limit.
void limit_processor_time(int seconds) {
  const itimerval limit{{}, {seconds, 0}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

class TaskRunner {
 public:
  explicit TaskRunner(const char* program) : folder_(std::filesystem::path(program).parent_path()) {
    limit_address_space(RLIM_INFINITY);
  }

  std::string run(const job::Message& message) {
    Unpacker heading(message.text);
    if (heading.value<int>() != kTaskProtocolVersion) {
      throw Error(ErrorKind::unsupported, "pg_ged_tasks and the loaded pg_ged library are of different versions",
                  "Connect again, or restart the server if it preloads pg_ged.");
    }
    const std::string module(heading.text());
    Task& task = find(module, std::string(heading.text()));
    limit_address_space(idle_bytes_ + message.payload.size() + kMostTaskBytes);
    limit_processor_time(heading.value<int>());
    std::string reply;
    task(message.payload, reply);
    limit_processor_time(0);
    return open_reply(reply);
  }

  bool has_grown() const { return address_space_bytes() > idle_bytes_ + kMostKeptBytes; }

 private:
  Task& find(const std::string& module, const std::string& function) {
    Task*& task = tasks_[function];
    if (task != nullptr) return *task;
    const size_t before = address_space_bytes();
    const std::string path = folder_ / (module + ".so");
    void* library = dlopen(path.c_str(), RTLD_NOW);
    if (library != nullptr) task = reinterpret_cast<Task*>(dlsym(library, function.c_str()));
    if (task == nullptr)
      throw Error(ErrorKind::unsupported, "could not load a library: " + printable(dlerror(), 500));
    idle_bytes_ += address_space_bytes() - before;
    return *task;
  }

  std::filesystem::path folder_;
  std::map<std::string, Task*> tasks_{{kReadDocument.function, read_document_task}};
  size_t idle_bytes_ = address_space_bytes();
};

void serve_backend(const char* program) {
  job::ParentChannel backend;
  TaskRunner runner(program);
  for (bool is_last = false; !is_last;) {
    const job::Message message = backend.receive();
    const std::string reply = reply_of([&] { return runner.run(message); });
    is_last = runner.has_grown();
    backend.send(is_last ? job::MessageType::last_reply : job::MessageType::reply, "", reply);
  }
}

}  // namespace
}  // namespace ged

int main(int /*count*/, char** arguments) {
  // igraph brings OpenBLAS, which would otherwise start a thread, and take memory, for each core.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);  // NOLINT(concurrency-mt-unsafe): there is one thread
  try {
    ged::serve_backend(arguments[0]);
    return 0;
  } catch (const ged::job::ChannelClosed&) {
    if (isatty(STDIN_FILENO) != 0) std::cerr << "pg_ged_tasks: the server starts this program itself.\n";
    return 0;
  } catch (...) {
    return 1;
  }
}
