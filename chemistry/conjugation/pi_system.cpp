#include "chemistry/conjugation/pi_system.hpp"

#include <algorithm>
#include <numeric>

#include "chemistry/molecule/elements.hpp"

namespace ged {

using RDKit::Atom;
using RDKit::Bond;

namespace {

bool is_sulfonyl_to_carbon(const Bond* bond) {
  return bond->getBondType() == Bond::SINGLE &&
         std::ranges::any_of(std::array{bond->getBeginAtom(), bond->getEndAtom()}, [&](const Atom* end) {
           return end->getAtomicNum() > 10 && end->getTotalDegree() > 2 &&
                  bond->getOtherAtom(end)->getAtomicNum() == 6;
         });
}

}  // namespace

PiSystem::PiSystem(RDKit::RWMol& molecule, std::vector<Role> roles, AtomRanking& ranking)
    : molecule_(molecule), roles_(std::move(roles)), ranking_(ranking) {
  add_vertices();
  add_tokens();
  add_bonds();
  kekulise();
  form_pools();
  for (int edge = 0; edge < matching_.edge_count(); ++edge) was_matched_.push_back(matching_.is_matched(edge));
}

bool PiSystem::is_movable(const Bond* bond) const {
  return bond->getBondType() == Bond::AROMATIC ||
         (order_of(bond) > 0 && roles_[bond->getBeginAtomIdx()] != Role::fixed &&
          roles_[bond->getEndAtomIdx()] != Role::fixed);
}

void PiSystem::add_vertices() {
  for (Atom* atom : molecule_.atoms()) {
    int count =
        static_cast<int>(roles_[atom->getIdx()] == Role::holder) + static_cast<int>(has_aromatic_pi_bond(atom));
    for (const Bond* bond : molecule_.atomBonds(atom)) count += is_movable(bond) ? order_of(bond) - 1 : 0;
    vertices_.push_back({matching_.size(), count});
    for (; count > 0; --count) {
      matching_.add_vertex();
      atoms_.push_back(atom);
    }
  }
}

void PiSystem::add_tokens() {
  for (size_t atom = 0; atom < roles_.size(); ++atom) {
    if (roles_[atom] != Role::holder) continue;
    const int token = matching_.add_vertex();
    matching_.add_edge(token, vertices_[atom].first);
    matching_.match(token, vertices_[atom].first);
  }
}

void PiSystem::add_bonds() {
  edges_.resize(molecule_.getNumBonds());
  for (const Bond* bond : molecule_.bonds()) {
    if (!is_movable(bond) || is_sulfonyl_to_carbon(bond)) continue;
    const Range from = vertices_[bond->getBeginAtomIdx()];
    const Range to = vertices_[bond->getEndAtomIdx()];
    Range& edges = edges_[bond->getIdx()];
    int unmatched = order_of(bond) - 1;
    for (int u = from.first; u < from.first + from.count; ++u) {
      for (int v = to.first; v < to.first + to.count; ++v) {
        edges.first = matching_.add_edge(u, v) - edges.count++;
        if (unmatched == 0 || matching_.mate(u) != kNone || matching_.mate(v) != kNone) continue;
        matching_.match(u, v);
        --unmatched;
      }
    }
  }
}

// The aromatic bonds get any Kekulé structure.
void PiSystem::kekulise() {
  for (int vertex = 0; vertex < matching_.size(); ++vertex) {
    if (matching_.mate(vertex) == kNone && !matching_.augment(vertex))
      throw std::logic_error("the aromatic bonds have no Kekulé structure");
  }
}

// Two pools join if one token can go from one to the other. So a hydroquinone does not trade two hydrogens with a
// distant quinone, which would give another compound.
void PiSystem::form_pools() {
  struct Pool {
    AtomSet sites;  // by vertex
    AtomSet tokens;
  };
  std::vector<Pool> pools;
  std::vector<int> pool_of(atoms_.size(), kNone);
  for (const Atom* atom : molecule_.atoms()) {
    if (!is_site(atom)) continue;
    const int vertex = vertices_[atom->getIdx()].first;
    pool_of[vertex] = count_of(pools);
    pools.push_back({{vertex}, {}});
    if (is_token(matching_.mate(vertex))) pools.back().tokens.push_back(matching_.mate(vertex));
  }
  const auto join = [&](Pool& into, Pool other) {
    for (const auto& [sites, tokens] : {std::tie(into.sites, other.tokens), std::tie(other.sites, into.tokens)}) {
      for (const int site : sites) {
        for (const int token : tokens) matching_.add_edge(site, token);
      }
    }
    for (const int site : other.sites) pool_of[site] = pool_of[into.sites[0]];
    into.sites.insert(into.sites.end(), other.sites.begin(), other.sites.end());
    into.tokens.insert(into.tokens.end(), other.tokens.begin(), other.tokens.end());
  };
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (Pool& pool : pools) {
      if (pool.tokens.empty()) continue;
      for (const int vertex : matching_.possible_mates(pool.tokens[0])) {
        if (is_token(vertex) || pool_of[vertex] == kNone || &pools[pool_of[vertex]] == &pool) continue;
        join(pool, std::exchange(pools[pool_of[vertex]], {}));
        has_grown = true;
      }
    }
  }
  for (int vertex = 0; vertex < count_of(atoms_); ++vertex) {
    if (pool_of[vertex] != kNone && pools[pool_of[vertex]].sites.size() > 1)
      mobile_sites_.push_back(atoms_[vertex]);
  }
}

int PiSystem::tokens_gained(const Atom* site) const {
  return static_cast<int>(is_token(matching_.mate(vertices_[site->getIdx()].first))) -
         static_cast<int>(roles_[site->getIdx()] == Role::holder);
}

std::vector<const Atom*> PiSystem::with_twins(const Atom* site) const {
  std::vector<const Atom*> twins{site};
  const Atom* centre = only_neighbour(site);
  if (centre == nullptr) return twins;
  for (const Atom* other : molecule_.atomNeighbors(centre)) {
    if (other != site && is_site(other) && ranking_.are_twins(site, other)) twins.push_back(other);
  }
  return twins;
}

PiSystem::Wish PiSystem::with_token(const Atom* site) const {
  Wish wish;
  for (const Atom* twin : with_twins(site)) {
    wish.atoms.push_back(static_cast<int>(twin->getIdx()));
    for (const Matching::Link& link : matching_.links_of(vertices_[twin->getIdx()].first)) {
      if (!is_token(link.vertex)) wish.edges.push_back(link.edge);
    }
  }
  return wish;
}

PiSystem::Wish PiSystem::without_token(const Atom* site) const {
  Wish wish;
  for (const Atom* twin : with_twins(site)) {
    wish.atoms.push_back(static_cast<int>(twin->getIdx()));
    for (const Matching::Link& link : matching_.links_of(vertices_[twin->getIdx()].first)) {
      if (is_token(link.vertex)) wish.edges.push_back(link.edge);
    }
  }
  return wish;
}

PiSystem::Wish PiSystem::with_oxo_group(const Atom* site) const {
  const std::vector<const Atom*> twins = with_twins(site);
  const Atom* centre = only_neighbour(site);
  Wish wish = without_token(centre);
  wish.atoms.clear();
  for (const Bond* bond : molecule_.atomBonds(centre)) {
    const Atom* other = bond->getOtherAtom(centre);
    if (std::ranges::count(twins, other) > 0) {
      wish.atoms.push_back(static_cast<int>(other->getIdx()));
    } else {
      std::ranges::copy(with_single_bond(bond).edges, std::back_inserter(wish.edges));
    }
  }
  return wish;
}

PiSystem::Wish PiSystem::with_single_bond(const Bond* bond) const {
  Wish wish{{static_cast<int>(bond->getBeginAtomIdx()), static_cast<int>(bond->getEndAtomIdx())}, {}};
  wish.edges.resize(edges_[bond->getIdx()].count);
  std::iota(wish.edges.begin(), wish.edges.end(), edges_[bond->getIdx()].first);
  return wish;
}

bool PiSystem::grant_together(const std::vector<Wish>& wishes) {
  std::vector<int> edges;
  for (const Wish& wish : wishes) edges.insert(edges.end(), wish.edges.begin(), wish.edges.end());
  return matching_.ban(edges);
}

void PiSystem::grant(std::vector<Wish> wishes) {
  if (grant_together(wishes)) return;
  // Among forms that are alike by symmetry, the one that was drawn stays.
  std::ranges::stable_partition(wishes, [&](const Wish& wish) {
    return std::ranges::none_of(wish.edges, [&](int edge) { return was_matched_[edge]; });
  });
  for (;;) {
    std::erase_if(wishes, [&](const Wish& wish) { return !can_grant(wish); });
    if (grant_together(wishes)) return;
    std::vector<AtomSet> sets(wishes.size());
    std::ranges::transform(wishes, sets.begin(), &Wish::atoms);
    const auto chosen = wishes.begin() + static_cast<ptrdiff_t>(ranking_.choose(sets));
    matching_.ban(chosen->edges);
    wishes.erase(chosen);
  }
}

int PiSystem::order_of_match(const Bond* bond) const {
  const Range edges = edges_[bond->getIdx()];
  int order = 1;
  for (int edge = edges.first; edge < edges.first + edges.count; ++edge)
    order += static_cast<int>(matching_.is_matched(edge));
  return order;
}

bool PiSystem::write_bonds() {
  bool has_changed = std::ranges::any_of(mobile_sites_, [&](const Atom* site) { return tokens_gained(site) != 0; });
  for (const Bond* bond : molecule_.bonds())
    has_changed |= is_movable(bond) && !bond->getIsAromatic() && order_of_match(bond) != order_of(bond);
  if (!has_changed) return false;
  for (Atom* atom : molecule_.atoms()) {
    if (!atom->getNoImplicit()) fix_hydrogens(atom);
    atom->setIsAromatic(false);
  }
  for (Bond* bond : molecule_.bonds()) {
    const auto type = static_cast<Bond::BondType>(order_of_match(bond));
    if (!is_movable(bond) || type == bond->getBondType()) continue;
    bond->setBondType(type);
    bond->setIsAromatic(false);
    bond->setStereo(Bond::STEREONONE);
  }
  return true;
}

}  // namespace ged
