#include "protocol/channel.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace ged::job {
namespace {

// So much of a payload goes with its header, so that a short message wakes the reader once.
constexpr size_t kMostJoinedBytes = 64 << 10;

struct MessageHeader {
  MessageType type;
  uint32_t text_bytes;
  uint64_t payload_bytes;
};

}  // namespace

size_t Channel::moved(ssize_t result, bool writing) {
  if (result > 0) return result;
  if (result == 0 || (errno != EAGAIN && errno != EINTR)) throw ChannelClosed{};
  await(writing);
  return 0;
}

void Channel::write_all(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(moved(::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL), true));
  }
}

void Channel::read_all(std::span<char> bytes) {
  while (!bytes.empty())
    bytes = bytes.subspan(moved(recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT), false));
}

void Channel::send(MessageType type, std::string_view text, std::string_view payload) {
  const MessageHeader header{type, static_cast<uint32_t>(text.size()), payload.size()};
  const std::string_view start = payload.substr(0, kMostJoinedBytes);
  write_all(std::string(reinterpret_cast<const char*>(&header), sizeof header).append(text).append(start));
  write_all(payload.substr(start.size()));
}

Message Channel::receive(size_t most_bytes) {
  MessageHeader header{};
  read_all({reinterpret_cast<char*>(&header), sizeof header});
  if (std::max<uint64_t>(header.text_bytes, header.payload_bytes) > most_bytes) throw ChannelClosed{};
  Message message{header.type, std::string(header.text_bytes, 0), std::string(header.payload_bytes, 0)};
  read_all(message.text);
  read_all(message.payload);
  return message;
}

}  // namespace ged::job
