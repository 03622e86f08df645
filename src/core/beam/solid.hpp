#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "core/base/yield.hpp"
#include "core/beam/box_index.hpp"
#include "core/beam/profiles.hpp"
#include "core/rig/camera.hpp"
#include "core/rig/pose.hpp"

namespace animac {

// How far from the centre the beam may be lit. The rest is headroom for the DAC's ringing.
inline constexpr float screen_edge = 0.99F;

// A point on a bone's outline: the curve that is revolved to make its skin.
struct ProfilePoint {
  float along, radius;

  friend ProfilePoint operator+(ProfilePoint a, ProfilePoint b) {
    return {a.along + b.along, a.radius + b.radius};
  }
  friend ProfilePoint operator-(ProfilePoint a, ProfilePoint b) {
    return {a.along - b.along, a.radius - b.radius};
  }
  friend ProfilePoint operator*(ProfilePoint a, float k) { return {a.along * k, a.radius * k}; }
};

// A straight piece of the outline. Revolved, it makes a cap, a cylinder or a cone.
struct Facet {
  ProfilePoint from;
  ProfilePoint heading;  // of unit length
  float length;

  ProfilePoint at(float distance) const noexcept { return from + heading * distance; }
};

// A facet of the side as radius = base + slope · along, between two places on the axis.
struct Cone {
  // What rays do at the planes of its ends. The last two need the eye to lie between those.
  enum class Ends : std::uint8_t { entered_and_left, both_entered, both_left };

  // In the bone's own axes, the ray from P passes through (P + t·eye) / (1 + t·convergence). With t
  // measured so, each thing that a ray needs to know is linear in P, even in perspective.
  struct Rays {
    float enter, enter_rate;  // t at one end: for P at the bone's start, and for each unit along it
    float leave, leave_rate;  // and at the other
    float growth;             // of the radius, with t
    float deepest, deepest_by_u, deepest_by_along;  // t where it is farthest inside
    Ends ends;
  };

  float from, to;
  float base, slope;
  Rays rays;
};

// The screen bounds of a box in view space.
Box on_screen(const Box& space, const Lens& lens) noexcept;

struct Surface;

// A bone with its skin, in view space. Angles round it are radians from u toward v.
struct Solid {
  glm::vec3 start;
  glm::vec3 u, d, v;     // turned about d so that u faces the eye, whatever the twist
  glm::vec2 own_u;       // the bone's own u, in terms of those
  glm::vec3 own_origin;  // view space's, along u, d and v from `start`
  float length;
  float widest;  // radius
  float brightness;
  std::span<const Facet> facets;  // a cap, the side, and a cap
  std::span<const Cone> cones;    // the side again, for rays
  float side_length;              // of the outline

  // The direction to the eye from `start`: its components along d and along u.
  float eye_along, eye_away;
  float scale;  // the lens's magnification at its middle
  Box box;

  bool exists;   // false if it is too far out for floats to draw
  bool concave;  // so that it can hide some of its own near side
  bool clipped;  // by the edge of the screen or by the eye

  const Surface* surface;  // null in a frame that is not shaded
  bool shaped;             // by its surface: bent, rough or not round
  bool folds_over;         // so that only rays can tell its near side from its far side

  float twist() const noexcept { return std::atan2(own_u.y, own_u.x); }

  std::span<const Facet> side() const noexcept { return facets.subspan(1, facets.size() - 2); }

  bool on_screen() const noexcept {
    return exists && box.low.x < 1 && box.low.y < 1 && box.high.x > -1 && box.high.y > -1;
  }

  glm::vec3 point(ProfilePoint profile_point, float angle) const noexcept {
    if (shaped) return shaped_point(profile_point, angle);
    return start + profile_point.along * d +
           profile_point.radius * (std::cos(angle) * u + std::sin(angle) * v);
  }
  glm::vec3 shaped_point(ProfilePoint profile_point, float angle) const noexcept;

  // Sets `box`, `scale` and `clipped`: for a straight bone with this radius, or from view space.
  void bound(float girth, const Lens& lens) noexcept;
  void bound(const Box& space, const Lens& lens) noexcept;
};

// The figure as the camera sees it in one frame.
class ViewScene {
 public:
  // `rig` must outlive this.
  explicit ViewScene(const Rig& rig);

  void set(const Values& values, Yield yield = {}) noexcept;
  void set_radius(std::size_t bone, float r) noexcept;  // a smaller one, after `set`
  void index(Yield yield = {}) noexcept;  // after `set`, for `before` and `total_length`

  // Call once the solids are final, if they are to hide one another.
  void prepare_rays(Yield yield = {}) noexcept;

  // One for each bone, in the rig's order.
  std::span<const Solid> solids() const noexcept { return solids_; }
  std::span<Solid> solids() noexcept { return solids_; }
  // The bone that a solid is, or that carries it.
  std::size_t bone_of(const Solid& solid) const noexcept;
  std::span<const PosedBone> posed() const noexcept { return posed_; }
  const Profiles& profiles() const noexcept { return profiles_; }
  // View space is the world times both of these. The zoom is never negative.
  const glm::dmat3& turn() const noexcept { return turn_; }
  double zoom() const noexcept { return zoom_; }
  const Lens& lens() const noexcept { return lens_; }
  std::size_t facet_count() const noexcept { return facets_.size(); }

  // As `BoxIndex::before`, for the bones that have skin.
  std::span<const std::uint32_t> before(const Box& box,
                                        std::span<std::uint32_t> room) const noexcept {
    return index_.before(box, room);
  }
  // Of the bones on the screen.
  float total_length() const noexcept { return total_length_; }

 private:
  const Rig& rig_;
  Profiles profiles_;
  std::vector<PosedBone> posed_;
  std::vector<Facet> facets_;
  std::vector<Cone> cones_;  // one for each facet, though caps leave theirs unused
  std::vector<Solid> solids_;
  BoxIndex index_;
  float total_length_ = 0;
  glm::dmat3 turn_{1};
  double zoom_ = 1;
  Lens lens_;
};

}  // namespace animac
