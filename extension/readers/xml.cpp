#include "core/formats/xml.hpp"

#include "extension/readers/options.hpp"
#include "extension/readers/utf8.hpp"
#include "extension/server/child_process.hpp"

using namespace pg_ged;

namespace {

constexpr size_t kMostXmlBytes = 128 << 20;
// The XML parser cannot be interrupted. Up to this size it takes a few milliseconds; beyond, it runs in a child.
constexpr size_t kMostDirectXmlBytes = 256 << 10;

Datum graph_of_xml(FunctionCallInfo fcinfo, decltype(ged::parse_graphml) parse) {
  const std::string_view content = bytes_of(PG_GETARG_DATUM(0));
  ged::ReadOptions options = read_options_of(fcinfo);
  return guarded([&] {
    if (content.size() > kMostXmlBytes) {
      throw ged::Error(ged::ErrorKind::limit_exceeded, "XML document is longer than 128 MB");
    }
    const std::string_view text = as_utf8(content);
    options = in_utf8(options);
    const auto read = [&] {
      const ged::RemarkedGraph result = parse(text, options);
      check_utf8(result.graph, ged::ErrorKind::bad_text);
      return result.remark + '\0' + ged::encode(result.graph);
    };
    const std::string both =
        text.size() <= kMostDirectXmlBytes ? read() : run_in_child_process(read, "the XML document");
    const size_t end = both.find('\0');
    tell_remark(both.substr(0, end));
    return graph_datum(std::string_view(both).substr(end + 1));
  });
}

}  // namespace

SQL_FUNCTION(graph_from_graphml) { return graph_of_xml(fcinfo, ged::parse_graphml); }
SQL_FUNCTION(graph_from_gxl) { return graph_of_xml(fcinfo, ged::parse_gxl); }
