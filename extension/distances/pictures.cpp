#include "chemistry/drawing/interface.hpp"
#include "core/picture/dot.hpp"
#include "core/picture/svg.hpp"
#include "extension/distances/pair_call.hpp"
#include "extension/server/tasks.hpp"

using namespace pg_ged;

namespace {

constexpr int kMostDrawingSeconds = 10;

// Empty if RDKit is missing or cannot draw these graphs, which can then still be drawn as circles and lines.
std::string svg_of_molecules(const ged::Scene& scene) {
  for (const ged::MarkedGraph& side : scene.sides) {
    // RDKit takes long over a tangle of rings, and a formula with so many would be unreadable.
    const ged::Graph& graph = *side.graph;
    if (!graph.is_simple()) return "";
    if (graph.node_count() > ged::kMostDrawnNodes || graph.edge_count() > 2 * graph.node_count()) return "";
  }
  if (!is_installed(ged::kDrawMolecules)) return "";
  try {
    return run_isolated(ged::kDrawMolecules, ged::drawing_request(scene), "the drawing", kMostDrawingSeconds);
  } catch (const ged::Error& error) {
    if (error.kind() == ged::ErrorKind::unsupported) throw;
    return "";
  }
}

std::string svg_of(const ged::Scene& scene) {
  const std::string molecules = svg_of_molecules(scene);
  return molecules.empty() ? ged::format_svg(scene) : molecules;
}

Datum picture_of_path(FunctionCallInfo fcinfo, std::string (*format)(const ged::Scene&)) {
  return with_solution(fcinfo, [&](const Pair& pair, const ged::Solution& solution) {
    const ged::Problem problem = pair.problem();
    const double distance = pair.costs.to_distance(solution.upper);
    const std::string picture = format(ged::scene_of(problem, solution.mapping, distance));
    return call_server([&] { return text_of_label(picture); });
  });
}

}  // namespace

SQL_FUNCTION(ged_path_svg) { return picture_of_path(fcinfo, svg_of); }
SQL_FUNCTION(ged_path_dot) { return picture_of_path(fcinfo, ged::format_dot); }
