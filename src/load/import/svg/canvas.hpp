#pragma once

#include <cstdint>
#include <glm/gtc/type_precision.hpp>
#include <span>
#include <vector>

#include "load/import/svg/display_list.hpp"
#include "load/import/svg/region.hpp"

namespace animac::svg {

using Rgba8 = glm::u8vec4;  // premultiplied alpha

inline Bounds overlap(const Bounds& a, const Bounds& b) {
  return {glm::max(a.low, b.low), glm::min(a.high, b.high)};
}
inline bool is_empty(const Bounds& bounds) {
  return bounds.low.x > bounds.high.x || bounds.low.y > bounds.high.y;
}

// Rasterizes the fills and strokes in order, and collects their candidate lines. Afterwards, the
// colours on either side of each line decide where it is visible.
class Canvas {
 public:
  static constexpr int margin = 6;  // pixels that it adds on each side

  Canvas(const std::vector<Clip>& clips, const glm::vec2& size);
  void paint_background(const PaintOp& op);
  void paint(const PaintOp& op);
  void begin_layer(const Bounds& bounds, float alpha);
  void end_layer();
  Polylines visible_lines() const;

 private:
  struct Pixel {
    Rgba8 rgba{0};
    std::uint32_t cover = 0;  // the last opaque operation here, from 1
  };
  struct Candidate {
    Polylines lines;
    std::uint32_t op;
    bool is_stroke;
    Rgba8 rgba;
    float dot_radius = 0;  // if each line only marks the place of a dot
  };
  struct OpenLayer {
    float alpha;
    std::size_t first_candidate;
    Rgba8 background;
    std::vector<std::span<Pixel>> rows;
    std::vector<Pixel> backdrop;  // what those rows held
  };
  struct Clipping {
    const Shape* shape;
    Region region;
  };

  std::size_t index_of(const glm::vec3& point) const;
  const Pixel& pixel(const glm::vec3& point) const { return pixels_[index_of(point)]; }

  Polylines visible_parts(const Candidate& candidate) const;
  Bounds surroundings(const Shape& shape) const;
  static Region region_of(const Shape& shape, const Bounds& box);
  std::vector<Clipping> clippings_of(const PaintOp& op, const Bounds& box) const;
  static Polylines unclipped_parts(const Polylines& lines, const std::vector<Clipping>& clippings,
                                   const Region* cut = nullptr);
  void paint_run(const PaintOp& op, std::span<Pixel> run) const;
  void fill(const PaintOp& op, const Shape& shape);
  void paint_edges(const PaintOp& op, const Polylines& edges);
  void stroke(const PaintOp& op);
  bool is_eraser(const PaintOp& op) const;

  const std::vector<Clip>& clips_;
  int width_, height_;
  std::vector<Pixel> pixels_;
  Rgba8 background_{0};
  std::uint32_t op_count_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<OpenLayer> layers_;
};

}  // namespace animac::svg
