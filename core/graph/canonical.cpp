#include "core/graph/canonical.hpp"

#include <algorithm>
#include <bit>
#include <exception>
#include <map>
#include <numeric>
#include <optional>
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

// One run of nauty. Both ways give the vertices in canonical order, which is by colour first.
class Labelling {
 public:
  explicit Labelling(const ColouredGraph& coloured)
      : size_(count_of(coloured.colours)), order_(size_), cell_continues_(size_) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](int vertex) { return coloured.colours[vertex]; });
    for (int i = 0; i < size_; ++i) {
      const bool continues = i + 1 < size_ && coloured.colours[order_[i]] == coloured.colours[order_[i + 1]];
      cell_continues_[i] = continues ? NAUTY_INFINITY : 0;
      starts_.push_back(ends_.size());
      degrees_.push_back(count_of(coloured.neighbours[i]));
      ends_.insert(ends_.end(), coloured.neighbours[i].begin(), coloured.neighbours[i].end());
    }
    input_ = {ends_.size(), starts_.data(), size_,           degrees_.data(), ends_.data(),
              nullptr,      starts_.size(), degrees_.size(), ends_.size(),    0};
  }

  std::vector<int> search() && {
    sparsegraph output{};
    DEFAULTOPTIONS_SPARSEGRAPH(options);
    options.getcanon = TRUE;
    options.defaultptn = FALSE;
    options.usernodeproc = poll_from_nauty;
    statsblk stats;
    std::vector<int> orbits(size_);
    sparsenauty(&input_, order_.data(), cell_continues_.data(), orbits.data(), &options, &stats, &output);
    SG_FREE(output);
    nauty_kill_request = 0;
    if (interruption) std::rethrow_exception(std::exchange(interruption, nullptr));
    return std::move(order_);
  }

  // Follows only the first path of that search, which is enough if every cell on the way is an orbit: all leaves
  // then give the same graph. `are_orbits` says so from each vertex's cell after the first refinement.
  template <class AreOrbits>
  std::optional<std::vector<int>> first_leaf(AreOrbits are_orbits) && {
    DEFAULTOPTIONS_SPARSEGRAPH(options);
    auto* const input = reinterpret_cast<graph*>(&input_);
    const int words = SETWORDSNEEDED(size_);
    std::vector<setword> active(words);
    std::vector<setword> target(words);
    std::vector<int> work(size_);
    int cells = 0;
    for (int i = 0; i < size_; ++i) {
      if (i > 0 && cell_continues_[i - 1] != 0) continue;
      ADDELEMENT(active.data(), i);
      ++cells;
    }
    for (int level = 1, code = 0;; ++level, ++cells) {
      poll();
      refine_sg(input, order_.data(), cell_continues_.data(), level, &cells, work.data(), active.data(), &code,
                words, size_);
      if (cells == size_) return std::move(order_);
      if (level == 1 && !are_orbits(first_cells())) return std::nullopt;
      int target_size = 0;
      int target_start = 0;
      maketargetcell(input, order_.data(), cell_continues_.data(), level, target.data(), &target_size,
                     &target_start, options.tc_level, FALSE, -1, targetcell_sg, words, size_);
      breakout(order_.data(), cell_continues_.data(), level + 1, target_start,
               nextelement(target.data(), words, -1), active.data(), words);
    }
  }

 private:
  std::vector<int> first_cells() const {
    std::vector<int> cell_of(size_);
    for (int i = 0, cell = 0; i < size_; cell += static_cast<int>(cell_continues_[i++] <= 1))
      cell_of[order_[i]] = cell;
    return cell_of;
  }

  int size_;
  std::vector<int> order_, cell_continues_, degrees_, ends_;
  std::vector<size_t> starts_;
  sparsegraph input_{};
};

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

  template <class Visit>
  void for_each_arc(const std::vector<int>& leaders, Visit visit) const {
    for (const int leader : leaders) {
      for (const Arc& arc : graph_.arcs_of(leader)) {
        if (twins_.first[arc.to] == arc.to) visit(place_[leader], place_[arc.to], arc.label);
      }
    }
  }

  // nauty takes cubic time to find the symmetries of a tree with many equal branches, and a tree has no need of
  // them: the cells of its refinement are orbits. That holds for the layers too, as long as they mix up no edge
  // labels.
  std::vector<int> canonical_vertices(const std::vector<int>& leaders) const {
    const ColouredGraph coloured = layered(leaders);
    size_t arcs = 0;
    for_each_arc(leaders, [&](int, int, int) { ++arcs; });
    const auto cells_fix_labels = [&](const std::vector<int>& cell_of) {
      std::map<std::pair<int, int>, int> labels;
      bool are_fixed = true;
      for_each_arc(leaders, [&](int from, int to, int label) {
        are_fixed &= labels.try_emplace({cell_of[from], cell_of[to]}, label).first->second == label;
      });
      return are_fixed;
    };
    if (arcs == 2 * (leaders.size() - 1)) {
      if (auto vertices = Labelling(coloured).first_leaf(cells_fix_labels)) return *std::move(vertices);
    }
    return Labelling(coloured).search();
  }

  Piece order_piece(const std::vector<int>& leaders) {
    const std::vector<int> vertices = canonical_vertices(leaders);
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
