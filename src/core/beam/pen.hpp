#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// Draws arbitrary paths on a solid or a sheet at an even speed, omitting what is hidden.
class Pen {
 public:
  // A stroke's three coordinates.
  struct Place {
    ProfilePoint profile_point;
    float angle;
  };

  // `scene` and `visibility` must outlive this.
  Pen(const ViewScene& scene, Visibility& visibility, std::size_t max_arcs);

  // Call before each frame.
  void set_yield(Yield yield) noexcept { yield_ = PacedYield(yield); }

  void start(const Solid& solid) noexcept;
  void move_to(const Place& place) noexcept;
  void line_to(const Place& place, float most_pieces = 48) noexcept;

  // Adds a chain for each unbroken visible part, as bright as skin `width` wide. With `looped`,
  // each retraces itself, as a tour needs.
  void finish(StrokeKind stroke_kind, float width, Hide hide, bool looped,
              Drawing& drawing) noexcept;

 private:
  const ViewScene& scene_;
  Visibility& visibility_;
  PacedYield yield_;
  const Solid* solid_ = nullptr;
  Place place_{};
  bool lifted_ = true;
  BoundedVector<Arc> arcs_;
  BoundedVector<bool> carries_on_;  // whether each arc continues the one before
};

}  // namespace animac
