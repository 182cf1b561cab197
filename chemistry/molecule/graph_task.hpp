#pragma once

#include "core/formats/reply.hpp"
#include "core/graph/codec.hpp"

namespace ged {

// The reply of a task whose request is an encoded graph.
inline std::string reply_on_graph(std::string_view request, std::string (*work)(const Graph&)) {
  return reply_of([&] {
    Graph graph;
    decode(request, graph);
    return work(graph);
  });
}

}  // namespace ged
