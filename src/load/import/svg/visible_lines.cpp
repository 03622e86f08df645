#include "load/import/svg/visible_lines.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/gtc/type_precision.hpp>
#include <numeric>

#include "core/base/diagnostic.hpp"
#include "load/import/svg/region.hpp"

namespace animac::svg {
namespace {

// In the canvas's pixels.
constexpr float most_side = 2048;
constexpr float least_side = 256;
constexpr int margin = 6;
constexpr float probe = 1.5F;  // how far to either side of a line its colours are looked at
constexpr Sieve edge_sieve{.step = 1, .least_gap = 8, .least_run = 10};

using Ink = glm::u8vec4;  // with the colours multiplied by alpha

Ink ink_of(const glm::vec4& colour) {
  return glm::round(255.0F *
                    glm::clamp(glm::vec4(glm::vec3(colour) * colour.a, colour.a), 0.0F, 1.0F));
}

bool look_alike(const Ink& a, const Ink& b) {
  const glm::ivec4 apart = glm::abs(glm::ivec4(a) - glm::ivec4(b));
  return std::max({apart.r, apart.g, apart.b, apart.a}) <= 5;
}

Shape page_shape(const glm::vec2& page) {
  return {{{{0, 0, 0}, {page.x, 0, 0}, {page, 0}, {0, page.y, 0}, {0, 0, 0}}}};
}

// Whether it is a fill that covers all of the page, or all but a rim that no one would see.
bool is_background(const Mark& mark, const Painting& painting, const glm::vec2& page) {
  constexpr int cells = 100;
  const auto fills_page = [&](const Shape& shape) {
    if (bounds_of(shape.lines).extent().x < 0.98F * page.x) return false;
    Shape scaled = shape;
    reframe(scaled.lines, glm::vec3(0), glm::vec3(float{cells} / page, 1));
    const Region region(scaled, {0, 0, cells, cells});
    int covered = 0;
    for (int y = 0; y < cells; ++y) {
      for (const Region::Run& run : region.row(y)) covered += run.right - run.left;
    }
    // A hole may be smaller than a cell.
    return covered == cells * cells && shape.lines.size() == 1;
  };
  if (mark.stroke_width > 0 || !fills_page(mark.shape)) return false;
  for (int clip = mark.clip; clip != unclipped; clip = painting.clips[clip].within) {
    if (!fills_page(painting.clips[clip].shape)) return false;
  }
  return true;
}

Bounds overlap(const Bounds& a, const Bounds& b) {
  return {glm::max(a.low, b.low), glm::min(a.high, b.high)};
}
bool is_void(const Bounds& bounds) {
  return bounds.low.x > bounds.high.x || bounds.low.y > bounds.high.y;
}

// The middle of a piece of line, and a point to each side of it.
struct Straddle {
  glm::vec3 middle, left, right;

  Straddle(const glm::vec3& from, const glm::vec3& to) : middle((from + to) / 2.0F) {
    const glm::vec3 across = probe * glm::normalize(glm::vec3(to.y - from.y, from.x - to.x, 0));
    left = middle + across;
    right = middle - across;
  }
  bool touches(const Region& region) const {
    return region.contains(left) || region.contains(right);
  }
};

// The area that a stroke covers, with square ends and bevelled corners.
Shape swept_by(const Mark& stroke) {
  Shape shape;
  for (Polyline line : stroke.shape.lines) {
    Polyline outline;
    for (int side = 0; side < 2; ++side, std::ranges::reverse(line)) {
      for (std::size_t i = 1; i < line.size(); ++i) {
        if (line[i - 1] == line[i]) continue;
        const Straddle straddle(line[i - 1], line[i]);
        const glm::vec3 out = (straddle.left - straddle.middle) * (stroke.stroke_width / 2 / probe);
        outline.insert(outline.end(), {line[i - 1] + out, line[i] + out});
      }
    }
    if (outline.empty()) continue;
    outline.push_back(outline.front());
    shape.lines.push_back(std::move(outline));
  }
  return shape;
}

// Dashes too fine to tell apart are drawn as a solid line.
Polylines dashed(Polylines lines, const Mark& stroke) {
  constexpr float least_period = 16;
  constexpr float least_dash = 3;
  std::vector<float> ends = stroke.dashes;
  if (ends.size() % 2 == 1) ends.insert(ends.end(), stroke.dashes.begin(), stroke.dashes.end());
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  if (ends.empty() || !(ends.back() >= least_period)) return lines;

  const double period = ends.back();
  Polylines dashes;
  for (const Polyline& line : lines) {
    double gone = std::fmod(stroke.dash_offset, period) + period;
    const auto is_lit = [&](const glm::vec3& from, const glm::vec3& to) {
      gone += glm::distance(from, to);
      const double phase = std::fmod(gone, period);
      const auto part = std::ranges::upper_bound(ends, phase) - ends.begin();
      return part % 2 == 0 || phase - (part > 1 ? ends[part - 2] : 0) < least_dash;
    };
    Sieve{.step = 1}.sift(line, is_lit, dashes);
  }
  return dashes;
}

// Paints the marks in order, and gathers the lines that they might show as. Once all is painted,
// the colours beside each line tell where it does.
class Canvas {
 public:
  Canvas(const std::vector<Clip>& clips, const glm::vec2& size)
      : clips_(clips),
        width_(static_cast<int>(size.x) + 2 * margin),
        height_(static_cast<int>(size.y) + 2 * margin),
        pixels_(static_cast<std::size_t>(width_) * height_) {}

  void paint_background(const Mark& mark) {
    ++marks_;
    paint_run(mark, pixels_);
    if (mark.opaque) paper_ = ink_of(mark.colour);
  }

  void paint(const Mark& mark) {
    ++marks_;
    if (mark.stroke_width == 0) {
      fill(mark, mark.shape);
    } else if (is_eraser(mark)) {
      fill(mark, swept_by(mark));
    } else {
      stroke(mark);
    }
  }

  Polylines visible_lines() const {
    Polylines lines;
    for (std::size_t i = candidates_.size(); i-- > 0;) {
      const Candidate& candidate = candidates_[i];
      const Sieve::Test shows = [&](const glm::vec3& from, const glm::vec3& to) {
        const Straddle at(from, to);
        const Pixel& left = pixel(at.left);
        const Pixel& middle = pixel(at.middle);
        const Pixel& right = pixel(at.right);
        if (std::min({left.cover, middle.cover, right.cover}) > candidate.mark) return false;
        const Ink& ink = candidate.is_stroke ? candidate.ink : middle.ink;
        return !look_alike(left.ink, ink) || !look_alike(right.ink, ink);
      };
      for (const Polyline& line : candidate.lines) edge_sieve.sift(line, shows, lines);
    }
    return lines;
  }

 private:
  struct Pixel {
    Ink ink{0};
    std::uint32_t cover = 0;  // the last mark to hide what was here, counting from 1
  };
  struct Candidate {
    Polylines lines;
    std::uint32_t mark;
    bool is_stroke;
    Ink ink;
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
  std::vector<Clipping> clippings_of(const Mark& mark, const Bounds& box) const {
    std::vector<Clipping> clippings;
    for (int clip = mark.clip; clip != unclipped; clip = clips_[clip].within) {
      clippings.push_back({&clips_[clip].shape, region_of(clips_[clip].shape, box)});
    }
    return clippings;
  }

  // The parts of the lines that no clip cuts off and, if `cut` is given, that run through it.
  static Polylines unclipped_parts(const Polylines& lines, const std::vector<Clipping>& clippings,
                                   const Region* cut = nullptr) {
    const Sieve::Test passes = [&](const glm::vec3& from, const glm::vec3& to) {
      const Straddle at(from, to);
      if (cut != nullptr && !(cut->contains(at.left) && cut->contains(at.right))) return false;
      return std::ranges::all_of(clippings,
                                 [&](const Clipping& clip) { return at.touches(clip.region); });
    };
    Polylines parts;
    for (const Polyline& line : lines)
      Sieve{.step = 1, .least_gap = edge_sieve.least_gap}.sift(line, passes, parts);
    return parts;
  }

  void paint_run(const Mark& mark, std::span<Pixel> run) const {
    const Ink ink = ink_of(mark.colour);
    if (mark.opaque) {
      std::ranges::fill(run, Pixel{ink, marks_});
      return;
    }
    for (Pixel& under : run)
      under.ink = glm::ivec4(ink) + glm::ivec4(under.ink) * (255 - ink.a) / 255;
  }

  void fill(const Mark& mark, const Shape& shape) {
    const Bounds box = surroundings(shape);
    if (is_void(box)) return;
    const std::vector<Clipping> clippings = clippings_of(mark, box);
    Region region = region_of(shape, box);
    Polylines edges = unclipped_parts(cropped(shape.lines, box), clippings);
    for (const Clipping& clip : clippings) {
      const Polylines cuts = unclipped_parts(cropped(clip.shape->lines, box), clippings, &region);
      edges.insert(edges.end(), cuts.begin(), cuts.end());
    }
    for (const Clipping& clip : clippings) region.intersect(clip.region);
    for (int y = region.top(); y < region.bottom(); ++y) {
      Pixel* const row = &pixels_[static_cast<std::size_t>(y) * width_];
      for (const Region::Run& run : region.row(y))
        paint_run(mark, {row + run.left, row + run.right});
    }
    if (mark.opaque) paint_edges(mark, edges);
    candidates_.push_back({std::move(edges), marks_, false, {}});
  }

  // So that a sliver shows, and a crack between two shapes of one colour does not.
  void paint_edges(const Mark& mark, const Polylines& edges) {
    const Pixel painted{ink_of(mark.colour), marks_};
    const Sieve::Test dab = [&](const glm::vec3& from, const glm::vec3& to) {
      pixels_[index_of((from + to) / 2.0F)] = painted;
      return false;
    };
    Polylines none;
    for (const Polyline& edge : edges) edge_sieve.sift(edge, dab, none);
  }

  void stroke(const Mark& mark) {
    const Bounds box = surroundings(mark.shape);
    if (is_void(box)) return;
    const Polylines lines = dashed(cropped(mark.shape.lines, box), mark);
    candidates_.push_back(
        {unclipped_parts(lines, clippings_of(mark, box)), marks_, true, ink_of(mark.colour)});
  }

  // A stroke in the paper's colour that runs partly over bare paper is there to cut a gap.
  bool is_eraser(const Mark& mark) const {
    if (paper_.a == 0 || !look_alike(ink_of(mark.colour), paper_)) return false;
    const Sieve::Test is_bare = [&](const glm::vec3& from, const glm::vec3& to) {
      const Straddle at(from, to);
      return look_alike(pixel(at.left).ink, paper_) && look_alike(pixel(at.right).ink, paper_);
    };
    const Polylines lines = cropped(mark.shape.lines, surroundings(mark.shape));
    Polylines bare;
    for (const Polyline& line : lines) edge_sieve.sift(line, is_bare, bare);
    return length_of(bare) > length_of(lines) / 10;
  }

  const std::vector<Clip>& clips_;
  int width_, height_;
  std::vector<Pixel> pixels_;
  Ink paper_{0};
  std::uint32_t marks_ = 0;
  std::vector<Candidate> candidates_;
};

// As large a canvas as can be painted in a few seconds.
float affordable_side(const Painting& painting, const Bounds& part) {
  constexpr double most_pixels = 1e9;
  constexpr double most_steps = 1e7;
  const auto steps_along = [&](const Shape& shape) {
    return length_of(cropped(shape.lines, part)) / part.greatest();
  };
  double area = 0;
  double length = 0;
  for (const Mark& mark : painting.marks) {
    const glm::vec3 extent = overlap(bounds_of(mark.shape.lines), part).extent() / part.greatest();
    if (mark.stroke_width == 0) area += (mark.opaque ? 1.0 : 4.0) * extent.x * extent.y;
    const double own = steps_along(mark.shape);
    length += own;
    for (int clip = mark.clip; clip != unclipped; clip = painting.clips[clip].within)
      length += own / 2;
  }
  return static_cast<float>(std::min(
      {double{most_side}, std::sqrt(most_pixels / (area + 1)), most_steps / (length + 1)}));
}

}  // namespace

Bounds marked_part(const Painting& painting, const glm::vec2& page) {
  Bounds part;
  for (const Mark& mark : painting.marks) {
    const Bounds shown = overlap(bounds_of(mark.shape.lines), {glm::vec3(0), glm::vec3(page, 0)});
    if (is_void(shown) || is_background(mark, painting, page)) continue;
    part.add(shown.low);
    part.add(shown.high);
  }
  return part;
}

Polylines visible_lines(Painting painting, const glm::vec2& page, const std::string& file) {
  std::vector<bool> backgrounds(painting.marks.size());
  for (std::size_t i = 0; i < backgrounds.size(); ++i)
    backgrounds[i] = is_background(painting.marks[i], painting, page);
  const Bounds part = marked_part(painting, page);
  if (!(part.greatest() > 0)) {  // then a background is the drawing
    return std::ranges::count(backgrounds, true) > 0 ? page_shape(page).lines : Polylines{};
  }
  const float side = affordable_side(painting, part);
  if (side < least_side)
    throw Error({file}, "the drawing has too many large shapes and long lines", "simplify it");

  const auto page_clip = static_cast<int>(painting.clips.size());
  const float scale = side / part.greatest();
  const glm::vec3 origin = part.low - glm::vec3(margin, margin, 0) / scale;
  for (Clip& clip : painting.clips) {
    if (clip.within == unclipped) clip.within = page_clip;
  }
  painting.clips.push_back({page_shape(page)});
  for (Clip& clip : painting.clips) reframe(clip.shape.lines, origin, glm::vec3(scale));

  Canvas canvas(painting.clips, part.extent() * scale);
  for (std::size_t i = 0; i < painting.marks.size(); ++i) {
    Mark& mark = painting.marks[i];
    if (mark.clip == unclipped) mark.clip = page_clip;
    reframe(mark.shape.lines, origin, glm::vec3(scale));
    mark.stroke_width *= scale;
    mark.dash_offset *= scale;
    for (float& dash : mark.dashes) dash *= scale;
    if (backgrounds[i]) {
      canvas.paint_background(mark);
    } else {
      canvas.paint(mark);
    }
  }
  return canvas.visible_lines();
}

}  // namespace animac::svg
