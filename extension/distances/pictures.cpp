#include "chemistry/drawing/interface.hpp"
#include "core/picture/scene.hpp"
#include "core/picture/svg.hpp"
#include "extension/distances/pair_call.hpp"
#include "extension/server/conversions.hpp"
#include "extension/server/tasks.hpp"

using namespace pg_ged;

namespace {

constexpr int kMostDrawingSeconds = 10;
constexpr size_t kMostSheetCells = 1000;
constexpr size_t kMostSheetBytes = 128 << 20;

// Empty if RDKit is missing or cannot draw these graphs, which can then still be drawn as circles and lines.
std::string drawn_by_rdkit(ged::TaskName task, const ged::Scene& scene) {
  for (const ged::MarkedGraph& side : scene.sides) {
    // RDKit takes long over a tangle of rings, and a formula with so many would be unreadable.
    const ged::Graph& graph = *side.graph;
    if (!graph.is_simple()) return "";
    if (graph.node_count() > ged::kMostDrawnNodes || graph.edge_count() > 2 * graph.node_count()) return "";
  }
  if (!is_installed(task)) return "";
  try {
    return run_isolated(task, ged::drawing_request(scene), "the drawing", kMostDrawingSeconds);
  } catch (const ged::Error& error) {
    if (error.kind() == ged::ErrorKind::unsupported) throw;
    return "";
  }
}

std::string svg_of(const ged::Scene& scene) {
  const std::string molecules = drawn_by_rdkit(ged::kDrawMolecules, scene);
  return molecules.empty() ? ged::format_svg(scene) : molecules;
}

ged::Panel panel_of_second(const ged::Scene& scene) {
  const std::string molecule = drawn_by_rdkit(ged::kDrawPanel, scene);
  if (molecule.empty()) return ged::panel_of(scene.sides[1]);
  ged::Unpacker parts(molecule);
  return {parts.value<int>(), parts.value<int>(), std::string(parts.text())};
}

ged::Panel panel_alone(std::string_view encoded) {
  ged::Graph graph;
  ged::decode(encoded, graph);
  return panel_of_second({{ged::unmarked(graph), ged::unmarked(graph)}, {}, ""});
}

// The state of graph_grid_svg.
class Sheet {
 public:
  void add(ged::Panel panel, std::string_view caption) {
    bytes_ += panel.elements.size() + caption.size();
    if (cells_.size() == kMostSheetCells || bytes_ > kMostSheetBytes) {
      throw ged::Error(ged::ErrorKind::limit_exceeded,
                       "a sheet has more than " + std::to_string(kMostSheetCells) + " graphs, or 128 MB",
                       "Put a LIMIT in a subquery, or make several sheets with GROUP BY.");
    }
    cells_.push_back({std::move(panel), std::string(as_utf8(caption))});
  }
  std::string svg() const { return ged::format_sheet(cells_); }

 private:
  std::vector<ged::CaptionedPanel> cells_;
  size_t bytes_ = 0;
};

Datum picture_datum(const std::string& picture) {
  return call_server([&] { return text_of_label(picture); });
}

Datum picture_of_path(FunctionCallInfo fcinfo, std::string (*format)(const ged::Scene&)) {
  return with_solution(fcinfo, Distance::approx, [&](const Pair& pair, const ged::Solution& solution) {
    const ged::Problem problem = pair.problem();
    const double distance = pair.costs.to_distance(solution.upper);
    return picture_datum(format(ged::scene_of(problem, solution.mapping, distance)));
  });
}

}  // namespace

SQL_FUNCTION(ged_path_svg) { return picture_of_path(fcinfo, svg_of); }
SQL_FUNCTION(ged_path_dot) { return picture_of_path(fcinfo, ged::format_dot); }

SQL_FUNCTION(graph_svg) {
  const std::string_view graph = bytes_of(PG_GETARG_DATUM(0));
  return guarded([&] { return picture_datum(ged::format_svg(panel_alone(graph))); });
}

// Its arguments are the state, the graph, and perhaps a caption and a query.
SQL_FUNCTION(graph_grid_add) {
  MemoryContext group = nullptr;
  if (AggCheckCallContext(fcinfo, &group) == 0) elog(ERROR, "graph_grid_add is called outside an aggregate");
  const auto is_given = [&](int argument) { return argument < PG_NARGS() && !PG_ARGISNULL(argument); };
  if (!is_given(1)) {
    fcinfo->isnull = !is_given(0);
    return PG_GETARG_DATUM(0);
  }
  Sheet* sheet = is_given(0) ? reinterpret_cast<Sheet*>(PG_GETARG_POINTER(0)) : make_in<Sheet>(group);
  const std::string_view graph = bytes_of(PG_GETARG_DATUM(1));
  const std::string_view caption = is_given(2) ? bytes_of(PG_GETARG_DATUM(2)) : "";
  if (is_given(3)) {
    with_pair(fcinfo, {bytes_of(PG_GETARG_DATUM(3)), graph, nullptr, {}}, [&](const Pair& pair) {
      ged::Scene scene = ged::scene_of(pair.problem(), pair.solve().mapping, 0);
      ged::mark_losses(scene);
      sheet->add(panel_of_second(scene), caption);
    });
  } else {
    guarded([&] { sheet->add(panel_alone(graph), caption); });
  }
  PG_RETURN_POINTER(sheet);
}

SQL_FUNCTION(graph_grid_finish) {
  const auto* sheet = reinterpret_cast<const Sheet*>(PG_GETARG_POINTER(0));
  return guarded([&] { return picture_datum(sheet->svg()); });
}
