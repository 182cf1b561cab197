#include "core/graph/canonical.hpp"

#include <algorithm>
#include <bit>
#include <exception>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/graph/builder.hpp"
#include "core/graph/folding.hpp"
#include "core/graph/twins.hpp"
#include "core/interrupt.hpp"

// nauty's header is C11, and defines short names as macros: it comes last.
#define _Thread_local thread_local  // NOLINT(bugprone-reserved-identifier)
#include <nauty/nausparse.h>

namespace ged {
namespace {

// An exception must not unwind through nauty, so an interrupt asks it to return and waits here.
thread_local std::exception_ptr interruption;

void poll_from_nauty(graph* /*g*/, int* /*lab*/, int* /*ptn*/, int /*level*/, int /*cells*/, int /*target*/,
                     int /*code*/, int /*m*/, int /*n*/) {
  try {
    if (!interruption) poll();
  } catch (const OutOfTime&) {
    return;  // the request to stop would reach every thread's nauty
  } catch (...) {
    interruption = std::current_exception();
    nauty_kill_request = 1;
  }
}

// A graph with coloured vertices and plain edges, as nauty takes it.
struct ColouredGraph {
  using Colour = std::tuple<int, int, int, int>;
  std::vector<Colour> colours;
  std::vector<std::vector<int>> neighbours;

  void join(int u, int v) {
    neighbours[u].push_back(v);
    neighbours[v].push_back(u);
  }
};

// The vertices in canonical order, which is by colour first.
std::vector<int> run_nauty(const ColouredGraph& coloured) {
  const int size = count_of(coloured.colours);
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int vertex) { return coloured.colours[vertex]; });
  std::vector<int> cell_continues(size);
  std::vector<size_t> starts;
  std::vector<int> degrees;
  std::vector<int> ends;
  for (int i = 0; i < size; ++i) {
    cell_continues[i] =
        static_cast<int>(i + 1 < size && coloured.colours[order[i]] == coloured.colours[order[i + 1]]);
    starts.push_back(ends.size());
    degrees.push_back(count_of(coloured.neighbours[i]));
    ends.insert(ends.end(), coloured.neighbours[i].begin(), coloured.neighbours[i].end());
  }
  sparsegraph input{ends.size(), starts.data(), size,           degrees.data(), ends.data(),
                    nullptr,     starts.size(), degrees.size(), ends.size(),    0};
  sparsegraph output{};
  DEFAULTOPTIONS_SPARSEGRAPH(options);
  options.getcanon = TRUE;
  options.defaultptn = FALSE;
  options.usernodeproc = poll_from_nauty;
  statsblk stats;
  std::vector<int> orbits(size);
  sparsenauty(&input, order.data(), cell_continues.data(), orbits.data(), &options, &stats, &output);
  SG_FREE(output);
  nauty_kill_request = 0;
  if (interruption) std::rethrow_exception(std::exchange(interruption, nullptr));
  return order;
}

// nauty takes cubic time over many interchangeable nodes or pieces. It therefore sees one connected piece
// at a time, with one vertex for each class of twins, and the pieces are sorted afterwards.
class Canoniser {
 public:
  explicit Canoniser(const Graph& graph) : graph_(graph), place_(graph.node_count(), kNone) { twins_.find(graph); }

  std::vector<int> order() {
    std::vector<Piece> pieces;
    for (int node = 0; node < graph_.node_count(); ++node) {
      if (twins_.first[node] == node && place_[node] == kNone) pieces.push_back(order_piece(leaders_from(node)));
    }
    std::ranges::sort(pieces, {}, &Piece::description);
    std::vector<int> nodes;
    for (const Piece& piece : pieces) nodes.insert(nodes.end(), piece.nodes.begin(), piece.nodes.end());
    return nodes;
  }

 private:
  struct Piece {
    std::vector<int> nodes;
    std::vector<int> description;  // equal for isomorphic pieces
  };

  std::vector<int> leaders_from(int start) {
    std::vector<int> leaders{start};
    place_[start] = 0;
    for (size_t i = 0; i < leaders.size(); ++i) {
      for (const Arc& arc : graph_.arcs_of(leaders[i])) {
        if (twins_.first[arc.to] != arc.to || place_[arc.to] != kNone) continue;
        place_[arc.to] = count_of(leaders);
        leaders.push_back(arc.to);
      }
    }
    return leaders;
  }

  // One layer of vertices for each bit of an edge label's number; an edge is in the layers of its set bits.
  // With direction, a second set of layers takes the far ends, and each edge is there as seen from both its ends.
  ColouredGraph layered(const std::vector<int>& leaders) const {
    const int size = count_of(leaders);
    const int bits = std::max(1, static_cast<int>(std::bit_width(static_cast<unsigned>(graph_.edge_names.size()))));
    const bool is_directed = !graph_.mirrors.empty();
    const int layers = is_directed ? 2 * bits : bits;
    ColouredGraph coloured;
    coloured.colours.resize(static_cast<size_t>(layers) * size);
    coloured.neighbours.resize(coloured.colours.size());
    for (const int leader : leaders) {
      poll();
      int members = 0;
      for (int twin = leader; twin != kNone; twin = twins_.next[twin]) ++members;
      const int inner_edge = graph_.edge_between(leader, twins_.next[leader]);
      for (int layer = 0; layer < layers; ++layer) {
        const int vertex = layer * size + place_[leader];
        coloured.colours[vertex] = {layer, graph_.labels[leader], members, inner_edge};
        if (layer > 0) coloured.join(vertex, vertex - size);
        if (layer >= bits) continue;
        for (const Arc& arc : graph_.arcs_of(leader)) {
          const bool is_in_layer = ((arc.label + 1) >> layer & 1) != 0;
          if (is_in_layer && (is_directed || arc.to < leader) && twins_.first[arc.to] == arc.to)
            coloured.join(vertex, (layers - bits + layer) * size + place_[arc.to]);
        }
      }
    }
    return coloured;
  }

  Piece order_piece(const std::vector<int>& leaders) {
    const std::vector<int> vertices = run_nauty(layered(leaders));
    Piece piece;
    for (size_t i = 0; i < leaders.size(); ++i) {
      for (int twin = leaders[vertices[i]]; twin != kNone; twin = twins_.next[twin]) {
        place_[twin] = count_of(piece.nodes);
        piece.nodes.push_back(twin);
      }
    }
    std::vector<std::pair<int, int>> around;
    for (const int node : piece.nodes) {
      poll();
      around.clear();
      for (const Arc& arc : graph_.arcs_of(node)) around.emplace_back(place_[arc.to], arc.label);
      std::ranges::sort(around);
      piece.description.insert(piece.description.end(), {graph_.labels[node], count_of(around)});
      for (const auto& [place, label] : around) piece.description.insert(piece.description.end(), {place, label});
    }
    return piece;
  }

  const Graph& graph_;
  Twins twins_;
  std::vector<int> place_;  // within the node's piece
};

}  // namespace

Graph canonical_form(const Graph& graph) {
  Graph result;
  if (graph.is_simple() && graph.annotations.empty()) {
    renumber(graph, Canoniser(graph).order(), result);
    return result;
  }
  Graph folded;
  fold(graph, all_attributes_of(graph), folded);
  const Annotations annotations = Annotations::of(graph);
  GraphBuilder builder(graph.directed);
  std::vector<int> place(graph.node_count());
  for (const int node : Canoniser(folded).order()) {
    place[node] = builder.node_count();
    builder.add_node(graph.name_of(node), annotations.of_node(node));
  }
  for (int number = 0; number < graph.edge_count(); ++number) {
    const Edge& edge = graph.edges[number];
    builder.add_edge(place[edge.source()], place[edge.target()], graph.edge_names[edge.label],
                     annotations.of_edge(number));
  }
  return builder.finish();
}

bool are_isomorphic(const Graph& a, const Graph& b) {
  Graph canonical_a;
  Graph canonical_b;
  renumber(a, Canoniser(a).order(), canonical_a);
  renumber(b, Canoniser(b).order(), canonical_b);
  return std::is_eq(compare(canonical_a, canonical_b));
}

}  // namespace ged
