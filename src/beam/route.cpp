#include "beam/route.hpp"

#include <glm/geometric.hpp>

#include "beam/blanker.hpp"

namespace animac {
namespace {

// A step rings in proportion to its size and less the longer it takes, so a jump across the screen
// needs only a few times as long as one across a joint.
void pace(Stroke& jump, float distance, const Style& style, bool closes_frame) noexcept {
  constexpr float dark_samples = 6;  // for a jump of one screen unit
  constexpr float lit_samples = 3;
  constexpr float wait_samples = 1;  // at each end, for Z to close and the beam to settle
  constexpr float on_skin = 0.03F;   // a hop this short stays near enough to need less of that

  distance = std::min(distance, 2.0F);
  const float effort = std::cbrt(distance) * saturate(distance / 0.004F);
  if (!style.can_blank) {
    jump.least_samples = lit_samples * effort;
    return;
  }
  const float move = dark_samples * (style.clockwork() ? 1 : effort);
  float wait = wait_samples * (style.clockwork() ? 1 : saturate(distance / on_skin));
  // The figure moves on between frames, which is a step that must fall well inside the dark.
  if (closes_frame) wait = std::max(wait, (1.5F * Blanker::gentle_edge - move) / 2);
  jump.least_samples = move + 2 * wait;
  jump.hold = wait > 0 ? wait / jump.least_samples : 0;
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

void reverse(std::span<Stroke> strokes) noexcept {
  std::ranges::reverse(strokes);
  for (Stroke& stroke : strokes) {
    stroke.backward = !stroke.backward;
    for (Cubic& cubic : stroke.path) cubic = cubic.reversed();
  }
}

void aim_jumps(std::span<Stroke> strokes, const Scene& scene, const Style& style) noexcept {
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    Stroke& jump = strokes[i];
    if (jump.kind != Stroke::Kind::jump) continue;
    const glm::vec3 from = strokes[(i == 0 ? strokes.size() : i) - 1].point(1, scene.solids());
    const glm::vec3 to = strokes[(i + 1) % strokes.size()].point(-1, scene.solids());
    for (const int axis : {0, 1, 2}) jump.path[axis] = Cubic::eased(from[axis], to[axis]);

    const glm::vec2 across = scene.lens().project(to) - scene.lens().project(from);
    pace(jump, glm::length(glm::vec3(across, to.z - from.z)), style, i == 0);
    jump.level = style.flyback * style.brightness;
  }
}

}  // namespace animac
