#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// Draws free paths on a solid or a sheet at an even speed, less whatever is hidden.
class Pen {
 public:
  // A stroke's three coordinates.
  struct Place {
    ProfilePoint profile_point;
    float angle;
  };

  // `tableau` and `sight` outlive the pen.
  Pen(const ViewScene& scene, Visibility& visibility, std::size_t max_arcs);

  void start(const Solid& solid) noexcept;
  void move_to(const Place& place) noexcept;
  void line_to(const Place& place) noexcept;

  // Adds a chain for each unbroken stretch that shows, with the light of skin `width` wide. With
  // `looped`, each comes back the way it went, as a tour needs.
  void finish(StrokeKind stroke_kind, float width, Hide hide, bool looped,
              Drawing& drawing) noexcept;

 private:
  const ViewScene& scene_;
  Visibility& visibility_;
  const Solid* solid_ = nullptr;
  Place place_{};
  bool lifted_ = true;
  BoundedVector<Arc> arcs_;
  BoundedVector<bool> carries_on_;  // each arc, from the one before
};

}  // namespace animac
