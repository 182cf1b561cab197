#pragma once

#include "core/formats/named_builder.hpp"
#include "protocol/task.hpp"

// Reading a document of one graph as a task, because the parsers cannot be interrupted.
namespace ged {

enum class DocumentFormat { graphml, gxl, gexf, gml };

inline constexpr TaskName kReadDocument{"", "read_document"};
// For GML, with the same request and result.
inline constexpr TaskName kReadGml{"pg_ged_gml", "pg_ged_read_gml_task"};

std::string document_request(DocumentFormat format, std::string_view text, const ReadOptions& options);

// Its result packs two texts: the remark, and the encoded graph.
Task read_document_task;

// The reply of such a task. Without a parser, it takes the one for the request's kind of XML.
using DocumentParser = RemarkedGraph (*)(std::string_view text, const ReadOptions& options);
std::string reply_on_document(std::string_view request, DocumentParser parse = nullptr);

}  // namespace ged

extern "C" [[gnu::visibility("default")]] ged::Task pg_ged_read_gml_task;
