#pragma once

#include "core/formats/named_builder.hpp"
#include "protocol/task.hpp"

// Reading a document of one graph as a task, because the XML parser cannot be interrupted.
namespace ged {

enum class DocumentFormat { graphml, gxl };

inline constexpr TaskName kReadDocument{"", "read_document"};

std::string document_request(DocumentFormat format, std::string_view text, const ReadOptions& options);

// Its result packs two texts: the remark, and the encoded graph.
Task read_document_task;

}  // namespace ged
