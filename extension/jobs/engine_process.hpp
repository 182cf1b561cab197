#pragma once

#include "extension/server/headers.hpp"
#include "protocol/channel.hpp"

namespace pg_ged {

// C++ side. A running pg_ged_engine, which is killed with this object, or with this process.
class EngineProcess : public ged::job::Channel {
 public:
  EngineProcess() : EngineProcess(start()) {}
  EngineProcess(const EngineProcess&) = delete;
  EngineProcess& operator=(const EngineProcess&) = delete;
  ~EngineProcess() override;

  // Once the channel has closed: such as "was killed by signal 9".
  std::string cause_of_death();

 private:
  struct Started {
    int socket;
    pid_t pid;
  };
  static Started start();
  explicit EngineProcess(Started started) : Channel(started.socket), pid_(started.pid) {}

  void await(bool writing) override;
  int stop();

  pid_t pid_;
};

}  // namespace pg_ged
