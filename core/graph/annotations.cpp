#include "core/graph/annotations.hpp"

namespace ged {
namespace {

void put_attributes(std::string& out, std::span<const Attributes> elements) {
  std::map<std::string_view, std::vector<std::pair<int, const Value*>>> columns;
  for (int element = 0; element < count_of(elements); ++element) {
    for (const auto& [name, value] : elements[element]) {
      poll();
      columns[name].emplace_back(element, &value);
    }
  }
  put_count(out, columns.size());
  for (const auto& [name, entries] : columns) {
    put_count(out, name.size());
    out += name;
    const bool has_gaps = entries.back().first >= count_of(entries);
    put_count(out, 2 * entries.size() + static_cast<int>(has_gaps));
    int next = 0;
    for (const auto& [element, value] : entries) {
      poll();
      if (has_gaps) put_count(out, element - next);
      next = element + 1;
      put_value(out, *value);
    }
  }
}

// `room` is what the limit still allows: a name is stored once, but unpacked for each of its values.
std::vector<Attributes> unpack_attributes(std::string_view& in, int count, int64_t& room) {
  std::vector<Attributes> elements;
  std::string_view name;
  take_attributes(
      in, count, [&](std::string_view next) { name = next; },
      [&](int element, std::string_view stored) {
        room -= std::ssize(name) + kBytesPerValue;
        if (room < 0) refuse_value("it has too many attributes");
        elements.resize(count);
        elements[element].emplace_hint(elements[element].end(), name, value_in(stored));
      });
  return elements;
}

}  // namespace

Annotations Annotations::of(const Graph& graph) {
  std::string_view in = graph.annotations;
  Annotations result;
  if (in.empty()) return result;
  int64_t room = kMostAnnotationBytes;
  result.nodes = unpack_attributes(in, graph.node_count(), room);
  result.edges = unpack_attributes(in, graph.edge_count(), room);
  for (Attributes& whole : unpack_attributes(in, 1, room)) result.graph = std::move(whole);
  if (in.empty()) return result;
  for (int node = 0; node < graph.node_count(); ++node) result.names.push_back(value_in(take_value(in)));
  return result;
}

std::string Annotations::pack() const {
  std::string out;
  size_t needed = 0;  // parts at the end are left out if they are empty
  for (const std::span<const Attributes> part : {std::span(nodes), std::span(edges), std::span(&graph, 1)}) {
    const size_t start = out.size();
    put_attributes(out, part);
    if (out.size() > start + 1) needed = out.size();
  }
  if (names.empty()) out.resize(needed);
  for (const Value& name : names) put_value(out, name);
  return out;
}

}  // namespace ged
