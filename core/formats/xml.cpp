#include "core/formats/xml.hpp"

#include <charconv>
#include <pugixml.hpp>

#include "core/formats/lines.hpp"
#include "core/interrupt.hpp"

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
                 "graph_from_graphml reads <graphml>, and graph_from_gxl reads <gxl>.");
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
  // Why edges are directed unless they say otherwise; empty if they are not.
  std::string default_direction;
};

template <class AttributesOf>
RemarkedGraph build_from_xml(Element graph, const XmlDialect& dialect, const ReadOptions& options,
                             AttributesOf attributes_of) {
  const auto refuse_nesting = [](Element) {
    refuse_xml("the graph has a graph nested in it", "Ungroup the nodes.");
  };
  for_each_child(graph, dialect.hyperedge, [](Element) { refuse_xml("the graph has a hyperedge"); });
  for_each_child(graph, "locator", [](Element) { refuse_xml("the graph is only a <locator> of another file"); });
  NamedBuilder builder(options);
  for_each_child(graph, "node", [&](Element node) {
    for_each_child(node, "graph", refuse_nesting);
    for_each_child(node, "locator", refuse_nesting);
    Attributes attributes = attributes_of(node, options.node_label);
    if (!attributes.label && options.node_label == "id") attributes.label = required(node, "id");
    builder.add_node(required(node, "id"), attributes);
  });
  for_each_child(graph, "edge", [&](Element edge) {
    for_each_child(edge, "graph", refuse_nesting);
    const pugi::xml_attribute direction = edge.attribute(dialect.edge_direction);
    if (direction.as_bool()) builder.note_direction("an edge has " + std::string(direction.name()) + "=\"true\"");
    if (!direction && !dialect.default_direction.empty()) builder.note_direction(dialect.default_direction);
    builder.add_edge(required(edge, dialect.source), required(edge, dialect.target),
                     attributes_of(edge, options.edge_label));
  });
  return builder.finish();
}

// The <key> declarations of a GraphML document.
class GraphmlKeys {
 public:
  GraphmlKeys(Element root, const ReadOptions& options) {
    for_each_child(root, "key", [&](Element element) {
      const Key key{element.attribute("attr.name").as_string(element.attribute("id").value()),
                    element.attribute("attr.type").value(), !element.attribute("yfiles.type").empty()};
      keys_[required(element, "id")] = key;
      const std::string_view domain = element.attribute("for").as_string("all");
      for_each_child(element, "default", [&](Element value) {
        const auto label = [&] { return label_of_value(plain_text_in(value, key.name), key.type); };
        if (key.name == options.node_label && (domain == "node" || domain == "all")) node_default_ = label();
        if (key.name == options.edge_label && (domain == "edge" || domain == "all")) edge_default_ = label();
      });
    });
  }

  Attributes attributes_of(Element element, std::string_view wanted) const {
    Attributes attributes;
    std::optional<std::string> caption;
    for_each_child(element, "data", [&](Element data) {
      const std::string_view id = required(data, "key");
      const auto declared = keys_.find(id);
      const Key key = declared != keys_.end() ? declared->second : Key{id, "", false};
      if (key.is_graphics) {
        // yEd keeps the text that it shows among the shapes and colours.
        const Element shown = data.find_node([](Element part) { return tag_of(part).ends_with("Label"); });
        if (wanted == "label" && shown) caption = text_in(shown);
        if (shown) attributes.note_other("label");
      } else if (key.name == wanted) {
        attributes.label = label_of_value(plain_text_in(data, key.name), key.type);
      } else {
        attributes.note_other(key.name);
      }
    });
    if (!attributes.label)
      attributes.label = caption ? caption : tag_of(element) == "node" ? node_default_ : edge_default_;
    return attributes;
  }

 private:
  struct Key {
    std::string_view name;
    std::string_view type;
    bool is_graphics;
  };

  std::map<std::string_view, Key> keys_;
  std::optional<std::string> node_default_;
  std::optional<std::string> edge_default_;
};

// The value comes after the attribute's own <type> and <attr> elements.
std::string label_of_gxl_attribute(Element attribute, std::string_view name) {
  std::vector<Element> values;
  for (const Element child : attribute.children()) {
    if (is_element(child) && tag_of(child) != "type" && tag_of(child) != "attr") values.push_back(child);
  }
  if (values.empty()) return text_in(attribute);
  const std::string_view type = tag_of(values.front());
  if (values.size() > 1 || type == "seq" || type == "set" || type == "bag" || type == "tup") {
    refuse_xml("attribute " + quote(name) + " holds several values, so it cannot be a label");
  }
  if (type != "locator") return label_of_value(plain_text_in(values.front(), name), type);
  const pugi::xml_attribute address = values.front().find_attribute(
      [](pugi::xml_attribute candidate) { return std::string_view(candidate.name()).ends_with(":href"); });
  return std::string(address ? address.value() : required(values.front(), "href"));
}

Attributes gxl_attributes_of(Element element, std::string_view wanted) {
  Attributes attributes;
  for_each_child(element, "attr", [&](Element attribute) {
    const std::string_view name = required(attribute, "name");
    if (name != wanted) return attributes.note_other(name);
    attributes.label = label_of_gxl_attribute(attribute, name);
  });
  return attributes;
}

}  // namespace

RemarkedGraph parse_graphml(std::string_view text, const ReadOptions& options) {
  pugi::xml_document document;
  const Element graph = load_graph(document, text, "graphml");
  const GraphmlKeys keys(graph.parent(), options);
  const std::string_view mode = graph.attribute("edgedefault").as_string("undirected");
  const XmlDialect dialect{"source", "target", "directed", "hyperedge",
                           mode == "undirected" ? "" : "it has edgedefault=" + quote(mode)};
  return build_from_xml(graph, dialect, options, [&](Element element, std::string_view wanted) {
    return keys.attributes_of(element, wanted);
  });
}

RemarkedGraph parse_gxl(std::string_view text, const ReadOptions& options) {
  pugi::xml_document document;
  const Element graph = load_graph(document, text, "gxl");
  const std::string_view mode = graph.attribute("edgemode").value();
  XmlDialect dialect{"from", "to", "isdirected", "rel", ""};
  if (mode != "undirected" && mode != "defaultundirected") {
    dialect.default_direction =
        mode.empty() ? "it has no edgemode, which GXL takes as directed" : "it has edgemode=" + quote(mode);
  }
  return build_from_xml(graph, dialect, options, gxl_attributes_of);
}

}  // namespace ged
