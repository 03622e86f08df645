#include "core/beam/edges.hpp"

#include <glm/geometric.hpp>

#include "core/base/hot.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/alias_filter.hpp"

namespace animac {
namespace {

constexpr float least_step = 0.15F;  // a smaller one rings too little to see

// Turns steps of Z into ramps about them. Ramps that overlap simply add.
class Softener {
 public:
  Softener(std::span<float> z, const FrameTiming& timing, float width) noexcept
      : z_(z.data()),
        first_time_(timing.first_sample),
        count_(static_cast<float>(static_cast<int>(timing.samples))),
        half_width_(width / 2),
        per_width_(1 / width) {}

  // Past the ramp's end it adds nothing, so it can always take one small vector of samples.
  void operator()(float rise, float corner) const noexcept {
    static constexpr std::array<float, static_cast<int>(gentle_edge)> offsets{0, 1, 2, 3};
    const float place = corner - first_time_;
    const float first = std::min(std::max(0.0F, std::ceil(place - half_width_)), count_);
    float* const z = z_ + static_cast<int>(first);
    const float late = first - place;
    const float per_width = per_width_;
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const float after = late + offsets[i];
      const float left = positive_part(0.5F - std::abs(after) * per_width);
      z[i] -= rise * std::copysign(left * left * (3 - 2 * left), after);
    }
  }

 private:
  float* z_;
  float first_time_, count_;
  float half_width_, per_width_;
};

// Softens the steps within a chain, and those from and to its jumps.
template <bool IsGated>
void soften_chain(const Chain& chain, const Drawing& drawing, float end, const Softener soften,
                  PacedYield& yield) noexcept {
  constexpr float least_turn = 0.2F;  // of a gate's edge, in radians
  const StrokeTiming* const slots = drawing.slots.data();
  const std::ptrdiff_t stride = chain.backward ? -1 : 1;
  const auto level_at = [&](std::ptrdiff_t i, float side) {
    if (!IsGated) return slots[i].level;
    const auto stroke = static_cast<std::size_t>(i);
    return drawing.gates[stroke].level_at(
        drawing.strokes[stroke].angle.at(chain.backward ? -side : side));
  };
  const auto may_step = [&](std::ptrdiff_t a, std::ptrdiff_t b) {
    const Gate* const gates = drawing.gates.data();
    return std::abs(slots[b].level - slots[a].level) > least_step ||
           (IsGated && std::abs(gates[b].half_arc - gates[a].half_arc) > least_turn);
  };
  std::ptrdiff_t i = chain.nth(0);
  soften(level_at(i, -1) - drawing.jump_level, chain.jump.end());
  for (const std::ptrdiff_t last = chain.nth(chain.size() - 1); i != last; i += stride) {
    if (may_step(i, i + stride)) [[unlikely]] {
      soften(level_at(i + stride, -1) - level_at(i, 1), slots[i + stride].start);
      yield.after(IsGated ? 30 : 8);
    }
  }
  soften(drawing.jump_level - level_at(i, 1), end);
  yield.after(20 + chain.size());
}

// Swaps a jump as it was traced, `lap` later, for a ramp of this width. Past the ramp's end the two
// agree, so it can always take one small vector of samples.
void spread_hop(const Jump& jump, float lap, glm::vec3 way, float width, const FrameTiming& timing,
                Samples& samples) noexcept {
  static constexpr std::array<float, 4> offsets{0, 1, 2, 3};
  const float left = jump.start + lap - timing.first_sample;
  const float arrived = jump.end() + lap - timing.first_sample;
  const float middle = left + jump.wait + jump.move / 2;
  const auto count = static_cast<float>(static_cast<int>(timing.samples));
  const float first = std::min(std::max(0.0F, std::ceil(middle - width / 2)), count);
  const float per_width = 1 / width;
  const float per_move = 1 / std::max(jump.move, 1e-3F);
  std::array<float, offsets.size()> shares{};
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const float place = first + offsets[i];
    const float moved = smoothstep((place - middle + jump.move / 2) * per_move);
    const float traced = place >= arrived ? 1 : place < left ? 0 : moved;
    const float share = smoothstep((place - middle) * per_width + 0.5F) - traced;
    shares[i] = place < count ? share : 0;
  }
  const auto add = [&](std::vector<float>& signal, float step) {
    float* const from = signal.data() + static_cast<int>(first);
    for (std::size_t i = 0; i < shares.size(); ++i) from[i] += shares[i] * step;
  };
  add(samples.x, way.x);
  add(samples.y, way.y);
  add(samples.depth, way.z);
}

}  // namespace

ANIMAC_HOT void soften_edges(const Drawing& drawing, const FrameTiming& timing, std::span<float> z,
                             Yield yield) noexcept {
  if (drawing.shades_by_speed()) return;
  PacedYield paced(yield);
  const Softener gently(z, timing, mix(gentle_edge, hurried_edge, drawing.haste));
  for (const Chain& chain : drawing.chains) {
    if (chain.size() == 0) continue;
    const float end = drawing.jump_after(chain, timing.length).start;
    chain.is_gated ? soften_chain<true>(chain, drawing, end, gently, paced)
                   : soften_chain<false>(chain, drawing, end, gently, paced);
  }

  const Softener quickly(z, timing, quick_edge);
  for (const LitInterval interval : drawing.lit_intervals) {
    const auto [on, off] = std::minmax(interval.from, interval.to);
    const std::size_t first = timing.sample_from(on);
    const std::size_t end = timing.sample_from(off);
    for (std::size_t i = first; i < end; ++i) z[i] += interval.level;
    quickly(interval.level, on);
    quickly(-interval.level, off);
    paced.after(30 + (end - first) / 4);
  }
}

ANIMAC_HOT void spread_hops(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                            Samples& samples, Yield yield) noexcept {
  if (!drawing.has_hops) return;
  PacedYield paced(yield);
  // A hop rings in proportion to its length, and more in a frame too long to be filtered.
  const float samples_in_unit = timing.samples > most_filtered_samples ? 6 : 1.5F;
  for (const Chain& chain : drawing.chains) {
    paced.after(30);
    const Jump& jump = chain.jump;
    if (!is_on_bone(chain.stroke_kind) || jump.from == jump.to) continue;
    const glm::vec2 way = lens.project(jump.to) - lens.project(jump.from);
    const float width = std::min(1.1F + samples_in_unit * glm::length(way), 2.5F);  // samples
    if (jump.move >= width) continue;
    const glm::vec3 hop(way, jump.to.z - jump.from.z);
    spread_hop(jump, 0, hop, width, timing, samples);
    // One near either end of the frame reaches round to the other.
    if (jump.start < width) spread_hop(jump, timing.length, hop, width, timing, samples);
    if (jump.end() > timing.length - width)
      spread_hop(jump, -timing.length, hop, width, timing, samples);
  }
}

}  // namespace animac
