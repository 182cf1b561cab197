#include "engine/training/similarity/compounds.hpp"

#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/graph/codec.hpp"
#include "core/random.hpp"

namespace ged::similarity {

void Sampler::add_to_class(std::string_view encoded, std::string_view name) {
  add(encoded, mix(hash_text(name) + seed_), 0);
}

void Sampler::add_with_activity(std::string_view encoded, double activity) {
  if (!std::isfinite(activity)) throw Error(ErrorKind::bad_argument, "an activity is not a finite number");
  add(encoded, 0, activity);
}

void Sampler::add(std::string_view encoded, uint64_t class_key, double activity) {
  ++seen_;
  const GraphSize size = decode_size(encoded);
  if (size.nodes > kMostNodes || size.edges > 4 * kMostNodes) {
    ++too_large_;
    return;
  }
  const uint64_t rank = mix(mix(hash_text(encoded) + seed_) + class_key + std::bit_cast<uint64_t>(activity));
  kept_.try_emplace(rank, Kept{std::string(encoded), class_key, activity});
  if (kept_.size() > kMostCompounds) kept_.erase(std::prev(kept_.end()));
}

Sampler::Split Sampler::split(std::optional<double> tolerance) const {
  constexpr int kParts = 5;
  std::map<uint64_t, int> classes;
  for (const auto& [rank, kept] : kept_) classes[kept.class_key];
  for (int next = 0; auto& [key, number] : classes) number = next++;

  Split split;
  split.holds_out_classes = classes.size() >= size_t{2} * kParts;
  split.training.tolerance = split.held_out.tolerance = tolerance.value_or(0);
  for (int place = 0; const auto& [rank, kept] : kept_) {
    const int of_class = classes[kept.class_key];
    const bool is_held_out = (split.holds_out_classes ? of_class : place++) % kParts == kParts - 1;
    Compound& compound = (is_held_out ? split.held_out : split.training).all.emplace_back();
    decode(kept.encoded, compound.graph);
    compound.outcome = tolerance ? kept.activity : of_class;
  }
  return split;
}

}  // namespace ged::similarity
