#pragma once

#include <glm/geometric.hpp>

#include "core/base/maths.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

// The part of a shaped solid between two ribs, and a cylinder that holds it.
struct Cell {
  Rib from, to;
  float first_s, span_s;
  glm::vec2 axis;  // of the cylinder, along the first rib's u and v
  float radius;

  static Cell whole(const Solid& solid) noexcept {
    const glm::vec3 end = solid.start + std::max(solid.length, 1e-4F) * solid.d;
    return {{solid.start, solid.u, solid.d, solid.v},
            {end, solid.u, solid.d, solid.v},
            0,
            1,
            {0, 0},
            solid.widest};
  }

  // The cylinder need hold only what is `margin` under the skin. That leaves out the bone's own
  // probes, so most of their rays miss it.
  static Cell of_bend(const Solid& solid, std::size_t index, float margin) noexcept {
    const Surface& surface = *solid.surface;
    const Rib& from = surface.ribs[index];
    const Rib& to = surface.ribs[index + 1];
    const float span_s = 1 / static_cast<float>(static_cast<int>(surface.ribs.size()) - 1);
    const float first_s = span_s * static_cast<float>(static_cast<int>(index));
    const glm::vec3 half_way = (to.centre - from.centre) / 2.0F;
    const glm::vec2 axis(glm::dot(half_way, from.u), glm::dot(half_way, from.v));
    const float widest = surface.r * most_between(surface.profile, first_s, first_s + span_s);
    const float radius = positive_part(widest - margin) * std::max(surface.wide, surface.deep);
    return {from, to, first_s, span_s, axis, radius + glm::length(axis)};
  }

 private:
  static float most_between(std::span<const float> profile, float from_s, float to_s) noexcept {
    const int lines = static_cast<int>(profile.size()) - 1;
    float most = 0;
    const auto include = [&](float s) {
      const float place = s * static_cast<float>(lines);
      const int line = std::min(static_cast<int>(place), lines - 1);
      most =
          std::max(most, mix(profile[line], profile[line + 1], place - static_cast<float>(line)));
      return line;
    };
    for (int line = include(from_s), last = include(to_s); line < last; ++line)
      most = std::max(most, profile[line + 1]);
    return most;
  }
};

// The strip of the screen in which a ray may pass between two ribs, at any depth that their skin
// reaches.
struct CellStrip {
  CellStrip(const Solid& solid, std::size_t index, const Lens& lens) noexcept {
    const Rib& from = solid.surface->ribs[index];
    const Rib& to = solid.surface->ribs[index + 1];
    const float back = std::min(from.centre.z, to.centre.z) - solid.widest;
    front = std::max(from.centre.z, to.centre.z) + solid.widest;
    const float back_scale = lens.magnification(back), front_scale = lens.magnification(front);
    const auto side = [&](const glm::vec3& centre, const glm::vec3& inward) {
      const float level = glm::dot(centre, inward);
      const float room = std::max((back * inward.z - level) * back_scale,
                                  (front * inward.z - level) * front_scale);
      return glm::vec3(inward.x, inward.y, room - glm::dot(lens.pan, glm::vec2(inward)));
    };
    sides = {side(from.centre, from.d), side(to.centre, -to.d)};
  }

  std::array<glm::vec3, 2> sides;  // a spot is inside one if x·X + y·Y + z is positive
  float front;                     // the nearest of those depths
};

}  // namespace animac
