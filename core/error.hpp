#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace ged {

// Each kind has one SQLSTATE in the server.
enum class ErrorKind { bad_text, bad_binary, bad_argument, limit_exceeded, unsupported, corrupted };

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, std::string hint = {})
      : std::runtime_error(message), kind_(kind), hint_(std::move(hint)) {}

  ErrorKind kind() const { return kind_; }
  const std::string& hint() const { return hint_; }

 private:
  ErrorKind kind_;
  std::string hint_;
};

// Users' text made safe for a message in any encoding: short, and printable ASCII only.
std::string printable(std::string_view text, size_t most = 60);

inline std::string quote(std::string_view text) { return '"' + printable(text) + '"'; }

}  // namespace ged
