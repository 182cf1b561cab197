#include "engine/job.hpp"

#include <sched.h>

#include <utility>

#include "core/error.hpp"

namespace ged::engine {
namespace {

using job::MessageType;
using nlohmann::json;

constexpr auto kReportInterval = std::chrono::milliseconds(250);
constexpr size_t kMostReasonBytes = 500;

thread_local Stopwatch* running_stopwatch = nullptr;

int64_t nanoseconds_since_last_lap() {
  thread_local Clock::time_point last_lap;
  const Clock::time_point now = Clock::now();
  return std::chrono::nanoseconds(now - std::exchange(last_lap, now)).count();
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

}  // namespace

Job::Job(job::Channel& worker) : worker_(worker) {
  const json start = json::parse(worker.receive().text);
  if (start.at("protocol") != job::kProtocolVersion) {
    throw Error(ErrorKind::unsupported, "pg_ged_engine and the loaded pg_ged library are of different versions",
                "Restart the server, and then resume the job.");
  }
  settings_ = start.at("settings");
  if (settings_.at("format") != job::kJobFormatVersion) {
    throw Error(ErrorKind::unsupported, "the job was submitted by a later version of pg_ged");
  }
  checkpoint_ = start.at("checkpoint");
  // A job without checkpoints starts afresh.
  if (checkpoint_ > 0) progress_ = start.at("progress");
  threads_ = std::min(settings_.at("threads").get<int>(), usable_cores());
}

int64_t Job::row_count(Input input) const {
  return settings_.at("inputs").at(static_cast<size_t>(input)).at("rows");
}

int64_t Job::chunk_count(Input input) const {
  return settings_.at("inputs").at(static_cast<size_t>(input)).at("chunks");
}

std::string Job::fetch(Input input, int64_t chunk) {
  const Stopwatch reading(*this, Stage::reading);
  worker_.send(MessageType::read, json{{"input", input}, {"chunk", chunk}}.dump());
  return worker_.receive().payload;
}

Chunk Job::read(Input input, int64_t chunk, int columns) { return {fetch(input, chunk), columns}; }

std::string Job::read_model() { return fetch(Input::model, 0); }

void Job::send_status(MessageType type, std::string_view payload) {
  const auto seconds = [&](Stage stage) {
    return 1e-9 * static_cast<double>(nanoseconds_[size_t(stage)].exchange(0));
  };
  std::unique_lock lock(cpu_reason_mutex_);
  const json status{{"device", device_},
                    {"cpu_reason", printable(cpu_reason_, kMostReasonBytes)},
                    {"progress", progress_},
                    {"checkpoint", checkpoint_},
                    {"reading", seconds(Stage::reading)},
                    {"filtering", seconds(Stage::filtering)},
                    {"inference", seconds(Stage::inference)},
                    {"search", seconds(Stage::search)}};
  lock.unlock();
  worker_.send(type, status.dump(), payload);
  last_status_ = Clock::now();
}

void Job::announce(std::string_view device, std::string_view cpu_reason) {
  device_ = device;
  {
    const std::lock_guard lock(cpu_reason_mutex_);
    cpu_reason_ = cpu_reason;
  }
  send_status(MessageType::status, {});
}

void Job::explain_cpu_use(std::string_view reason) {
  const std::lock_guard lock(cpu_reason_mutex_);
  if (cpu_reason_.empty()) cpu_reason_ = reason;
}

void Job::report(double progress) {
  progress_ = progress;
  if (Clock::now() - last_status_ >= kReportInterval) send_status(MessageType::status, {});
}

void Job::commit(std::string_view rows, int64_t checkpoint, double progress) {
  checkpoint_ = checkpoint;
  progress_ = progress;
  send_status(MessageType::status, rows);
}

void Job::finish(std::string_view model) { send_status(MessageType::done, model); }

Stopwatch::Stopwatch(Job& job, Stage stage)
    : total_(job.nanoseconds_[static_cast<size_t>(stage)]), outer_(std::exchange(running_stopwatch, this)) {
  const int64_t elapsed = nanoseconds_since_last_lap();
  if (outer_ != nullptr) outer_->total_ += elapsed;
}

Stopwatch::~Stopwatch() {
  total_ += nanoseconds_since_last_lap();
  running_stopwatch = outer_;
}

}  // namespace ged::engine
