// pg_ged_gml.so: reads GML with igraph, which is optional and never runs in the server.

#include <igraph/igraph.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <pugixml.hpp>

#include "core/formats/lines.hpp"
#include "protocol/document_task.hpp"

namespace ged {
namespace {

// igraph reports through handlers that take no context.
std::string first_error;
std::string first_warning;

void note_error(const char* reason, const char* /*file*/, int /*line*/, igraph_error_t /*code*/) {
  if (first_error.empty()) first_error = reason;
  IGRAPH_FINALLY_FREE();
}

// Its warnings of entities are not passed on, since those are decoded here.
void note_warning(const char* reason, const char* /*file*/, int /*line*/) {
  if (first_warning.empty() && std::string_view(reason).find("entit") == std::string_view::npos)
    first_warning = printable(reason, 200);
}

// igraph decodes &amp; but leaves &#233;, which is how NetworkX writes all but ASCII. So that nothing is decoded
// twice, it gets the first as a number too.
std::string with_numeric_ampersands(std::string_view text) {
  std::string result;
  for (size_t at = 0; (at = text.find("&amp;")) != std::string_view::npos; text.remove_prefix(at + 5)) {
    result.append(text.substr(0, at)).append("&#38;");
  }
  return result.append(text);
}

std::string decoded(std::string_view text) {
  std::string result;
  for (size_t at = 0; (at = text.find("&#")) != std::string_view::npos;) {
    const size_t end = std::min(text.find_first_not_of("0123456789xabcdefABCDEF", at + 2), text.size() - 1) + 1;
    const std::string reference(text.substr(at, end - at));
    pugi::xml_document parsed;
    const bool is_whole = reference.ends_with(';') && reference.size() <= 10;
    if (is_whole) parsed.load_string(reference.c_str(), pugi::parse_escapes | pugi::parse_fragment);
    const std::string_view character = parsed.child_value();
    result.append(text.substr(0, at)).append(character.empty() ? "&#" : character);
    text.remove_prefix(character.empty() ? at + 2 : end);
  }
  return result.append(text);
}

class GmlGraph {
 public:
  explicit GmlGraph(std::string_view content) {
    std::string text = with_numeric_ampersands(trimmed(content)) + '\n';
    const auto close = [](FILE* file) { std::fclose(file); };
    const std::unique_ptr<FILE, decltype(close)> stream(fmemopen(text.data(), text.size(), "r"), close);
    if (!stream) throw std::bad_alloc();
    first_error = first_warning = "";
    igraph_set_error_handler(note_error);
    igraph_set_warning_handler(note_warning);
    igraph_set_attribute_table(&igraph_cattribute_table);
    const igraph_error_t outcome = igraph_read_graph_gml(&graph_, stream.get());
    if (outcome == IGRAPH_ENOMEM) throw std::bad_alloc();
    if (outcome != IGRAPH_SUCCESS) throw Error(ErrorKind::bad_text, "invalid GML: " + printable(first_error, 200));
  }
  GmlGraph(const GmlGraph&) = delete;
  GmlGraph& operator=(const GmlGraph&) = delete;
  ~GmlGraph() { igraph_destroy(&graph_); }

  const igraph_t* get() const { return &graph_; }

  // igraph fills in NaN or the empty text where an element lacks an attribute.
  Attributes attributes_of(igraph_attribute_elemtype_t kind, igraph_integer_t element) {
    Attributes attributes;
    for (const auto& [name, is_number] : columns(kind)) {
      if (is_number) {
        const double number = kind == IGRAPH_ATTRIBUTE_GRAPH    ? GAN(&graph_, name.c_str())
                              : kind == IGRAPH_ATTRIBUTE_VERTEX ? VAN(&graph_, name.c_str(), element)
                                                                : EAN(&graph_, name.c_str(), element);
        if (!std::isnan(number)) attributes[name] = number_value(number);
      } else {
        const std::string_view text = kind == IGRAPH_ATTRIBUTE_GRAPH    ? GAS(&graph_, name.c_str())
                                      : kind == IGRAPH_ATTRIBUTE_VERTEX ? VAS(&graph_, name.c_str(), element)
                                                                        : EAS(&graph_, name.c_str(), element);
        if (!text.empty()) attributes[name] = decoded(text);
      }
    }
    return attributes;
  }

 private:
  using Columns = std::vector<std::pair<std::string, bool>>;

  const Columns& columns(igraph_attribute_elemtype_t kind) {
    if (const auto known = columns_.find(kind); known != columns_.end()) return known->second;
    igraph_strvector_t names;
    igraph_vector_int_t types;
    if (igraph_strvector_init(&names, 0) != IGRAPH_SUCCESS || igraph_vector_int_init(&types, 0) != IGRAPH_SUCCESS)
      throw std::bad_alloc();
    const auto if_of = [&](igraph_attribute_elemtype_t wanted, auto* list) {
      return kind == wanted ? list : nullptr;
    };
    if (igraph_cattribute_list(&graph_, if_of(IGRAPH_ATTRIBUTE_GRAPH, &names),
                               if_of(IGRAPH_ATTRIBUTE_GRAPH, &types), if_of(IGRAPH_ATTRIBUTE_VERTEX, &names),
                               if_of(IGRAPH_ATTRIBUTE_VERTEX, &types), if_of(IGRAPH_ATTRIBUTE_EDGE, &names),
                               if_of(IGRAPH_ATTRIBUTE_EDGE, &types)) != IGRAPH_SUCCESS)
      throw std::bad_alloc();
    Columns& listed = columns_[kind];
    for (igraph_integer_t i = 0; i < igraph_strvector_size(&names); ++i) {
      listed.emplace_back(igraph_strvector_get(&names, i), VECTOR(types)[i] == IGRAPH_ATTRIBUTE_NUMERIC);
    }
    igraph_strvector_destroy(&names);
    igraph_vector_int_destroy(&types);
    return listed;
  }

  igraph_t graph_{};
  std::map<igraph_attribute_elemtype_t, Columns> columns_;
};

std::optional<Value> take(Attributes& attributes, const std::string& name) {
  auto entry = attributes.extract(name);
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

RemarkedGraph parse_gml(std::string_view text, const ReadOptions& options) {
  GmlGraph gml(text);
  Attributes whole = gml.attributes_of(IGRAPH_ATTRIBUTE_GRAPH, 0);
  whole.erase("directed");
  NamedBuilder builder(options, {.directed = igraph_is_directed(gml.get()),
                                 .multigraph = take(whole, "multigraph") == Value(int64_t{1}),
                                 .has_typed_ids = true});
  std::vector<Value> ids;
  for (igraph_integer_t node = 0; node < igraph_vcount(gml.get()); ++node) {
    Attributes attributes = gml.attributes_of(IGRAPH_ATTRIBUTE_VERTEX, node);
    const std::optional<Value> id = take(attributes, "id");
    if (!id) throw Error(ErrorKind::bad_text, "invalid GML: a node has no id");
    builder.add_node(ids.emplace_back(*id), Description::of(std::move(attributes), options.node_label));
  }
  for (igraph_integer_t edge = 0; edge < igraph_ecount(gml.get()); ++edge) {
    Attributes attributes = gml.attributes_of(IGRAPH_ATTRIBUTE_EDGE, edge);
    for (const char* structural : {"id", "source", "target"}) attributes.erase(structural);
    builder.add_edge(ids[IGRAPH_FROM(gml.get(), edge)], ids[IGRAPH_TO(gml.get(), edge)],
                     Description::of(std::move(attributes), options.edge_label));
  }
  builder.describe_graph(std::move(whole));
  RemarkedGraph result = builder.finish();
  if (!first_warning.empty())
    result.remark = first_warning + (result.remark.empty() ? "" : " Also, " + result.remark);
  return result;
}

}  // namespace
}  // namespace ged

void pg_ged_read_gml_task(std::string_view request, std::string& reply) {
  reply = ged::reply_on_document(request, ged::parse_gml);
}
