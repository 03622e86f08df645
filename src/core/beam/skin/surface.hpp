#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>

#include "core/beam/solid.hpp"
#include "core/rig/texture.hpp"

namespace animac {

// A cross-section of a bent bone. Its axes follow from the previous one's by the shortest rotation,
// so the skin never flips.
struct Rib {
  glm::vec3 centre, u, d, v;
};

// A local distortion of a picture. All fields are in fractions of the picture.
struct Warp {
  glm::vec2 centre;
  glm::vec2 per_reach;
  glm::vec2 move;
  glm::vec2 pinch;  // 1 - 1 / stretch
};

// The folds beside one joint.
struct Crease {
  glm::vec2 inward{0};  // toward the inside of the bend, in the bone's own u and v
  float depth = 0;      // as a fraction of the radius; the length of `inward`
};

// All that a bone has beyond a run of cones. Its skin lies at
//
//   centre(s) + turned(turn + wring·s) · radius · thickness(s, a) · (wide·cos a, deep·sin a)
//
// where s runs from 0 to 1, and a is the angle from its own u. A stroke's angle is a plus that
// turn, so that a round bone is scanned in the same way however it is twisted.
//
// On a *sheet*, which holds artwork, a stroke's radius and angle are plain distances along u and v.
struct Surface {
  static constexpr std::size_t cells_in_box = 8;

  std::size_t bone;
  bool is_sheet;
  bool is_backdrop;
  bool is_mesh;  // a sheet whose axes are those of view space

  std::span<const Rib> ribs;   // evenly spaced; none if it is straight
  std::span<const Box> boxes;  // each bounds `cells_in_box` cells between ribs
  float per_length;
  float wide, deep;
  float turn, wring;  // radians

  float r;
  std::span<const float> profile;
  std::span<const float> slopes;  // of the profile, smoothed, against s

  float relief;  // 0 without a map
  Texture::Level thickness;
  float at_black, by_grey;  // give the thickness, as a fraction of the radius
  std::span<const Warp> warps;
  std::array<Crease, 2> creases;  // at its start and its end
  float fold_length, folds_reach;

  float roughness;  // how far past the cones' silhouette skin may show, as a sine
  float grain;      // the step for marching a ray through it

  glm::vec3 colour;
  Texture::Level paint;  // with no texels if there is none

  // A raster's place in its picture is origin + along·by_along + across·by_across.
  struct Framing {
    glm::vec2 origin, by_along, by_across;
    float middle, half_width, edge;  // of the part that shows, and of its soft sides, in x
  } framing;

  bool is_round() const noexcept { return wide == deep; }
  bool is_creased() const noexcept { return creases[0].depth > 0 || creases[1].depth > 0; }
  bool is_rough() const noexcept { return relief > 0 || is_creased(); }

  // A little under the least that its thickness can be, if it is rough.
  float least_thickness() const noexcept {
    if (!is_rough()) return 1;
    const float by_picture = relief > 0 ? at_black + by_grey * thickness.darkest : 1;
    return 0.999F * by_picture * (1 - std::max(creases[0].depth, creases[1].depth));
  }
};

}  // namespace animac
