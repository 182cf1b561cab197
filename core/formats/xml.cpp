#include "core/formats/xml.hpp"

#include <charconv>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "core/formats/lines.hpp"
#include "core/graph/json_events.hpp"

namespace ged {
namespace {

using Element = pugi::xml_node;

[[noreturn]] void refuse_xml(const std::string& cause, const char* hint = "") {
  throw Error(ErrorKind::bad_text, cause, hint);
}

// Without the prefix of its namespace.
std::string_view tag_of(Element element) {
  const std::string_view name = element.type() == pugi::node_element ? element.name() : "";
  return name.substr(name.find(':') + 1);
}

template <class Visit>
void for_each_child(Element parent, std::string_view tag, Visit visit) {
  for (const Element child : parent.children()) {
    poll();
    if (tag_of(child) == tag) visit(child);
  }
}

std::string_view required(Element element, const char* attribute) {
  const pugi::xml_attribute found = element.attribute(attribute);
  if (!found) refuse_xml("a <" + printable(tag_of(element)) + "> has no " + quote(attribute));
  return found.value();
}

bool is_element(Element node) { return node.type() == pugi::node_element; }

// Comments and CDATA sections cut a text into pieces. The text of child elements is left out.
std::string text_in(Element element) {
  std::string text;
  for (const Element piece : element.children()) text += piece.value();
  return std::string(trimmed(text));
}

// Markup could be a text's styling as well as several values, such as <x>1</x><y>2</y>.
std::string plain_text_in(Element element, std::string_view attribute) {
  if (const Element markup = element.find_child(is_element)) {
    refuse_xml("attribute " + quote(attribute) + " holds the element <" + printable(tag_of(markup)) +
                   ">, so it cannot be a label",
               "A label is plain text. To keep markup as text, put it in a CDATA section.");
  }
  return text_in(element);
}

// Digit by digit, since an integer may be longer than any machine's.
std::string label_of_integer(const std::string& text) {
  const std::string_view digits =
      std::string_view(text).substr(text.starts_with('+') || text.starts_with('-') ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) return text;
  const size_t first = digits.find_first_not_of('0');
  return first == std::string::npos ? "0"
                                    : std::string(text.starts_with('-') ? "-" : "").append(digits.substr(first));
}

std::string label_of_real(const std::string& text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto read =
      std::from_chars(text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0), end, number);
  if (read.ec != std::errc() || read.ptr != end) return text;
  char digits[kMaxLabelBytes];
  const auto written = std::to_chars(digits, std::end(digits), number + 0.0, std::chars_format::fixed);
  return written.ec == std::errc() ? std::string(digits, written.ptr) : text;
}

// A value as a label: +1.0, 01 and 1e0 are one number, and True is true, as they are in JSON.
std::string label_of_value(const std::string& text, std::string_view type_name) {
  const std::string type = lower_case(type_name);
  if (type == "boolean" || type == "bool") return text == "1" ? "true" : text == "0" ? "false" : lower_case(text);
  if (type == "int" || type == "integer" || type == "long") return label_of_integer(text);
  return type == "float" || type == "double" ? label_of_real(text) : text;
}

std::optional<Value> value_of_text(const std::string& text, std::string_view type_name) {
  if (text.empty()) return std::nullopt;
  const std::string type = lower_case(type_name);
  if (type == "boolean" || type == "bool") {
    const std::string truth = label_of_value(text, type);
    if (truth == "true" || truth == "false") return truth == "true";
  }
  const bool is_number =
      type == "int" || type == "integer" || type == "long" || type == "float" || type == "double";
  return is_number ? parse_number(text).value_or(text) : text;
}

// An attribute that is no label. Markup is kept as text, and an element with nothing in it is a missing value.
std::optional<Value> value_in_element(Element element, std::string_view type_name) {
  if (element.find_child(is_element)) {
    std::ostringstream markup;
    for (const Element piece : element.children()) piece.print(markup, "", pugi::format_raw);
    return markup.str();
  }
  return value_of_text(text_in(element), type_name);
}

[[noreturn]] void refuse_xml_at(std::string_view text, size_t offset, const std::string& cause) {
  Lines lines(text.substr(0, offset + 1));
  while (lines.next()) continue;
  refuse_xml("invalid XML at line " + std::to_string(std::max<int64_t>(lines.number(), 1)) + ": " + cause);
}

// pugixml ends a text at &#0;, and takes the low bits of a number that is too large.
void check_character_references(std::string_view text) {
  constexpr uint32_t kLastCharacter = 0x10ffff;
  if (text.find("&#") == std::string::npos) return;
  for (size_t at = 0; at < text.size(); ++at) {
    poll();
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("<![CDATA[") || rest.starts_with("<!--")) {
      at = std::min(text.find(rest[2] == '[' ? "]]>" : "-->", at), text.size());
    } else if (rest.starts_with("&#")) {
      const bool is_hex = rest.starts_with("&#x");
      uint32_t code = 0;
      const auto read =
          std::from_chars(rest.data() + (is_hex ? 3 : 2), rest.data() + rest.size(), code, is_hex ? 16 : 10);
      if (read.ec == std::errc::invalid_argument || (code != 0 && code <= kLastCharacter)) continue;
      refuse_xml_at(text, at, quote(rest.substr(0, read.ptr - rest.data() + 1)) + " is no character of XML");
    }
  }
}

// Parses the document, and returns its one <graph>.
Element load_graph(pugi::xml_document& document, std::string_view text, std::string_view root_tag) {
  const pugi::xml_parse_result result = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_doctype, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) refuse_xml_at(text, result.offset, result.description());
  check_character_references(text);
  std::vector<Element> graphs;
  for (const Element top : document.children()) {
    if (top.type() == pugi::node_doctype && std::string_view(top.value()).find("<!ENTITY") != std::string::npos) {
      refuse_xml("the document declares entities, which are never expanded", "Write their text in place.");
    }
    if (top.type() == pugi::node_element && tag_of(top) != root_tag) {
      refuse_xml("the root element is <" + printable(tag_of(top)) + ">, not <" + std::string(root_tag) + ">",
                 "graph_from_graphml reads <graphml>, graph_from_gxl <gxl>, and graph_from_gexf <gexf>.");
    }
    for_each_child(top, "graph", [&](Element graph) { graphs.push_back(graph); });
  }
  if (graphs.size() != 1) {
    refuse_xml("the document has " + std::to_string(graphs.size()) + " graphs", "Give one <graph> at a time.");
  }
  return graphs.front();
}

// What sets GraphML and GXL apart, besides attributes.
struct XmlDialect {
  const char* source;
  const char* target;
  const char* edge_direction;
  const char* hyperedge;
  bool is_directed_by_default;
};

// describe(element, wanted) gives its description, with the attribute `wanted` as the label.
template <class Describe>
RemarkedGraph build_from_xml(Element graph, const XmlDialect& dialect, const ReadOptions& options,
                             Describe describe) {
  const auto refuse_nesting = [](Element) {
    refuse_xml("the graph has a graph nested in it", "Ungroup the nodes.");
  };
  const auto is_directed = [&](Element edge) {
    return edge.attribute(dialect.edge_direction).as_bool(dialect.is_directed_by_default);
  };
  const auto id_in = [](Element element, const char* attribute) {
    return Value(std::string(required(element, attribute)));
  };
  for_each_child(graph, dialect.hyperedge, [](Element) { refuse_xml("the graph has a hyperedge"); });
  for_each_child(graph, "locator", [](Element) { refuse_xml("the graph is only a <locator> of another file"); });
  NamedBuilder builder(
      options, {.directed = is_directed(graph.find_child([](Element child) { return tag_of(child) == "edge"; }))});
  for_each_child(graph, "node", [&](Element node) {
    for_each_child(node, "graph", refuse_nesting);
    for_each_child(node, "locator", refuse_nesting);
    builder.add_node(id_in(node, "id"), describe(node, options.node_label));
  });
  for_each_child(graph, "edge", [&](Element edge) {
    for_each_child(edge, "graph", refuse_nesting);
    builder.check_direction(is_directed(edge));
    builder.add_edge(id_in(edge, dialect.source), id_in(edge, dialect.target), describe(edge, options.edge_label));
  });
  builder.describe_graph(describe(graph, "").attributes);
  return builder.finish();
}

// The <key> declarations of a GraphML document.
class GraphmlKeys {
 public:
  explicit GraphmlKeys(Element root) {
    for_each_child(root, "key", [&](Element element) {
      const Key key{element.attribute("attr.name").as_string(element.attribute("id").value()),
                    element.attribute("attr.type").value(), !element.attribute("yfiles.type").empty()};
      keys_[required(element, "id")] = key;
      for_each_child(element, "default", [&](Element value) {
        if (!key.is_graphics) defaults_.push_back({element.attribute("for").as_string("all"), key, value});
      });
    });
  }

  Description describe(Element element, std::string_view wanted) const {
    Description description;
    const auto take = [&](const Key& key, Element holder) {
      if (!wanted.empty() && key.name == wanted) {
        description.label = label_of_value(plain_text_in(holder, key.name), key.type);
      } else if (std::optional<Value> value = value_in_element(holder, key.type)) {
        description.attributes.insert_or_assign(std::string(key.name), std::move(*value));
      }
    };
    const std::string_view tag = tag_of(element);
    for (const auto& [domain, key, value] : defaults_) {
      poll();
      if (domain == tag || (domain == "all" && tag != "graph")) take(key, value);
    }
    // yEd keeps the text that it shows among the shapes and colours. Data of that name comes later, and wins.
    for_each_child(element, "data", [&](Element data) {
      if (!key_of(data).is_graphics) return;
      const Element shown = data.find_node([](Element part) { return tag_of(part).ends_with("Label"); });
      if (shown && wanted == "label") description.label = text_in(shown);
      if (shown && wanted != "label") description.attributes["label"] = text_in(shown);
    });
    for_each_child(element, "data", [&](Element data) {
      if (const Key key = key_of(data); !key.is_graphics) take(key, data);
    });
    return description;
  }

 private:
  struct Key {
    std::string_view name;
    std::string_view type;
    bool is_graphics;
  };
  struct Default {
    std::string_view domain;
    Key key;
    Element value;
  };

  Key key_of(Element data) const {
    const std::string_view id = required(data, "key");
    const auto declared = keys_.find(id);
    return declared != keys_.end() ? declared->second : Key{id, "", false};
  }

  std::map<std::string_view, Key> keys_;
  std::vector<Default> defaults_;
};

// The value comes after the attribute's own <type> and <attr> elements.
std::vector<Element> gxl_values_in(Element parent) {
  std::vector<Element> values;
  for (const Element child : parent.children()) {
    if (is_element(child) && tag_of(child) != "type" && tag_of(child) != "attr") values.push_back(child);
  }
  return values;
}

bool is_gxl_list(Element value) {
  const std::string_view type = tag_of(value);
  return type == "seq" || type == "set" || type == "bag" || type == "tup";
}

std::string address_of(Element locator) {
  const pugi::xml_attribute address = locator.find_attribute(
      [](pugi::xml_attribute candidate) { return std::string_view(candidate.name()).ends_with(":href"); });
  return std::string(address ? address.value() : required(locator, "href"));
}

std::string label_of_gxl_attribute(Element attribute, std::string_view name) {
  const std::vector<Element> values = gxl_values_in(attribute);
  if (values.empty()) return text_in(attribute);
  if (values.size() > 1 || is_gxl_list(values.front())) {
    refuse_xml("attribute " + quote(name) + " holds several values, so it cannot be a label");
  }
  const std::string_view type = tag_of(values.front());
  return type == "locator" ? address_of(values.front()) : label_of_value(plain_text_in(values.front(), name), type);
}

// The collector refuses deep nesting, which ends the recursion.
void collect_gxl_values(const std::vector<Element>& values, bool as_list, ValueCollector& collector) {
  if (as_list) collector.open(JsonEvents::Container::array);
  for (const Element value : values) {
    if (is_gxl_list(value)) {
      collect_gxl_values(gxl_values_in(value), true, collector);
    } else {
      collector.scalar(tag_of(value) == "locator" ? address_of(value) : value_in_element(value, tag_of(value)));
    }
  }
  if (as_list) collector.close();
}

Description describe_in_gxl(Element element, std::string_view wanted) {
  Description description;
  for_each_child(element, "attr", [&](Element attribute) {
    const std::string_view name = required(attribute, "name");
    if (!wanted.empty() && name == wanted) {
      description.label = label_of_gxl_attribute(attribute, name);
      return;
    }
    std::vector<Element> values = gxl_values_in(attribute);
    ValueCollector collector;
    if (values.empty() && !text_in(attribute).empty()) collector.scalar(text_in(attribute));
    collect_gxl_values(values, values.size() > 1, collector);
    if (std::optional<Value> value = collector.take())
      description.attributes.insert_or_assign(std::string(name), std::move(*value));
  });
  return description;
}

template <class Visit>
void for_each_grandchild(Element parent, std::string_view list, std::string_view tag, Visit visit) {
  for_each_child(parent, list, [&](Element child) { for_each_child(child, tag, visit); });
}

// The <attribute> declarations of a GEXF document, for nodes or for edges.
class GexfColumns {
 public:
  GexfColumns(Element graph, std::string_view elements) {
    for_each_child(graph, "attributes", [&](Element list) {
      if (list.attribute("class").value() != elements) return;
      for_each_child(list, "attribute", [&](Element declared) {
        const std::string_view id = required(declared, "id");
        const Column column{declared.attribute("title").as_string(declared.attribute("id").value()),
                            declared.attribute("type").value()};
        columns_[id] = column;
        for_each_child(declared, "default", [&](Element value) { put(defaults_, column, text_in(value)); });
      });
    });
  }

  Attributes attributes_of(Element element) const {
    Attributes attributes = defaults_;
    for (const char* name : {"label", "kind", "pid", "start", "end"})
      put(attributes, {name, ""}, element.attribute(name).value());
    put(attributes, {"weight", "double"}, element.attribute("weight").value());
    // Places, sizes and colours get the names that they have in Gephi's GraphML.
    for (const Element look : element.children()) {
      poll();
      if (tag_of(look) == "size") put(attributes, {"size", "double"}, look.attribute("value").value());
      if (tag_of(look) != "position" && tag_of(look) != "color") continue;
      for (const char* name : {"x", "y", "z", "r", "g", "b"})
        put(attributes, {name, "double"}, look.attribute(name).value());
    }
    std::set<std::string_view> given;
    for_each_grandchild(element, "attvalues", "attvalue", [&](Element value) {
      const std::string_view id = required(value, value.attribute("id").empty() ? "for" : "id");
      const auto declared = columns_.find(id);
      const Column column = declared != columns_.end() ? declared->second : Column{id, ""};
      if (!given.insert(id).second)
        refuse_xml("attribute " + quote(column.title) + " has several values",
                   "Export the graph at one moment of its time.");
      put(attributes, column, required(value, "value"));
    });
    return attributes;
  }

 private:
  struct Column {
    std::string_view title;
    std::string_view type;
  };

  static void put(Attributes& attributes, const Column& column, std::string_view text) {
    if (std::optional<Value> value = value_of_text(std::string(trimmed(text)), column.type))
      attributes.insert_or_assign(std::string(column.title), std::move(*value));
  }

  std::map<std::string_view, Column> columns_;
  Attributes defaults_;
};

}  // namespace

RemarkedGraph parse_gexf(std::string_view text, const ReadOptions& options) {
  pugi::xml_document document;
  const Element graph = load_graph(document, text, "gexf");
  const char* usual_type = graph.attribute("defaultedgetype").as_string("undirected");
  const auto type_of = [&](Element edge) { return std::string_view(edge.attribute("type").as_string(usual_type)); };
  bool is_directed = false;
  bool has_edges = false;
  bool has_weights = false;
  for_each_grandchild(graph, "edges", "edge", [&](Element edge) {
    has_edges = true;
    is_directed |= type_of(edge) == "directed";
    has_weights |= !edge.attribute("weight").empty();
  });
  is_directed |= !has_edges && type_of({}) == "directed";
  NamedBuilder builder(options, {.directed = is_directed});
  const auto id_in = [](Element element, const char* attribute) {
    return Value(std::string(required(element, attribute)));
  };
  const GexfColumns node_columns(graph, "node");
  for_each_grandchild(graph, "nodes", "node", [&](Element node) {
    for_each_child(node, "nodes",
                   [](Element) { refuse_xml("the graph has a graph nested in it", "Ungroup the nodes."); });
    builder.add_node(id_in(node, "id"), Description::of(node_columns.attributes_of(node), options.node_label));
  });
  const GexfColumns edge_columns(graph, "edge");
  for_each_grandchild(graph, "edges", "edge", [&](Element edge) {
    Attributes attributes = edge_columns.attributes_of(edge);
    // Gephi leaves out a weight of 1.
    if (has_weights) attributes.try_emplace("weight", int64_t{1});
    const Description description = Description::of(std::move(attributes), options.edge_label);
    const bool is_mutual = type_of(edge) == "mutual";
    if (!is_mutual) builder.check_direction(type_of(edge) == "directed");
    builder.add_edge(id_in(edge, "source"), id_in(edge, "target"), description);
    if (is_mutual) builder.add_edge(id_in(edge, "target"), id_in(edge, "source"), description);
  });
  return builder.finish();
}

RemarkedGraph parse_graphml(std::string_view text, const ReadOptions& options) {
  pugi::xml_document document;
  const Element graph = load_graph(document, text, "graphml");
  const GraphmlKeys keys(graph.parent());
  const std::string_view mode = graph.attribute("edgedefault").as_string("undirected");
  return build_from_xml(graph, {"source", "target", "directed", "hyperedge", mode != "undirected"}, options,
                        [&](Element element, std::string_view wanted) { return keys.describe(element, wanted); });
}

// Without an edgemode, GXL takes edges as directed.
RemarkedGraph parse_gxl(std::string_view text, const ReadOptions& options) {
  pugi::xml_document document;
  const Element graph = load_graph(document, text, "gxl");
  const std::string_view mode = graph.attribute("edgemode").value();
  const bool is_directed = mode != "undirected" && mode != "defaultundirected";
  return build_from_xml(graph, {"from", "to", "isdirected", "rel", is_directed}, options, describe_in_gxl);
}

}  // namespace ged
