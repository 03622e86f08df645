#include "core/beam/route.hpp"

#include <glm/geometric.hpp>
#include <utility>

#include "core/base/hot.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/edges.hpp"
#include "core/beam/jump_effort.hpp"

namespace animac {
namespace {

void pace_dark(Jump& jump, float distance, const DrawStyle& style, float frame_samples) noexcept {
  constexpr float dark_samples = 5.3F;  // for a jump of one screen unit
  constexpr float on_skin = 0.06F;      // a hop this short stays near enough to wait less
  // At each end, for Z to close and the beam to settle. In a short frame it arrives faster, but
  // a very short one cannot spare the time.
  const float wait_samples =
      1.1F + 0.45F * saturate(1000 / frame_samples) * saturate(frame_samples / 1000);
  jump.move = dark_samples * (style.has_fixed_spin() ? 1 : jump_effort(distance));
  jump.wait = wait_samples * (style.has_fixed_spin() ? 1 : saturate(distance / on_skin));
}

// Any time that a lit jump takes is light where none belongs, and it comes and goes with the jump.
// So a short one takes none, and `spread_hops` borrows a little from the strokes on each side.
// A tour's steps are mostly in depth, where ringing is not seen, so they can be longer for that.
void pace_lit(Jump& jump, float distance, bool is_hop, bool is_sketch, bool can_blank) noexcept {
  const float longest_hop = is_sketch ? 0.04F : 0.1F;
  const float shortest_leap = is_sketch ? 0.2F : 0.9F;
  const float share =
      is_hop ? smoothstep((distance - longest_hop) / (shortest_leap - longest_hop)) : 1;
  jump.move = share > 0 ? share * lit_jump_samples * jump_effort(distance) : 0;
  jump.wait = can_blank ? saturate(distance / shortest_leap - 1) : 0;
}

// Jumps that would take too much of the frame are hurried, but dark ones not past what Z needs to
// hide them: the strokes give way first.
void hurry(Drawing& drawing, bool are_dark, float frame_samples) noexcept {
  constexpr float usual_share = 0.4F;
  const float least_dark = are_dark ? hurried_edge + 1 : 0;
  const auto duration = [](const Jump& jump) { return jump.move + 2 * jump.wait; };
  float wanted = 0;
  float least = 0;
  for (const Chain& chain : drawing.chains) {
    wanted += duration(chain.jump);
    least += std::min(duration(chain.jump), least_dark);
  }
  drawing.haste = saturate((wanted - usual_share * frame_samples) / (wanted - least + 1e-3F));
  if (drawing.haste == 0) return;
  for (Chain& chain : drawing.chains) {
    const float scale = mix(1.0F, saturate(least_dark / duration(chain.jump)), drawing.haste);
    chain.jump.move *= scale;
    chain.jump.wait *= scale;
  }
}

}  // namespace

void reverse(std::span<Chain> chains) noexcept {
  std::ranges::reverse(chains);
  for (Chain& chain : chains) chain.backward = !chain.backward;
}

ANIMAC_HOT void aim_jumps(Drawing& drawing, Yield yield) noexcept {
  PacedYield paced(yield);
  const auto end_point = [&](const Chain& chain, bool far) {
    const bool last = far != chain.backward && chain.end > chain.first;
    return drawing.strokes[last ? chain.end - 1 : chain.first].point(last ? 1 : -1, *chain.solid);
  };
  glm::vec3 from = end_point(drawing.chains.back(), true);
  for (Chain& chain : drawing.chains) {
    chain.jump.from = std::exchange(from, end_point(chain, true));
    chain.jump.to = end_point(chain, false);
    paced.after(chain.solid->shaped ? 200 : 40);
  }
}

void pace_jumps(Drawing& drawing, const Lens& lens, const DrawStyle& style, bool is_sketch,
                float frame_samples) noexcept {
  const bool are_dark = !drawing.has_hops;
  PacedYield yield(style.yield);
  for (Chain& chain : drawing.chains) {
    yield.after(25);
    Jump& jump = chain.jump;
    // A sketch is smooth only on the screen: its rims change sides in depth.
    const glm::vec3 way(lens.project(jump.to) - lens.project(jump.from),
                        is_sketch ? 0 : jump.to.z - jump.from.z);
    if (are_dark) {
      pace_dark(jump, glm::length(way), style, frame_samples);
    } else {
      pace_lit(jump, glm::length(way), is_on_bone(chain.stroke_kind), is_sketch, style.can_blank);
    }
  }
  // The figure moves between frames, and that step must fall well inside the blanked time.
  Jump& closing = drawing.chains[0].jump;
  if (are_dark) closing.wait = std::max(closing.wait, (1.5F * gentle_edge - closing.move) / 2);
  hurry(drawing, are_dark, frame_samples);
}

}  // namespace animac
