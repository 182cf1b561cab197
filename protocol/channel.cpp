#include "protocol/channel.hpp"

#include <sys/socket.h>

#include <cerrno>

namespace ged::job {
namespace {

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
  write_all(std::string(reinterpret_cast<const char*>(&header), sizeof header).append(text));
  write_all(payload);
}

Message Channel::receive() {
  MessageHeader header{};
  read_all({reinterpret_cast<char*>(&header), sizeof header});
  Message message{header.type, std::string(header.text_bytes, 0), std::string(header.payload_bytes, 0)};
  read_all(message.text);
  read_all(message.payload);
  return message;
}

}  // namespace ged::job
