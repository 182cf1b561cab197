#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

namespace pg_ged {

// C++ side. A copy of this process, for library code that never polls for interrupts or that might crash.
// It may take 1 GB more memory, and is killed when the object goes.
class ChildProcess {
 public:
  // Runs in the child, so it sees memory as it was at the start, and must not call the server.
  using Service = std::function<std::string(std::string_view request)>;

  explicit ChildProcess(const Service& service);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // The service's answer, or nothing if the child died or used up its processor time (0: no limit).
  // After that, or after an exception, the child is of no more use.
  std::optional<std::string> ask(std::string_view request, int most_seconds = 0);

 private:
  bool send_all(const void* bytes, size_t size) const;
  bool receive_all(void* bytes, size_t size) const;
  void wait_for(int event) const;

  pid_t pid_ = 0;
  int socket_ = -1;
};

// Runs `work` in a child of its own, and returns its result or throws its Error.
// If the child dies or runs out of memory, the error is that `subject` is too complex.
std::string run_in_child_process(const std::function<std::string()>& work, const std::string& subject,
                                 int most_seconds = 0);

// The result in a child's reply (core/formats/reply.hpp), with the same errors.
std::string open_child_reply(const std::optional<std::string>& reply, const std::string& subject);

}  // namespace pg_ged
