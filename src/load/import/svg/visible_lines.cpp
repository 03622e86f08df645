#include "load/import/svg/visible_lines.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/gtc/type_precision.hpp>
#include <numeric>
#include <span>

#include "core/base/diagnostic.hpp"
#include "load/import/svg/region.hpp"

namespace animac::svg {
namespace {

// In the canvas's pixels.
constexpr float most_side = 2048;
constexpr float least_side = 256;
constexpr int margin = 6;
constexpr float probe = 1.5F;  // how far to each side of a line colours are sampled
constexpr LineFilter edge_filter{.step = 1, .least_gap = 8, .least_run = 10};

using Rgba8 = glm::u8vec4;  // premultiplied alpha

Rgba8 to_rgba8(const glm::vec4& colour) {
  return glm::round(255.0F *
                    glm::clamp(glm::vec4(glm::vec3(colour) * colour.a, colour.a), 0.0F, 1.0F));
}

bool look_alike(const Rgba8& a, const Rgba8& b) {
  const glm::ivec4 apart = glm::abs(glm::ivec4(a) - glm::ivec4(b));
  return std::max({apart.r, apart.g, apart.b, apart.a}) <= 5;
}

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

Bounds overlap(const Bounds& a, const Bounds& b) {
  return {glm::max(a.low, b.low), glm::min(a.high, b.high)};
}
bool is_empty(const Bounds& bounds) {
  return bounds.low.x > bounds.high.x || bounds.low.y > bounds.high.y;
}

// The middle of a piece of line, and a point to each side of it.
struct SideSamples {
  glm::vec3 middle, left, right;

  SideSamples(const glm::vec3& from, const glm::vec3& to) : middle((from + to) / 2.0F) {
    const glm::vec3 across = probe * glm::normalize(glm::vec3(to.y - from.y, from.x - to.x, 0));
    left = middle + across;
    right = middle - across;
  }
  bool touches(const Region& region) const {
    return region.contains(left) || region.contains(right);
  }
};

// The area that a stroke covers, with square ends and bevelled corners.
Shape stroke_outline(const PaintOp& stroke) {
  Shape shape;
  for (Polyline line : stroke.shape.lines) {
    Polyline outline;
    for (int side = 0; side < 2; ++side, std::ranges::reverse(line)) {
      for (std::size_t i = 1; i < line.size(); ++i) {
        if (line[i - 1] == line[i]) continue;
        const SideSamples sides(line[i - 1], line[i]);
        const glm::vec3 out = (sides.left - sides.middle) * (stroke.stroke_width / 2 / probe);
        outline.insert(outline.end(), {line[i - 1] + out, line[i] + out});
      }
    }
    if (outline.empty()) continue;
    outline.push_back(outline.front());
    shape.lines.push_back(std::move(outline));
  }
  return shape;
}

constexpr float least_dash = 3;

// Dashes too fine to tell apart are drawn as a solid line.
Polylines dashed(Polylines lines, const PaintOp& stroke) {
  constexpr float least_period = 16;
  std::vector<float> ends = stroke.dashes;
  if (ends.size() % 2 == 1) ends.insert(ends.end(), stroke.dashes.begin(), stroke.dashes.end());
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  if (ends.empty() || !(ends.back() >= least_period)) return lines;

  const double period = ends.back();
  Polylines dashes;
  for (const Polyline& line : lines) {
    double travelled = std::fmod(stroke.dash_offset, period) + period;
    const auto is_lit = [&](const glm::vec3& from, const glm::vec3& to) {
      travelled += glm::distance(from, to);
      const double phase = std::fmod(travelled, period);
      const auto part = std::ranges::upper_bound(ends, phase) - ends.begin();
      if (part % 2 == 0) return true;
      const float start = part > 1 ? ends[part - 2] : 0;
      return phase - start < least_dash && (stroke.capped || ends[part - 1] > start);
    };
    LineFilter{.step = 1}.apply(line, is_lit, dashes);
  }
  return dashes;
}

// Rasterizes the fills and strokes in order, and collects their candidate lines. Afterwards, the
// colours on either side of each line decide where it is visible.
class Canvas {
 public:
  Canvas(const std::vector<Clip>& clips, const glm::vec2& size)
      : clips_(clips),
        width_(static_cast<int>(size.x) + 2 * margin),
        height_(static_cast<int>(size.y) + 2 * margin),
        pixels_(static_cast<std::size_t>(width_) * height_) {}

  void paint_background(const PaintOp& op) {
    ++op_count_;
    paint_run(op, pixels_);
    if (op.opaque) background_ = to_rgba8(op.colour);
  }

  void paint(const PaintOp& op) {
    ++op_count_;
    if (op.stroke_width == 0) {
      fill(op, op.shape);
    } else if (is_eraser(op)) {
      fill(op, stroke_outline(op));
    } else {
      stroke(op);
    }
  }

  void begin_layer(const Bounds& bounds, float alpha) {
    OpenLayer& layer = layers_.emplace_back(OpenLayer{
        .alpha = alpha, .first_candidate = candidates_.size(), .background = background_});
    const Bounds box = overlap({bounds.low - float{2 * margin}, bounds.high + float{2 * margin}},
                               {glm::vec3(0), glm::vec3(width_, height_, 0)});
    if (is_empty(box)) return;
    const glm::ivec3 low = box.low;
    const glm::ivec3 high = box.high;
    for (int y = low.y; y < high.y; ++y) {
      Pixel* const row = &pixels_[static_cast<std::size_t>(y) * width_];
      layer.rows.emplace_back(row + low.x, row + high.x);
      layer.backdrop.insert(layer.backdrop.end(), row + low.x, row + high.x);
    }
  }

  // What the layer covered of itself stays hidden, and its backdrop shows through.
  void end_layer() {
    const OpenLayer& layer = layers_.back();
    const int share = static_cast<int>(255 * layer.alpha);
    const auto blend = [&](const Rgba8& under, const Rgba8& over) {
      return Rgba8((glm::ivec4(under) * (255 - share) + glm::ivec4(over) * share) / 255);
    };
    for (Candidate& candidate : std::span(candidates_).subspan(layer.first_candidate)) {
      candidate.lines = visible_parts(candidate);
      candidate.rgba = blend(Rgba8(0), candidate.rgba);
    }
    auto under = layer.backdrop.begin();
    for (const std::span<Pixel> row : layer.rows) {
      for (Pixel& over : row) {
        over = {blend(under->rgba, over.rgba), under->cover};
        ++under;
      }
    }
    background_ = layer.background;
    layers_.pop_back();
  }

  Polylines visible_lines() const {
    Polylines lines;
    for (std::size_t i = candidates_.size(); i-- > 0;) {
      const float radius = candidates_[i].dot_radius;
      for (Polyline& line : visible_parts(candidates_[i]))
        lines.push_back(radius > 0 ? dot_at(line.front(), radius) : std::move(line));
    }
    return lines;
  }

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

  std::size_t index_of(const glm::vec3& point) const {
    const auto x =
        static_cast<std::size_t>(std::clamp(point.x, 0.0F, static_cast<float>(width_ - 1)));
    const auto y =
        static_cast<std::size_t>(std::clamp(point.y, 0.0F, static_cast<float>(height_ - 1)));
    return y * width_ + x;
  }
  const Pixel& pixel(const glm::vec3& point) const { return pixels_[index_of(point)]; }

  Polylines visible_parts(const Candidate& candidate) const {
    const LineFilter::Test shows = [&](const glm::vec3& from, const glm::vec3& to) {
      const SideSamples at(from, to);
      const Pixel& left = pixel(at.left);
      const Pixel& middle = pixel(at.middle);
      const Pixel& right = pixel(at.right);
      if (std::min({left.cover, middle.cover, right.cover}) > candidate.op) return false;
      const Rgba8& rgba = candidate.is_stroke ? candidate.rgba : middle.rgba;
      return !look_alike(left.rgba, rgba) || !look_alike(right.rgba, rgba);
    };
    Polylines parts;
    for (const Polyline& line : candidate.lines) edge_filter.apply(line, shows, parts);
    return parts;
  }

  Bounds surroundings(const Shape& shape) const {
    const Bounds own = bounds_of(shape.lines);
    return overlap({own.low - 2 * probe, own.high + 2 * probe},
                   {glm::vec3(0), glm::vec3(width_, height_, 0)});
  }
  static Region region_of(const Shape& shape, const Bounds& box) {
    const glm::ivec3 low = box.low;
    const glm::ivec3 high = glm::ceil(box.high);
    return {shape, {low.x, low.y, high.x, high.y}};
  }
  std::vector<Clipping> clippings_of(const PaintOp& op, const Bounds& box) const {
    std::vector<Clipping> clippings;
    for (int clip = op.clip; clip != unclipped; clip = clips_[clip].within) {
      clippings.push_back({&clips_[clip].shape, region_of(clips_[clip].shape, box)});
    }
    return clippings;
  }

  // The parts of the lines that no clip cuts off and, if `cut` is given, that run through it.
  static Polylines unclipped_parts(const Polylines& lines, const std::vector<Clipping>& clippings,
                                   const Region* cut = nullptr) {
    const LineFilter::Test passes = [&](const glm::vec3& from, const glm::vec3& to) {
      const SideSamples at(from, to);
      if (cut != nullptr && !(cut->contains(at.left) && cut->contains(at.right))) return false;
      return std::ranges::all_of(clippings,
                                 [&](const Clipping& clip) { return at.touches(clip.region); });
    };
    Polylines parts;
    for (const Polyline& line : lines)
      LineFilter{.step = 1, .least_gap = edge_filter.least_gap}.apply(line, passes, parts);
    return parts;
  }

  void paint_run(const PaintOp& op, std::span<Pixel> run) const {
    const Rgba8 rgba = to_rgba8(op.colour);
    if (op.opaque) {
      std::ranges::fill(run, Pixel{rgba, op_count_});
      return;
    }
    for (Pixel& under : run)
      under.rgba = glm::ivec4(rgba) + glm::ivec4(under.rgba) * (255 - rgba.a) / 255;
  }

  void fill(const PaintOp& op, const Shape& shape) {
    const Bounds box = surroundings(shape);
    if (is_empty(box)) return;
    const std::vector<Clipping> clippings = clippings_of(op, box);
    Region region = region_of(shape, box);
    Polylines edges = unclipped_parts(cropped(shape.lines, box), clippings);
    for (const Clipping& clip : clippings) {
      const Polylines cuts = unclipped_parts(cropped(clip.shape->lines, box), clippings, &region);
      edges.insert(edges.end(), cuts.begin(), cuts.end());
    }
    for (const Clipping& clip : clippings) region.intersect(clip.region);
    for (int y = region.top(); y < region.bottom(); ++y) {
      Pixel* const row = &pixels_[static_cast<std::size_t>(y) * width_];
      for (const Region::Run& run : region.row(y)) paint_run(op, {row + run.left, row + run.right});
    }
    if (op.opaque) paint_edges(op, edges);
    candidates_.push_back({std::move(edges), op_count_, false, {}});
  }

  // So that a sliver shows, and a crack between two shapes of one colour does not.
  void paint_edges(const PaintOp& op, const Polylines& edges) {
    const Pixel painted{to_rgba8(op.colour), op_count_};
    const LineFilter::Test dab = [&](const glm::vec3& from, const glm::vec3& to) {
      pixels_[index_of((from + to) / 2.0F)] = painted;
      return false;
    };
    Polylines none;
    for (const Polyline& edge : edges) edge_filter.apply(edge, dab, none);
  }

  void stroke(const PaintOp& op) {
    const Bounds box = surroundings(op.shape);
    if (is_empty(box)) return;
    Polylines lines;
    Polylines dots;
    const float longest_dot = std::max(op.stroke_width / 4, least_dash + 2);
    for (Polyline& line : dashed(cropped(op.shape.lines, box), op)) {
      const bool is_dot = op.capped && !op.dashes.empty() && length_of(line) < longest_dot;
      (is_dot ? dots : lines).push_back(std::move(line));
    }
    const std::vector<Clipping> clippings = clippings_of(op, box);
    const Rgba8 rgba = to_rgba8(op.colour);
    candidates_.push_back({unclipped_parts(lines, clippings), op_count_, true, rgba});
    if (dots.empty()) return;
    const float period = std::reduce(op.dashes.begin(), op.dashes.end());
    const float radius = std::max(std::min(op.stroke_width, period) / 4, least_dash);
    candidates_.push_back({unclipped_parts(dots, clippings), op_count_, true, rgba, radius});
  }

  // A stroke in the background colour that runs partly over bare background is meant to cut a gap.
  bool is_eraser(const PaintOp& op) const {
    if (background_.a == 0 || !look_alike(to_rgba8(op.colour), background_)) return false;
    const LineFilter::Test is_bare = [&](const glm::vec3& from, const glm::vec3& to) {
      const SideSamples at(from, to);
      return look_alike(pixel(at.left).rgba, background_) &&
             look_alike(pixel(at.right).rgba, background_);
    };
    const Polylines lines = cropped(op.shape.lines, surroundings(op.shape));
    Polylines bare;
    for (const Polyline& line : lines) edge_filter.apply(line, is_bare, bare);
    return length_of(bare) > length_of(lines) / 10;
  }

  const std::vector<Clip>& clips_;
  int width_, height_;
  std::vector<Pixel> pixels_;
  Rgba8 background_{0};
  std::uint32_t op_count_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<OpenLayer> layers_;
};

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
  const glm::vec3 origin = part.low - glm::vec3(margin, margin, 0) / scale;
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
