#pragma once

#include "core/beam/pen.hpp"

namespace animac {

// Draws a bone's silhouette.
class Outliner {
 public:
  Outliner();

  void draw(const Solid& solid, const Lens& lens, const DrawStyle& style, Pen& pen,
            Drawing& drawing) noexcept;

  // Stands in for the skin of a thin bone: its silhouette, and a line down its front if there is
  // room.
  void draw_thin(const Solid& solid, const Lens& lens, const DrawStyle& style, Pen& pen,
                 Drawing& drawing) noexcept;

 private:
  // Where the near side begins and ends, at one place along the bone.
  struct Post {
    ProfilePoint profile_point;
    std::array<float, 2> angles;
    bool is_edge;  // if not, the skin there shows all round or not at all
  };

  void survey(const Solid& solid, const Lens& lens, Yield yield) noexcept;
  void sink_rims(const Solid& solid) noexcept;
  void merge_posts() noexcept;
  void trace_silhouette(Pen& pen) const noexcept;
  void trace_front(Pen& pen) const noexcept;

  BoundedVector<Post> posts_;
};

}  // namespace animac
