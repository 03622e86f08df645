#include "core/beam/mesh/line_clipper.hpp"

#include "core/base/hot.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {
namespace {

constexpr std::size_t arcs_at_once = 32;

}  // namespace

LineClipper::LineClipper(TriangleGrid& triangles, Visibility& visibility, PacedYield& paced,
                         std::size_t max_points)
    : triangles_(triangles),
      visibility_(visibility),
      paced_(paced),
      past_bones_(max_points),
      arcs_(arcs_at_once) {}

void LineClipper::select(const Solid& path, const SheetPlacement& placement, Hide hide,
                         Runs& kept) noexcept {
  path_ = &path;
  placement_ = &placement;
  hide_ = hide;
  filter_ = {static_cast<std::uint32_t>(path.surface->bone), hide != Hide::none, hide == Hide::all};
  kept_ = &kept;
  kept.clear();
}

ANIMAC_HOT void LineClipper::clip(MeshLine line) noexcept {
  if (kept_->is_full()) return;
  const std::size_t first_run = kept_->runs().size();
  const Lens lens = placement_->lens();
  std::array<LinePoint, 2> ends;  // in screen space, by turns
  bool was_inside = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    LinePoint& end = ends[i % 2] = line[i];
    end.at = to_screen_space(line[i].at, lens);
    const bool is_inside = before_near_plane(line[i].at, lens) > 0 &&
                           std::max(std::abs(end.at.x), std::abs(end.at.y)) < screen_edge;
    if (std::exchange(was_inside, is_inside) && is_inside) {
      clip_in_steps(ends[1 - i % 2], end);
    } else if (i > 0) {
      clip_to_screen(line[i - 1], line[i]);
    }
    paced_.after(20);
  }
  kept_->close_up(first_run, paced_);
}

void LineClipper::clip_to_screen(LinePoint from, LinePoint to) noexcept {
  const auto narrow = [&](Interval part) {
    const LinePoint start = from;
    if (part.from > 0) from = start.toward(to, part.from);
    if (part.to < 1) to = start.toward(to, part.to);
  };
  const Lens& lens = placement_->lens();
  Interval ahead;
  if (!ahead.keep_positive(before_near_plane(from.at, lens), before_near_plane(to.at, lens)))
    return;
  narrow(ahead);
  from.at = to_screen_space(from.at, lens);
  to.at = to_screen_space(to.at, lens);

  Interval shown;
  for (const int axis : {0, 1}) {
    if (!shown.keep_positive(screen_edge - from.at[axis], screen_edge - to.at[axis]) ||
        !shown.keep_positive(screen_edge + from.at[axis], screen_edge + to.at[axis]))
      return;
  }
  narrow(shown);
  clip_in_steps(from, to);
}

void LineClipper::clip_in_steps(const LinePoint& from, const LinePoint& to) noexcept {
  const float length = distance_2d(from.at, to.at);
  if (length < Runs::longest_step) return clip_by_triangles(from, to, length);
  if (!(length < 3)) return;
  const int steps = 1 + static_cast<int>(length / Runs::longest_step);
  const float share = 1 / static_cast<float>(steps);
  LinePoint last = from;
  for (int i = 1; i <= steps; ++i) {
    const LinePoint next = i == steps ? to : from.toward(to, share * static_cast<float>(i));
    clip_by_triangles(last, next, share * length);
    last = next;
    paced_.after(20);
  }
}

void LineClipper::clip_by_triangles(const LinePoint& from, const LinePoint& to,
                                    float length) noexcept {
  const float sliver = 2e-4F / (length + 1e-9F);
  const float slack = std::max(from.slack, to.slack);
  Intervals seen(sliver);
  // A contour has fewer triangles just outside it, and mostly shows there.
  if (filter_.own)
    triangles_.cut_hidden(from.at + glm::vec3(from.outward, 0), to.at + glm::vec3(to.outward, 0),
                          slack, filter_, seen);
  if (!seen.is_whole() && (from.outward != glm::vec2(0) || to.outward != glm::vec2(0))) {
    Intervals in_place(sliver);
    triangles_.cut_hidden(from.at, to.at, slack, filter_, in_place);
    if (!in_place.empty()) seen.restore(in_place);
  }
  if (seen.is_whole()) return kept_->add(from, to, length);
  for (const Interval& part : seen)
    kept_->add(part.from > 0 ? from.toward(to, part.from) : from,
               part.to < 1 ? from.toward(to, part.to) : to);
}

Runs* LineClipper::clip_by_bones(const Runs& runs) noexcept {
  if (runs.runs().empty() ||
      !visibility_.select_solid(*path_, hide_, Visibility::SelfOcclusion::ignored))
    return nullptr;
  past_bones_.clear();
  for (const Runs::Run& run : runs.runs()) {
    if (run.length == 0) continue;
    const std::size_t first_run = past_bones_.runs().size();
    clip_by_bones(runs.line(run));
    past_bones_.close_up(first_run, paced_);
  }
  return &past_bones_;
}

void LineClipper::clip_by_bones(MeshLine line) noexcept {
  for (; line.size() > 1; line = line.subspan(arcs_.size())) {
    arcs_.clear();
    glm::vec3 last = placement_->in_scene(line[0].at);
    for (const LinePoint& point : line.subspan(1, std::min(line.size() - 1, arcs_at_once))) {
      const glm::vec3 next = placement_->in_scene(point.at);
      arcs_.push_back({{last.y, last.x}, {next.y, next.x}, last.z, next.z});
      last = next;
    }
    for (const VisibleSpan& seen : visibility_.visible_spans(arcs_)) {
      const LinePoint& from = line[seen.arc];
      const LinePoint& to = line[seen.arc + 1];
      past_bones_.add(from.toward(to, seen.from), from.toward(to, seen.to));
    }
    paced_.after(300 + 150 * arcs_.size());
  }
}

}  // namespace animac
