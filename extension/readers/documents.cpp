#include "extension/readers/options.hpp"
#include "extension/readers/utf8.hpp"
#include "extension/server/tasks.hpp"
#include "protocol/document_task.hpp"

using namespace pg_ged;

namespace {

constexpr size_t kMostDocumentBytes = 128 << 20;
// The XML parser cannot be interrupted. Up to this size it takes a few milliseconds; beyond, it runs in a child.
constexpr size_t kMostDirectXmlBytes = 256 << 10;

std::string run_document_task(ged::DocumentFormat format, std::string_view text, const ged::ReadOptions& options) {
  const std::string request = ged::document_request(format, text, options);
  if (format != ged::DocumentFormat::gml) {
    return text.size() <= kMostDirectXmlBytes ? run_here(ged::read_document_task, request)
                                              : run_isolated(ged::kReadDocument, request, "the XML document");
  }
  if (!is_installed(ged::kReadGml)) {
    throw ged::Error(ged::ErrorKind::unsupported, "pg_ged was built without igraph, so it cannot read GML",
                     "Install igraph's development files and build pg_ged again, or save the graph as GraphML.");
  }
  return run_isolated(ged::kReadGml, request, "the GML document");
}

Datum graph_of_document(FunctionCallInfo fcinfo, ged::DocumentFormat format) {
  const std::string_view content = bytes_of(PG_GETARG_DATUM(0));
  ged::ReadOptions options = read_options_of(fcinfo);
  return guarded([&] {
    if (content.size() > kMostDocumentBytes) {
      throw ged::Error(
          ged::ErrorKind::limit_exceeded,
          std::string(format == ged::DocumentFormat::gml ? "GML" : "XML") + " document is longer than 128 MB");
    }
    const std::string_view text = as_utf8(content);
    options = in_utf8(options);
    const std::string result = run_document_task(format, text, options);
    ged::Unpacker parts(result);
    const std::string remark(parts.text());
    const std::string_view encoded = parts.text();
    ged::Graph graph;
    ged::decode(encoded, graph);
    check_utf8(graph, ged::ErrorKind::bad_text);
    tell_remark(remark);
    return graph_datum(encoded);
  });
}

}  // namespace

SQL_FUNCTION(graph_from_graphml) { return graph_of_document(fcinfo, ged::DocumentFormat::graphml); }
SQL_FUNCTION(graph_from_gxl) { return graph_of_document(fcinfo, ged::DocumentFormat::gxl); }
SQL_FUNCTION(graph_from_gexf) { return graph_of_document(fcinfo, ged::DocumentFormat::gexf); }
SQL_FUNCTION(graph_from_gml) { return graph_of_document(fcinfo, ged::DocumentFormat::gml); }
