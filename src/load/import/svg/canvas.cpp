#include "load/import/svg/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

namespace animac::svg {
namespace {

// In pixels.
constexpr float probe = 1.5F;  // how far to each side of a line colours are sampled
constexpr LineFilter edge_filter{.step = 1, .least_gap = 8, .least_run = 10};

Rgba8 to_rgba8(const glm::vec4& colour) {
  return glm::round(255.0F *
                    glm::clamp(glm::vec4(glm::vec3(colour) * colour.a, colour.a), 0.0F, 1.0F));
}

bool look_alike(const Rgba8& a, const Rgba8& b) {
  const glm::ivec4 apart = glm::abs(glm::ivec4(a) - glm::ivec4(b));
  return std::max({apart.r, apart.g, apart.b, apart.a}) <= 5;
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

}  // namespace

Canvas::Canvas(const std::vector<Clip>& clips, const glm::vec2& size)
    : clips_(clips),
      width_(static_cast<int>(size.x) + 2 * margin),
      height_(static_cast<int>(size.y) + 2 * margin),
      pixels_(static_cast<std::size_t>(width_) * height_) {}

void Canvas::paint_background(const PaintOp& op) {
  ++op_count_;
  paint_run(op, pixels_);
  if (op.opaque) background_ = to_rgba8(op.colour);
}

void Canvas::paint(const PaintOp& op) {
  ++op_count_;
  if (op.stroke_width == 0) {
    fill(op, op.shape);
  } else if (is_eraser(op)) {
    fill(op, stroke_outline(op));
  } else {
    stroke(op);
  }
}

void Canvas::begin_layer(const Bounds& bounds, float alpha) {
  OpenLayer& layer = layers_.emplace_back(
      OpenLayer{.alpha = alpha, .first_candidate = candidates_.size(), .background = background_});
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
void Canvas::end_layer() {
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

Polylines Canvas::visible_lines() const {
  Polylines lines;
  for (std::size_t i = candidates_.size(); i-- > 0;) {
    const float radius = candidates_[i].dot_radius;
    for (Polyline& line : visible_parts(candidates_[i]))
      lines.push_back(radius > 0 ? dot_at(line.front(), radius) : std::move(line));
  }
  return lines;
}

std::size_t Canvas::index_of(const glm::vec3& point) const {
  const auto x =
      static_cast<std::size_t>(std::clamp(point.x, 0.0F, static_cast<float>(width_ - 1)));
  const auto y =
      static_cast<std::size_t>(std::clamp(point.y, 0.0F, static_cast<float>(height_ - 1)));
  return y * width_ + x;
}

Polylines Canvas::visible_parts(const Candidate& candidate) const {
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

Bounds Canvas::surroundings(const Shape& shape) const {
  const Bounds own = bounds_of(shape.lines);
  return overlap({own.low - 2 * probe, own.high + 2 * probe},
                 {glm::vec3(0), glm::vec3(width_, height_, 0)});
}

Region Canvas::region_of(const Shape& shape, const Bounds& box) {
  const glm::ivec3 low = box.low;
  const glm::ivec3 high = glm::ceil(box.high);
  return {shape, {low.x, low.y, high.x, high.y}};
}

std::vector<Canvas::Clipping> Canvas::clippings_of(const PaintOp& op, const Bounds& box) const {
  std::vector<Clipping> clippings;
  for (int clip = op.clip; clip != unclipped; clip = clips_[clip].within) {
    clippings.push_back({&clips_[clip].shape, region_of(clips_[clip].shape, box)});
  }
  return clippings;
}

// The parts of the lines that no clip cuts off and, if `cut` is given, that run through it.
Polylines Canvas::unclipped_parts(const Polylines& lines, const std::vector<Clipping>& clippings,
                                  const Region* cut) {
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

void Canvas::paint_run(const PaintOp& op, std::span<Pixel> run) const {
  const Rgba8 rgba = to_rgba8(op.colour);
  if (op.opaque) {
    std::ranges::fill(run, Pixel{rgba, op_count_});
    return;
  }
  for (Pixel& under : run)
    under.rgba = glm::ivec4(rgba) + glm::ivec4(under.rgba) * (255 - rgba.a) / 255;
}

void Canvas::fill(const PaintOp& op, const Shape& shape) {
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
void Canvas::paint_edges(const PaintOp& op, const Polylines& edges) {
  const Pixel painted{to_rgba8(op.colour), op_count_};
  const LineFilter::Test dab = [&](const glm::vec3& from, const glm::vec3& to) {
    pixels_[index_of((from + to) / 2.0F)] = painted;
    return false;
  };
  Polylines none;
  for (const Polyline& edge : edges) edge_filter.apply(edge, dab, none);
}

void Canvas::stroke(const PaintOp& op) {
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
bool Canvas::is_eraser(const PaintOp& op) const {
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

}  // namespace animac::svg
