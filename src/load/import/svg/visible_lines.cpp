#include "load/import/svg/visible_lines.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/diagnostic.hpp"
#include "load/import/svg/canvas.hpp"
#include "load/import/svg/region.hpp"

namespace animac::svg {
namespace {

// In the canvas's pixels.
constexpr float most_side = 2048;
constexpr float least_side = 256;

Shape page_shape(const glm::vec2& page) {
  return {{{{0, 0, 0}, {page.x, 0, 0}, {page, 0}, {0, page.y, 0}, {0, 0, 0}}}};
}

// Whether it is a fill that covers all of the page, or all but a rim that no one would see.
bool is_background(const PaintOp& op, const DisplayList& display_list, const glm::vec2& page) {
  constexpr int cells = 100;
  const auto fills_page = [&](const Shape& shape) {
    if (bounds_of(shape.lines).extent().x < 0.98F * page.x) return false;
    Shape scaled = shape;
    recentre_and_scale(scaled.lines, glm::vec3(0), glm::vec3(float{cells} / page, 1));
    const Region region(scaled, {0, 0, cells, cells});
    int covered = 0;
    for (int y = 0; y < cells; ++y) {
      for (const Region::Run& run : region.row(y)) covered += run.right - run.left;
    }
    // A hole may be smaller than a cell.
    return covered == cells * cells && shape.lines.size() == 1;
  };
  if (op.stroke_width > 0 || !fills_page(op.shape)) return false;
  for (int clip = op.clip; clip != unclipped; clip = display_list.clips[clip].within) {
    if (!fills_page(display_list.clips[clip].shape)) return false;
  }
  return true;
}

Bounds layer_bounds(const DisplayList& display_list, const Layer& layer) {
  Bounds bounds;
  for (std::size_t i = layer.first; i < layer.end; ++i) {
    const PaintOp& op = display_list.ops[i];
    if (op.shape.lines.empty()) continue;
    const Bounds own = bounds_of(op.shape.lines);
    const glm::vec3 rim(op.stroke_width / 2, op.stroke_width / 2, 0);
    bounds.add(own.low - rim);
    bounds.add(own.high + rim);
  }
  return bounds;
}

// As large a canvas as can be painted in a few seconds.
float max_canvas_side(const DisplayList& display_list, const Bounds& part) {
  constexpr double most_pixels = 1e9;
  constexpr double most_steps = 1e7;
  const auto steps_along = [&](const Shape& shape) {
    return length_of(cropped(shape.lines, part)) / part.greatest();
  };
  double area = 0;
  double length = 0;
  for (const PaintOp& op : display_list.ops) {
    const glm::vec3 extent = overlap(bounds_of(op.shape.lines), part).extent() / part.greatest();
    if (op.stroke_width == 0) area += (op.opaque ? 1.0 : 4.0) * extent.x * extent.y;
    const double own = steps_along(op.shape);
    length += own;
    for (int clip = op.clip; clip != unclipped; clip = display_list.clips[clip].within)
      length += own / 2;
  }
  for (const Layer& layer : display_list.layers) {
    const glm::vec3 extent =
        overlap(layer_bounds(display_list, layer), part).extent() / part.greatest();
    area += 6.0 * extent.x * extent.y;
  }
  return static_cast<float>(std::min(
      {double{most_side}, std::sqrt(most_pixels / (area + 1)), most_steps / (length + 1)}));
}

}  // namespace

Bounds painted_bounds(const DisplayList& display_list, const glm::vec2& page) {
  Bounds part;
  for (const PaintOp& op : display_list.ops) {
    const Bounds shown = overlap(bounds_of(op.shape.lines), {glm::vec3(0), glm::vec3(page, 0)});
    if (is_empty(shown) || is_background(op, display_list, page)) continue;
    part.add(shown.low);
    part.add(shown.high);
  }
  return part;
}

Polylines visible_lines(DisplayList display_list, const glm::vec2& page, const std::string& file) {
  std::vector<bool> backgrounds(display_list.ops.size());
  for (std::size_t i = 0; i < backgrounds.size(); ++i)
    backgrounds[i] = is_background(display_list.ops[i], display_list, page);
  const Bounds part = painted_bounds(display_list, page);
  if (!(part.greatest() > 0)) {  // then a background is the drawing
    return std::ranges::count(backgrounds, true) > 0 ? page_shape(page).lines : Polylines{};
  }
  const float side = max_canvas_side(display_list, part);
  if (side < least_side)
    throw Error({file}, "the drawing has too many large shapes and long lines", "simplify it");

  const auto page_clip = static_cast<int>(display_list.clips.size());
  const float scale = side / part.greatest();
  const glm::vec3 origin = part.low - glm::vec3(Canvas::margin, Canvas::margin, 0) / scale;
  for (Clip& clip : display_list.clips) {
    if (clip.within == unclipped) clip.within = page_clip;
  }
  display_list.clips.push_back({page_shape(page)});
  for (Clip& clip : display_list.clips)
    recentre_and_scale(clip.shape.lines, origin, glm::vec3(scale));

  for (PaintOp& op : display_list.ops) {
    if (op.clip == unclipped) op.clip = page_clip;
    recentre_and_scale(op.shape.lines, origin, glm::vec3(scale));
    op.stroke_width *= scale;
    op.dash_offset *= scale;
    for (float& dash : op.dashes) dash *= scale;
  }

  Canvas canvas(display_list.clips, part.extent() * scale);
  auto layer = display_list.layers.begin();
  std::vector<std::size_t> layer_ends;
  for (std::size_t i = 0; i < display_list.ops.size(); ++i) {
    for (; layer != display_list.layers.end() && layer->first == i; ++layer) {
      canvas.begin_layer(layer_bounds(display_list, *layer), layer->alpha);
      layer_ends.push_back(layer->end);
    }
    if (backgrounds[i]) {
      canvas.paint_background(display_list.ops[i]);
    } else {
      canvas.paint(display_list.ops[i]);
    }
    for (; !layer_ends.empty() && layer_ends.back() == i + 1; layer_ends.pop_back())
      canvas.end_layer();
  }
  return canvas.visible_lines();
}

}  // namespace animac::svg
