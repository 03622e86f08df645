#include "core/base/hot.hpp"
#include "core/beam/effects/crop.hpp"
#include "core/beam/effects/sharing.hpp"

namespace animac::effects {
namespace {

// What lies between two mirrors.
struct Wedge {
  glm::vec2 apex;
  glm::vec2 axis;
  float half_angle;
};

// With Z, the light fades about the exact time that the beam crosses a mirror, so a line and its
// reflection add up to an unbroken one.
ANIMAC_HOT bool clip_to(const Wedge& wedge, const Pass& pass, const FrameTiming& part) noexcept {
  const std::size_t size = part.samples;
  const std::span<float> margins = std::span(pass.workspace.levels).first(size);
  const glm::vec2 along = wedge.axis * std::sin(wedge.half_angle);
  const glm::vec2 across = glm::vec2(-wedge.axis.y, wedge.axis.x) * std::cos(wedge.half_angle);
  const glm::vec2 apex = wedge.apex;
  const Yield yield = pass.live.yield;
  each_sample(size, yield, [&](std::size_t i) {
    const glm::vec2 from_apex = pass.point(i) - apex;
    margins[i] = glm::dot(from_apex, along) - std::abs(glm::dot(from_apex, across));
  });
  if (!pass.can_blank) return cut_away(margins, part, yield, pass.workspace.splicer, pass.samples);

  each_sample_round(size, yield, [&](auto before, auto i, auto after) {
    const float speed = std::abs(margins[after] - margins[before]) / 2;
    pass.samples.z[i] *= smoothstep(0.5F + margins[i] / (2.5F * speed + 0.004F));
  });
  return true;
}

// The first mirror leans from the vertical by `lean`. The figure is turned by `turn`, and moved out
// along the middle of the wedge on that mirror's right. As the amount falls, the mirrors draw back
// and the wedges close like a fan.
bool draw_reflections(const Pass& pass, float count, float lean, float turn) noexcept {
  const float room = std::min(parts_that_fit(pass, 2 * least_copy_samples), most_copies / 2);
  if (room == 0) return pass.draw_input();
  const float amount = pass.amount() * saturate(room);
  const float mirrors = std::min(count, std::max(room, 1.0F));
  const float copies = mix(1.0F, 2 * mirrors, drawn_on(amount));
  const FrameTiming part = copy_timing(pass, copies);
  if (!pass.draw_input(part)) return false;

  const float half_angle = pi / 2 / mirrors;
  const float heading = pi / 2 + lean - half_angle;
  const glm::vec2 centre = pass.centre();
  const glm::vec2 axis = turn_by(heading)[0];
  const float size = pass["effect.*.size"];
  const glm::mat2 matrix = glm::mat2(1 - amount) + turn_by(turn) * (size * amount);
  const glm::vec2 shift = amount * (centre + axis * pass["effect.*.radius"]);
  const float depth_scale = mix(1.0F, size, amount);
  each_sample(part.samples, pass.live.yield, [&](std::size_t i) {
    pass.set_point(i, matrix * pass.point(i) + shift);
    pass.samples.depth[i] *= depth_scale;
  });

  const float withdrawn = (1 - amount) * (1.5F + glm::length(centre)) / std::sin(half_angle);
  if (!clip_to({centre - withdrawn * axis, axis, half_angle}, pass, part)) return false;

  const glm::vec2 normal = turn_by(heading + half_angle)[1];
  const glm::mat2 reflection =
      glm::mat2(1) - glm::mat2(normal * normal.x, normal * normal.y) * (2 * drawn_on(amount));
  return play_copies(pass, part.samples, copies, [&](int copy) {
    const glm::mat2 round = turn_by(amount * 2 * half_angle * static_cast<float>(copy - copy % 2));
    return Placement::about(centre, copy % 2 == 0 ? round : round * reflection);
  });
}

}  // namespace

bool draw_mirror(const Pass& pass) noexcept {
  return draw_reflections(pass, 1, pass.in_radians("effect.*.angle"), 0);
}

bool draw_kaleidoscope(const Pass& pass) noexcept {
  const float whole = pass.in_radians("effect.*.phase");
  return draw_reflections(pass, pass["effect.*.count"], whole,
                          whole + pass.in_radians("effect.*.angle"));
}

}  // namespace animac::effects
