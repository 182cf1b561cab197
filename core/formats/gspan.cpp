#include "core/formats/gspan.hpp"

#include "core/formats/lines.hpp"
#include "core/formats/named_builder.hpp"

namespace ged {
namespace {

// "t # 7 * 12" is graph 7, which a miner found in 12 graphs.
void read_gspan_title(std::string_view title, Record& record) {
  check_record_size(title, "line");
  if (title.starts_with('#')) title = trimmed(title.substr(1));
  const size_t star = title.rfind(" * ");
  if (star != std::string::npos && title.find_first_not_of("0123456789", star + 3) == std::string::npos) {
    record.properties["support"] = title.substr(star + 3);
    title = title.substr(0, star);
  }
  record.name = title;
}

Value gspan_id(std::string_view word) {
  const std::optional<Value> number = parse_number(word);
  return number && std::holds_alternative<int64_t>(*number) && text_of(*number) == word ? *number
                                                                                        : Value(std::string(word));
}

void read_gspan_line(std::string_view line, NamedBuilder& builder) {
  check_record_size(line, "line");
  std::string_view rest = line;
  const std::string_view kind = take_word(rest);
  // After a frequent graph, miners list on an x line where they found it.
  if (kind.empty() || kind.starts_with('#') || kind == "t" || kind == "x") return;
  const std::string_view first = take_word(rest);
  const std::string_view last = kind == "e" ? take_word(rest) : first;
  const Description description{std::string(take_word(rest)), {}};
  if ((kind != "v" && kind != "e") || last.empty() || !rest.empty()) {
    throw Error(ErrorKind::bad_text,
                quote(trimmed(line)) + R"( is not "t # name", "v id label" or "e id id label")",
                rest.empty() || kind.size() > 1 ? "" : "A label is one word.");
  }
  if (kind == "v") {
    builder.add_node(gspan_id(first), description);
  } else {
    builder.add_edge(gspan_id(first), gspan_id(last), description);
  }
}

}  // namespace

void for_each_gspan_record(std::string_view text, const TakeRecord& take) {
  Lines lines(text);
  const char* start = nullptr;
  int64_t start_line = 0;
  std::string_view title;
  const auto close_record = [&](const char* end) {
    if (start == nullptr) return;
    emit_record(start_line, take, [&](Record& record) {
      record.structure = {start, end};
      read_gspan_title(title, record);
    });
    start = nullptr;
    title = {};
  };
  while (lines.next()) {
    std::string_view rest = trimmed(lines.line());
    const std::string_view kind = take_word(rest);
    if (kind == "t") {
      close_record(lines.line().data());
      if (rest == "# -1") continue;  // the mark of the file's end
      title = rest;
    }
    if (start == nullptr && !kind.empty() && !kind.starts_with('#')) {
      start = lines.line().data();
      start_line = lines.number();
    }
  }
  close_record(text.data() + text.size());
}

Graph parse_gspan_record(const Record& record, GspanOptions options) {
  NamedBuilder builder({.edge_label = options.edge_labels ? "label" : "",
                        .drop_loops = options.drop_loops,
                        .merge_parallel = options.merge_parallel},
                       {.directed = options.directed});
  Lines lines(record.structure, record.line);
  try {
    while (lines.next()) read_gspan_line(lines.line(), builder);
  } catch (const Error& error) {
    throw Error(error.kind(), "line " + std::to_string(lines.number()) + ": " + error.what(), error.hint());
  }
  return builder.finish().graph;
}

Graph parse_gspan(std::string_view text, GspanOptions options) {
  std::optional<Graph> graph;
  for_each_gspan_record(text, [&](const Record& record) {
    if (graph) {
      throw Error(ErrorKind::bad_text, "a second graph starts at line " + std::to_string(record.line),
                  "Use graphs_from_gspan for a file of many graphs.");
    }
    if (record.error) throw Error(*record.error);
    graph = parse_gspan_record(record, options);
  });
  if (!graph) throw Error(ErrorKind::bad_text, "the gSpan text holds no graph");
  return std::move(*graph);
}

}  // namespace ged
