#pragma once

#include "core/formats/named_builder.hpp"

// Readers of UTF-8 documents that hold one graph. They open no file and expand no declared entity.
// The XML parser does not poll, and takes up to 20 times the document's size in memory.
// A character reference can leave a label that is not UTF-8.
namespace ged {

RemarkedGraph parse_graphml(std::string_view text, const ReadOptions& options);
RemarkedGraph parse_gxl(std::string_view text, const ReadOptions& options);
RemarkedGraph parse_gexf(std::string_view text, const ReadOptions& options);

}  // namespace ged
