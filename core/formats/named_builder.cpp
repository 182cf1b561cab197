#include "core/formats/named_builder.hpp"

#include <charconv>

namespace ged {
namespace {

constexpr size_t kMostListedNameBytes = 120;

std::string listed_names(const Attributes& attributes) {
  std::string list;
  for (const auto& [name, value] : attributes) {
    if (list.size() > kMostListedNameBytes) return list + ", ...";
    list += (list.empty() ? "" : ", ") + quote(name);
  }
  return list;
}

// A number has no exponent, so that it is the same label in every format.
std::string label_of(const Value& value, std::string_view attribute) {
  if (const auto* json = std::get_if<JsonText>(&value); json != nullptr && json->text.find_first_of("[{") == 0) {
    throw Error(ErrorKind::bad_text,
                "attribute " + quote(attribute) + " holds several values, so it cannot be a label");
  }
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr) return text_of(value);
  char digits[kMaxLabelBytes];
  const auto written = std::to_chars(digits, std::end(digits), *real, std::chars_format::fixed);
  return written.ec == std::errc() ? std::string(digits, written.ptr) : text_of(value);
}

// An attribute whose name node-link JSON needs for itself gets an underscore.
Attributes kept_attributes(Description& description, std::string_view wanted,
                           bool (*is_reserved)(std::string_view)) {
  Attributes& attributes = description.attributes;
  if (wanted.empty()) attributes.erase("label");
  for (auto at = attributes.begin(); at != attributes.end();) {
    poll();
    if (!is_reserved((at++)->first)) continue;
    auto entry = attributes.extract(std::prev(at));
    do entry.key() += '_';
    while (attributes.contains(entry.key()));
    attributes.insert(std::move(entry));
  }
  return std::move(attributes);
}

}  // namespace

Description Description::of(Attributes attributes, std::string_view wanted) {
  Description description{std::nullopt, std::move(attributes)};
  const auto found = wanted.empty() ? description.attributes.end() : description.attributes.find(wanted);
  if (found != description.attributes.end()) {
    description.label = label_of(found->second, wanted);
    description.attributes.erase(found);
  }
  return description;
}

std::string NamedBuilder::shown(const Value& id) const {
  const std::string text = printable(text_of(id));
  const bool is_quoted = text.empty() || (declaration_.has_typed_ids && std::holds_alternative<std::string>(id));
  return is_quoted ? '"' + text + '"' : text;
}

// Edges with only a weight are common, so that is an error only if the caller asked for another attribute.
void NamedBuilder::remark_on_label(const std::string& element, const Description& description, bool is_node) {
  const std::string_view wanted = is_node ? options_.node_label : options_.edge_label;
  const std::string option = is_node ? "node_label" : "edge_label";
  const std::string cause =
      element + " has no attribute " + quote(wanted) + ", only " + listed_names(description.attributes);
  const std::string hint = "Name the attribute that holds the label with " + option + " => '...', or pass " +
                           option + " => '' for no labels.";
  if (wanted != "label" || (is_node && !declaration_.has_optional_labels))
    throw Error(ErrorKind::bad_text, cause, hint);
  if (remark_.empty()) remark_ = cause + ", so it is left unlabelled. " + hint;
}

void NamedBuilder::add_node(Value id, Description description) {
  poll();
  check_node_name(id);
  if (!number_of_.emplace(id, builder_.node_count()).second) {
    throw Error(ErrorKind::bad_text, "two nodes have the id " + shown(id));
  }
  if (options_.node_label.empty()) {
    description.label.reset();
  } else if (!description.label && options_.node_label == "id") {
    description.label = label_of(id, "id");
  } else if (!description.label && !description.attributes.empty()) {
    remark_on_label("node " + shown(id), description, true);
  }
  builder_.add_node(description.label.value_or(""),
                    kept_attributes(description, options_.node_label, is_reserved_for_nodes));
  ids_.push_back(std::move(id));
}

void NamedBuilder::add_edge(const Value& from, const Value& to, Description description) {
  poll();
  const auto edge = [&] { return "the edge from " + shown(from) + " to " + shown(to); };
  const auto number = [&](const Value& id) {
    const auto found = number_of_.find(id);
    if (found != number_of_.end()) return found->second;
    throw Error(ErrorKind::bad_text, edge() + " refers to node " + shown(id) + ", which is not declared",
                declaration_.hint_on_ids);
  };
  const int source = number(from);
  const int target = number(to);
  if (source == target && options_.drop_loops) return;
  if (options_.edge_label.empty()) {
    description.label.reset();
  } else if (!description.label && !description.attributes.empty() &&
             (remark_.empty() || options_.edge_label != "label")) {
    remark_on_label(edge(), description, false);
  }
  builder_.add_edge(source, target, description.label.value_or(""),
                    kept_attributes(description, options_.edge_label, is_reserved_for_edges));
}

void NamedBuilder::check_direction(bool is_directed) const {
  if (is_directed == declaration_.directed || options_.undirected) return;
  throw Error(ErrorKind::bad_text, "the graph has both directed and undirected edges",
              "Pass undirected => true to drop the directions.");
}

RemarkedGraph NamedBuilder::finish() {
  bool are_places = !declaration_.has_typed_ids;
  for (int node = 0; are_places && node < count_of(ids_); ++node)
    are_places = text_of(ids_[node]) == std::to_string(node);
  if (!are_places) builder_.name_nodes(std::move(ids_));
  return {builder_.finish(), std::move(remark_)};
}

}  // namespace ged
