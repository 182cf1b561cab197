#include "extension/readers/options.hpp"
#include "extension/readers/utf8.hpp"
#include "extension/server/tasks.hpp"
#include "protocol/document_task.hpp"

using namespace pg_ged;

namespace {

constexpr size_t kMostXmlBytes = 128 << 20;
// The XML parser cannot be interrupted. Up to this size it takes a few milliseconds; beyond, it runs in a child.
constexpr size_t kMostDirectXmlBytes = 256 << 10;

Datum graph_of_xml(FunctionCallInfo fcinfo, ged::DocumentFormat format) {
  const std::string_view content = bytes_of(PG_GETARG_DATUM(0));
  ged::ReadOptions options = read_options_of(fcinfo);
  return guarded([&] {
    if (content.size() > kMostXmlBytes) {
      throw ged::Error(ged::ErrorKind::limit_exceeded, "XML document is longer than 128 MB");
    }
    const std::string_view text = as_utf8(content);
    options = in_utf8(options);
    const std::string request = ged::document_request(format, text, options);
    const std::string result = text.size() <= kMostDirectXmlBytes
                                   ? run_here(ged::read_document_task, request)
                                   : run_isolated(ged::kReadDocument, request, "the XML document");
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

SQL_FUNCTION(graph_from_graphml) { return graph_of_xml(fcinfo, ged::DocumentFormat::graphml); }
SQL_FUNCTION(graph_from_gxl) { return graph_of_xml(fcinfo, ged::DocumentFormat::gxl); }
