#include "core/graph/json_events.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

using Json = nlohmann::json;

constexpr int kMostBytesBetweenValues = 1 << 20;
constexpr size_t kMostValueDepth = 16;

// Feeds the parser, and stops it inside an endless token, where no event would.
struct WatchedText {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char* at;
  int* bytes_since_value;

  char operator*() const { return *at; }
  bool operator==(const WatchedText&) const = default;
  WatchedText& operator++() {
    poll();
    if (++*bytes_since_value > kMostBytesBetweenValues) {
      throw Error(ErrorKind::limit_exceeded, "a JSON value is longer than 1 MB");
    }
    ++at;
    return *this;
  }
};

class EventRelay final : public nlohmann::json_sax<Json> {
 public:
  EventRelay(JsonEvents& events, const char* hint) : events_(events), hint_(hint) {}

  int bytes_since_value = 0;

  bool null() override { return scalar(std::nullopt); }
  bool boolean(bool value) override { return scalar(value); }
  bool binary(binary_t& /*value*/) override { return null(); }
  bool string(string_t& value) override { return scalar(value); }
  bool number_integer(number_integer_t value) override { return scalar(value); }
  bool number_unsigned(number_unsigned_t value) override {
    return value <= INT64_MAX ? scalar(static_cast<int64_t>(value)) : scalar(parse_number(std::to_string(value)));
  }
  bool number_float(number_float_t value, const string_t& text) override {
    return scalar(parse_number(text).value_or(number_value(value)));
  }
  bool start_object(size_t /*size*/) override { return open(JsonEvents::Container::object); }
  bool start_array(size_t /*size*/) override { return open(JsonEvents::Container::array); }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    events_.close();
    return go_on();
  }
  bool key(string_t& name) override {
    events_.key(name);
    return go_on();
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view message = error.what();
    throw Error(ErrorKind::bad_text, "JSON " + printable(message.substr(message.find(' ') + 1), 200), hint_);
  }

 private:
  bool go_on() {
    bytes_since_value = 0;
    return true;
  }
  bool open(JsonEvents::Container container) {
    events_.open(container);
    return go_on();
  }
  bool scalar(std::optional<Value> value) {
    events_.scalar(std::move(value));
    return go_on();
  }

  JsonEvents& events_;
  const char* hint_;
};

std::string without_nul(std::string_view text) {
  if (text.find('\0') == std::string::npos) return std::string(text);
  throw Error(ErrorKind::bad_text, "text " + quote(text) + " contains a NUL character");
}

}  // namespace

void parse_json_events(std::string_view text, JsonEvents& events, const char* hint) {
  EventRelay relay(events, hint);
  Json::sax_parse(WatchedText{text.data(), &relay.bytes_since_value},
                  WatchedText{text.data() + text.size(), &relay.bytes_since_value}, &relay);
}

void ValueCollector::open(Container container) {
  if (open_.empty()) bytes_ = 0;
  if (open_.size() == kMostValueDepth) {
    throw Error(ErrorKind::limit_exceeded, "a node id or an attribute is too deeply nested");
  }
  open_.push_back({container, {}, {}});
}

void ValueCollector::key(std::string_view name) {
  open_.back().key = json_of(without_nul(name.substr(0, kMostValueBytes))) + ": ";
}

void ValueCollector::scalar(std::optional<Value> value) {
  if (open_.empty()) {
    result_ = std::move(value);
    return;
  }
  if (auto* text = value ? std::get_if<std::string>(&*value) : nullptr) {
    *text = without_nul(std::string_view(*text).substr(0, kMostValueBytes));
  }
  OpenContainer& container = open_.back();
  bytes_ += container.members.emplace_back(container.key + (value ? json_of(*value) : "null")).size();
  if (bytes_ > kMostValueBytes) throw Error(ErrorKind::limit_exceeded, "a node id or an attribute is too long");
}

// The members of an object are sorted, since their order means nothing, and jsonb does not keep it.
void ValueCollector::close() {
  OpenContainer container = std::move(open_.back());
  open_.pop_back();
  const bool is_object = container.kind == Container::object;
  if (is_object) std::ranges::sort(container.members);
  std::string text = is_object ? "{" : "[";
  const char* separator = "";
  for (const std::string& member : container.members) {
    text.append(std::exchange(separator, ", ")).append(member);
    bytes_ -= member.size();
  }
  scalar(JsonText{text + (is_object ? "}" : "]")});
}

}  // namespace ged
