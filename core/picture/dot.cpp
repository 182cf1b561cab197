#include "core/picture/scene.hpp"

#include "core/interrupt.hpp"

namespace ged {
namespace {

// Graphviz expands character references in a label, and then escapes such as \N.
std::string dot_text(const char* key, std::string_view label) {
  std::string text = std::string(key) + "=\"";
  for (const char c : escaped_label(label)) text.append(c == '\\' ? 2 : 1, c);
  return text + '"';
}

std::string dot_colours(Mark mark) {
  const MarkStyle& style = style_of(mark);
  if (mark == Mark::kept) return "";
  return std::string(", class=") + style.name + ", color=\"" + style.line + "\", fillcolor=\"" + style.fill +
         "\", penwidth=3";
}

void write_cluster(const MarkedGraph& side, const std::string& name, bool in_digraph, std::string& dot) {
  const Graph& graph = *side.graph;
  const auto annotations = Annotations::of(graph);
  const auto id = [&](int node) { return name + std::to_string(node); };
  dot += "  subgraph cluster_" + name + " {\n    label=" + name + ";\n";
  for (int node = 0; node < graph.node_count(); ++node) {
    poll();
    dot += "    " + id(node) + " [" + dot_text("label", graph.name_of(node)) + dot_colours(side.nodes[node]);
    if (!annotations.names.empty()) dot += ", " + dot_text("xlabel", text_of(annotations.names[node]));
    if (!annotations.of_node(node).empty())
      dot += ", " + dot_text("tooltip", describe_node(graph, annotations, node));
    dot += "];\n";
  }
  for (int number = 0; number < graph.edge_count(); ++number) {
    poll();
    const Edge& edge = graph.edges[number];
    dot += "    " + id(edge.source()) + (in_digraph ? " -> " : " -- ") + id(edge.target()) + " [" +
           dot_text("label", graph.edge_names[edge.label]) + dot_colours(side.edges[number]);
    if (in_digraph && !graph.directed) dot += ", dir=none";
    if (!annotations.of_edge(number).empty())
      dot += ", " + dot_text("tooltip", describe_edge(graph, annotations, number));
    dot += "];\n";
  }
  dot += "  }\n";
}

}  // namespace

std::string format_dot(const Scene& scene) {
  const bool is_digraph = scene.sides[0].graph->directed || scene.sides[1].graph->directed;
  std::string dot = std::string(is_digraph ? "di" : "") +
                    "graph edit_path {\n  graph [fontname=Helvetica, color=\"#cccccc\", label=<" + scene.caption +
                    "  ";
  for (const Mark mark : {Mark::deleted, Mark::relabelled, Mark::inserted}) {
    dot += std::string("  <font color=\"") + style_of(mark).line + "\">" + style_of(mark).name + "</font>";
  }
  const std::string colour = std::string("fontname=Helvetica, color=\"") + style_of(Mark::kept).line + '"';
  dot += ">];\n  node [" + colour + ", style=filled, fillcolor=white, width=0.4, height=0.4, margin=0.03];\n";
  dot += "  edge [" + colour + ", fontsize=11];\n";
  write_cluster(scene.sides[0], "a", is_digraph, dot);
  write_cluster(scene.sides[1], "b", is_digraph, dot);
  return dot + "}\n";
}

}  // namespace ged
