#include "protocol/document_task.hpp"

#include "core/formats/reply.hpp"
#include "core/formats/xml.hpp"
#include "core/graph/codec.hpp"

namespace ged {
namespace {

DocumentParser xml_parser_of(DocumentFormat format) {
  return format == DocumentFormat::graphml ? parse_graphml : format == DocumentFormat::gxl ? parse_gxl : parse_gexf;
}

}  // namespace

std::string document_request(DocumentFormat format, std::string_view text, const ReadOptions& options) {
  return Packer()
      .value(format)
      .value(options)
      .text(options.node_label)
      .text(options.edge_label)
      .text(text)
      .finish();
}

void read_document_task(std::string_view request, std::string& reply) { reply = reply_on_document(request); }

std::string reply_on_document(std::string_view request, DocumentParser parse) {
  return reply_of([&] {
    Unpacker parts(request);
    const auto format = parts.value<DocumentFormat>();
    // The options' own views point into the sender's memory.
    auto options = parts.value<ReadOptions>();
    options.node_label = parts.text();
    options.edge_label = parts.text();
    const RemarkedGraph result = (parse != nullptr ? parse : xml_parser_of(format))(parts.text(), options);
    return Packer().text(result.remark).text(encode(result.graph)).finish();
  });
}

}  // namespace ged
