#include "chemistry/drawing/interface.hpp"
#include "core/formats/reply.hpp"
#include "core/picture/dot.hpp"
#include "core/picture/svg.hpp"
#include "extension/distances/pair_call.hpp"
#include "extension/server/child_process.hpp"
#include "extension/server/optional_module.hpp"

using namespace pg_ged;

namespace {

constexpr int kMostDrawingSeconds = 10;

// Empty if RDKit is missing or cannot draw these graphs, which can then still be drawn as circles and lines.
std::string svg_of_molecules(const ged::Scene& scene) {
  for (const ged::MarkedGraph& side : scene.sides) {
    // RDKit takes long over a tangle of rings, and a formula with so many would be unreadable.
    const ged::Graph& graph = *side.graph;
    if (graph.node_count() > ged::kMostDrawnNodes || graph.edge_count() > 2 * graph.node_count()) return "";
  }
  static ged::DrawMolecules* draw = nullptr;
  if (draw == nullptr) draw = load_optional_function<ged::DrawMolecules>("pg_ged_drawing", "pg_ged_draw_molecules");
  if (draw == nullptr) return "";
  const auto work = [&] {
    std::string reply;
    draw(scene, reply);
    return ged::open_reply(reply);
  };
  try {
    return run_in_child_process(work, "the drawing", kMostDrawingSeconds);
  } catch (const ged::Error&) {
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
    const double distance = pair.costs.to_distance(problem.cost_of(solution.mapping));
    const std::string picture = format(ged::scene_of(problem, solution.mapping, distance));
    return call_server([&] { return text_of_label(picture); });
  });
}

}  // namespace

SQL_FUNCTION(ged_path_svg) { return picture_of_path(fcinfo, svg_of); }
SQL_FUNCTION(ged_path_dot) { return picture_of_path(fcinfo, ged::format_dot); }
