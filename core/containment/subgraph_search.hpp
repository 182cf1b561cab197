#pragma once

#include <utility>

#include "core/containment/target.hpp"

namespace ged {

enum class Verdict { found, refuted, undecided };

// Looks for a mapping that meets all of a pattern's constraints but those that are given up. It backtracks over
// sets of candidates, and chooses each next node as RI does (Bonnici et al.), but for the target at hand.
//
// A refutation comes with a core: constraints that no mapping meets together.
template <int Words>
class SubgraphSearch {
 public:
  using Nodes = BitSet<Words>;
  // A pattern with more constraints than this holds gets no cores, and can give up none.
  using Constraints = BitSet<2 * Words>;

  void prepare(const Pattern& pattern) {
    pattern_ = &pattern;
    target_.prepare(pattern);
    const int nodes = pattern.node_count();
    has_cores_ = pattern.constraint_count() <= Constraints::kCapacity;
    nodes_.assign(nodes, {});
    steps_.resize(nodes);
    images_.resize(nodes);
    checks_.resize(pattern.graph().edge_count());
    labels_.assign(pattern.graph().node_names.size(), {});
    for (int node = 0; node < nodes; ++node) {
      poll();
      labels_[pattern.graph().labels[node]].constraints.add(node);
      nodes_[node].constraints.add(node);
      if (!has_cores_) continue;
      for (const Pattern::Link& link : pattern.links_of(node)) nodes_[node].constraints.add(link.constraint);
    }
  }

  // Returns a lower bound on the edits, from the counts of labels.
  int load(std::string_view encoded) {
    target_.load(*pattern_, encoded);
    given_up_ = {};
    stale_ = Nodes::below(pattern_->node_count());
    int missing = 0;
    for (int label = 0; label < count_of(labels_); ++label) {
      labels_[label].shortfall = pattern_->nodes_with(label) - target_.with_label(label).size();
      missing += std::max(0, labels_[label].shortfall);
    }
    return std::max(missing, pattern_->node_count() - target_.node_count());
  }

  bool has_cores() const { return has_cores_; }
  const Constraints& given_up() const { return given_up_; }
  // Those that every mapping meets.
  Constraints idle_constraints() const {
    const bool is_idle = pattern_->any_node() != kNone && pattern_->node_count() <= target_.node_count();
    return is_idle ? labels_[pattern_->any_node()].constraints : Constraints();
  }
  void give_up(int constraint) {
    given_up_.add(constraint);
    note_change(constraint, -1);
  }
  void restore(int constraint) {
    given_up_.remove(constraint);
    note_change(constraint, 1);
  }

  // Counts `work` down, and is undecided once that is spent.
  Verdict run(int64_t& work) {
    work -= pattern_->node_count();
    for (const Label& label : labels_) {
      if (label.shortfall > 0) return refuted_by(label.constraints);
    }
    while (!stale_.empty()) {
      const int node = stale_.take_least();
      find_domain(node);
      if (nodes_[node].domain_size > 0) continue;
      stale_.add(node);
      return refuted_by(nodes_[node].constraints);
    }
    if (pattern_->node_count() == 0) return Verdict::found;
    placeable_ = {};
    start_plan(best_of(Nodes::below(pattern_->node_count())));
    return backtrack(work);
  }

  // Keeps in each domain only the nodes whose neighbours can take those of the pattern's node. That pays only on
  // hard pairs. Until the next load, nothing may be given up, and cores mean nothing.
  void narrow_domains(int64_t work) {
    while (!stale_.empty()) find_domain(stale_.take_least());
    for (Nodes due = Nodes::below(pattern_->node_count()); !due.empty();) {
      std::exchange(due, {}).for_each([&](int node) {
        if (work > 0 && narrow_domain(node, work)) due |= nodes_[node].neighbours;
      });
    }
  }

  // Of the last refutation.
  const Constraints& core() const { return core_; }
  // Of the last find. Nodes on spare ones are deleted.
  void copy_mapping(Mapping& mapping) const {
    mapping = images_;
    for (int& image : mapping) image = image < target_.node_count() ? image : kNone;
  }

 private:
  struct Node {
    Constraints constraints;  // its label and its edges
    Nodes neighbours;         // by the edges that are not given up
    Nodes domain;             // the target's nodes that have its label and enough edges
    int domain_size = 0;
  };
  struct Label {
    Constraints constraints;
    int shortfall = 0;  // how many more nodes need it than the target has
  };
  // An edge to a node that is placed earlier.
  struct Check {
    int node;
    int kind;
  };
  struct Step {
    Nodes candidates;
    int node;
    int first_check;
    int end_check;
    int twin;  // an earlier node, whose image must be the lower one; or kNone
  };

  bool holds(int constraint) const { return !has_cores_ || !given_up_.has(constraint); }

  Verdict refuted_by(const Constraints& constraints) {
    core_ = constraints - given_up_;
    return Verdict::refuted;
  }

  void note_change(int constraint, int change) {
    const Graph& graph = pattern_->graph();
    if (constraint < graph.node_count()) {
      labels_[graph.labels[constraint]].shortfall += change;
      stale_.add(constraint);
    } else {
      stale_.add(graph.edges[constraint - graph.node_count()].low);
      stale_.add(graph.edges[constraint - graph.node_count()].high);
    }
  }

  void find_domain(int node) {
    poll();
    Nodes domain = holds(node) ? target_.with_label(pattern_->graph().labels[node]) : target_.all();
    Nodes neighbours;
    int kind = kNone;
    int degree = 0;
    for (const Pattern::Link& link : pattern_->links_of(node)) {
      if (!holds(link.constraint)) continue;
      degree = link.kind == kind ? degree + 1 : 1;
      kind = link.kind;
      domain &= target_.with_degree(kind, degree);
      if (link.to == node) domain &= target_.with_loop(kind);
      neighbours.add(link.to);
    }
    nodes_[node].neighbours = neighbours;
    nodes_[node].domain = domain;
    nodes_[node].domain_size = domain.size();
  }

  // Whether it has changed.
  bool narrow_domain(int node, int64_t& work) {
    Nodes& domain = nodes_[node].domain;
    for (auto links = pattern_->links_of(node); !links.empty();) {
      const int kind = links.front().kind;
      const std::span of_kind(links.begin(), std::ranges::upper_bound(links, kind, {}, &Pattern::Link::kind));
      links = links.subspan(of_kind.size());
      Nodes wanted;
      for (const Pattern::Link& link : of_kind) wanted |= nodes_[link.to].domain;
      Nodes(domain).for_each([&](int image) {
        poll();
        work -= count_of(of_kind);
        const Nodes around = target_.neighbours(image, kind) & wanted;
        const auto has_room = [&](const Pattern::Link& link) { return around.meets(nodes_[link.to].domain); };
        if (around.size() < count_of(of_kind) || !std::ranges::all_of(of_kind, has_room)) domain.remove(image);
      });
    }
    return std::exchange(nodes_[node].domain_size, domain.size()) != domain.size();
  }

  int best_of(const Nodes& choices) const {
    int best = INT32_MAX;
    choices.for_each([&](int node) { best = std::min(best, nodes_[node].domain_size * kMaxNodes + node); });
    return best % kMaxNodes;
  }

  // The node with the most edges to planned ones, and then with the smallest domain.
  int choose_next() {
    if (const Nodes closing = reached_twice_ - planned_; !closing.empty()) {
      int64_t best = INT64_MAX;
      closing.for_each([&](int node) {
        const int64_t freedom = kMaxNodes - (nodes_[node].neighbours & planned_).size();
        best = std::min(best, (freedom * 2 * kMaxNodes + nodes_[node].domain_size) * kMaxNodes + node);
      });
      return static_cast<int>(best % kMaxNodes);
    }
    if (const Nodes frontier = reached_ - planned_; !frontier.empty()) return best_of(frontier);
    placeable_ |= planned_;
    return best_of(Nodes::below(pattern_->node_count()) - planned_);
  }

  void start_plan(int root) {
    planned_ = reached_ = reached_twice_ = {};
    planned_count_ = 0;
    plan(root);
    steps_[0].candidates = nodes_[root].domain;
  }

  // Nodes that have lost a constraint are twins no longer. The others are twins in the core too.
  int last_planned_twin(int node) const {
    const auto is_intact = [&](int twin) { return !nodes_[twin].constraints.meets(given_up_); };
    for (int i = is_intact(node) ? planned_count_ : 0; i-- > 0;) {
      const int other = steps_[i].node;
      if (pattern_->twin_class_of(other) == pattern_->twin_class_of(node) && is_intact(other)) return other;
    }
    return kNone;
  }

  // The order is planned only as far as the search gets, which for most targets is not far.
  void plan(int node) {
    Step& step = steps_[planned_count_];
    int end = planned_count_ == 0 ? 0 : steps_[planned_count_ - 1].end_check;
    step.node = node;
    step.first_check = end;
    for (const Pattern::Link& link : pattern_->links_of(node)) {
      if (planned_.has(link.to) && holds(link.constraint)) checks_[end++] = {link.to, link.far_kind};
    }
    step.end_check = end;
    step.twin = pattern_->twin_class_of(node) == kNone ? kNone : last_planned_twin(node);
    ++planned_count_;
    planned_.add(node);
    reached_twice_ |= reached_ & nodes_[node].neighbours;
    reached_ |= nodes_[node].neighbours;
  }

  // Where labels share classes, an edge of the right kind may have the wrong label.
  bool labels_agree(const Step& step) const {
    const Graph& graph = pattern_->graph();
    const auto agrees = [&](int constraint) {
      const Edge& edge = graph.edges[constraint - graph.node_count()];
      return edge.label == pattern_->any_edge() ||
             target_.has_edge(images_[edge.source()], images_[edge.target()], graph.edge_names[edge.label]);
    };
    const std::span checks(checks_.data() + step.first_check, checks_.data() + step.end_check);
    return std::ranges::all_of(pattern_->links_of(step.node), [&](const Pattern::Link& link) {
      const bool is_placed =
          link.to == step.node || std::ranges::find(checks, link.to, &Check::node) != checks.end();
      return !is_placed || !holds(link.constraint) || agrees(link.constraint);
    });
  }

  Verdict backtrack(int64_t& work) {
    const bool shares_classes = pattern_->shares_classes();
    const int last = pattern_->node_count() - 1;
    Nodes used;
    for (int depth = 0;;) {
      Step& step = steps_[depth];
      if (step.candidates.empty()) {
        if (depth == 0) break;
        // A component that fits nowhere would be tried again for each place of the earlier ones. So it goes first.
        if (step.first_check == step.end_check && !placeable_.has(step.node)) {
          start_plan(step.node);
          used = {};
          depth = 0;
        } else {
          used.remove(images_[steps_[--depth].node]);
        }
        continue;
      }
      poll();
      if (--work < 0) return Verdict::undecided;
      const int image = images_[step.node] = step.candidates.take_least();
      if (shares_classes && !labels_agree(step)) continue;
      if (depth == last) return Verdict::found;
      used.add(image);
      if (++depth == planned_count_) plan(choose_next());
      Step& next = steps_[depth];
      Nodes candidates = nodes_[next.node].domain - used;
      for (int i = next.first_check; i < next.end_check; ++i)
        candidates &= target_.neighbours(images_[checks_[i].node], checks_[i].kind);
      if (next.twin != kNone) candidates -= Nodes::below(images_[next.twin]);
      next.candidates = candidates;
    }
    // The search looked at nothing but the planned nodes' labels and edges.
    Constraints involved;
    for (int i = 0; i < planned_count_; ++i) involved |= nodes_[steps_[i].node].constraints;
    return refuted_by(involved);
  }

  const Pattern* pattern_ = nullptr;
  Target<Words> target_;
  bool has_cores_ = false;
  Constraints given_up_;
  Constraints core_;
  std::vector<Node> nodes_;
  std::vector<Label> labels_;
  Nodes stale_;  // their domains are yet to be found

  std::vector<Step> steps_;
  std::vector<Check> checks_;
  Mapping images_;
  int planned_count_ = 0;
  Nodes planned_;
  Nodes reached_;        // the neighbours of planned nodes
  Nodes reached_twice_;  // of two or more
  Nodes placeable_;      // in components that have been placed whole
};

}  // namespace ged
