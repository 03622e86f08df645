#include "core/beam/route.hpp"

#include <glm/geometric.hpp>
#include <utility>

#include "core/beam/edges.hpp"

namespace animac {
namespace {

// A step rings in proportion to its size and less the longer it takes, so a jump across the screen
// needs only a few times as long as one across a joint.
void pace(Jump& jump, float distance, const DrawStyle& style, bool closes_frame) noexcept {
  constexpr float dark_samples = 6;  // for a jump of one screen unit
  constexpr float lit_samples = 3;
  constexpr float wait_samples = 1;  // at each end, for Z to close and the beam to settle
  constexpr float on_skin = 0.03F;   // a hop this short stays near enough to need less of that

  distance = std::min(distance, 2.0F);
  const float effort = std::cbrt(distance) * saturate(distance / 0.004F);
  if (!style.can_blank) {
    jump.move = lit_samples * effort;
    jump.wait = 0;
    return;
  }
  jump.move = dark_samples * (style.has_fixed_spin() ? 1 : effort);
  jump.wait = wait_samples * (style.has_fixed_spin() ? 1 : saturate(distance / on_skin));
  // The figure moves between frames, and that step must fall well inside the blanked time.
  if (closes_frame) jump.wait = std::max(jump.wait, (1.5F * gentle_edge - jump.move) / 2);
}

}  // namespace

std::vector<Visit> written_order(const Rig& rig) {
  std::vector<Visit> order(rig.bones().size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {i, false};
  return order;
}

std::vector<Visit> limb_order(const Rig& rig) {
  const std::vector<std::size_t>& bones = rig.parents_first();
  std::vector<Visit> order;
  bool backward = false;
  for (std::size_t first = 0, end = 1; first < bones.size(); first = end++) {
    const auto carries_on = [&] {
      return rig.bones()[bones[end]].parent == static_cast<int>(bones[end - 1]);
    };
    while (end < bones.size() && carries_on()) ++end;
    for (std::size_t i = first; i < end; ++i) {
      order.push_back({bones[backward ? first + end - 1 - i : i], backward});
    }
    backward = !backward;
  }
  return order;
}

void reverse(std::span<Chain> chains) noexcept {
  std::ranges::reverse(chains);
  for (Chain& chain : chains) chain.backward = !chain.backward;
}

void aim_jumps(Drawing& drawing) noexcept {
  const auto end_point = [&](const Chain& chain, bool far) {
    const bool last = far != chain.backward && chain.end > chain.first;
    return drawing.strokes[last ? chain.end - 1 : chain.first].point(last ? 1 : -1, *chain.solid);
  };
  glm::vec3 from = end_point(drawing.chains.back(), true);
  for (Chain& chain : drawing.chains) {
    chain.jump.from = std::exchange(from, end_point(chain, true));
    chain.jump.to = end_point(chain, false);
  }
}

void pace_jumps(std::span<Chain> chains, const Lens& lens, const DrawStyle& style) noexcept {
  for (Chain& chain : chains) {
    Jump& jump = chain.jump;
    const glm::vec3 way(lens.project(jump.to) - lens.project(jump.from), jump.to.z - jump.from.z);
    pace(jump, glm::length(way), style, &chain == chains.data());
  }
}

}  // namespace animac
