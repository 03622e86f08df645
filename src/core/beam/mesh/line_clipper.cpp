#include "core/beam/mesh/line_clipper.hpp"

#include "core/beam/skin/surface.hpp"

namespace animac {
namespace {

constexpr std::size_t arcs_at_once = 128;

}  // namespace

LineClipper::LineClipper(TriangleGrid& triangles, Visibility& visibility, std::size_t max_points)
    : triangles_(triangles),
      visibility_(visibility),
      before_bones_(max_points),
      visible_(max_points),
      arcs_(arcs_at_once) {}

void LineClipper::select(const Solid& path, const SheetPlacement& placement, Hide hide) noexcept {
  placement_ = &placement;
  filter_ = {static_cast<std::uint32_t>(path.surface->bone), hide != Hide::none, hide == Hide::all};
  is_near_bones_ = visibility_.select_solid(path, hide, Visibility::SelfOcclusion::ignored);
  visible_.clear();
}

void LineClipper::clip(MeshLine line) noexcept {
  if (visible_.points.room() < 2) return;
  const std::size_t first_run = visible_.runs.size();
  before_bones_.clear();
  for (std::size_t i = 1; i < line.size(); ++i)
    clip_to_screen(line[i - 1], line[i], is_near_bones_ ? before_bones_ : visible_);
  for (const Runs::Run& run : before_bones_.runs) clip_by_bones(before_bones_.line(run));
  close_up(first_run);
}

void LineClipper::clip_to_screen(LinePoint from, LinePoint to, Runs& kept) noexcept {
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

  const float length = distance_2d(from.at, to.at);
  if (!(length < 3)) return;
  const int steps = 1 + static_cast<int>(length / longest_step);
  LinePoint last = from;
  for (int i = 1; i <= steps; ++i) {
    const LinePoint next =
        i == steps ? to : from.toward(to, static_cast<float>(i) / static_cast<float>(steps));
    clip_by_triangles(last, next, kept);
    last = next;
  }
}

void LineClipper::clip_by_triangles(const LinePoint& from, const LinePoint& to,
                                    Runs& kept) noexcept {
  constexpr float sliver = 2e-4F;
  const Intervals whole(sliver / (distance_2d(from.at, to.at) + 1e-9F));
  const float slack = std::max(from.slack, to.slack);
  Intervals seen = whole;
  // A contour has fewer triangles just outside it, and mostly shows there.
  if (filter_.own)
    triangles_.cut_hidden(from.at + glm::vec3(from.outward, 0), to.at + glm::vec3(to.outward, 0),
                          slack, filter_, seen);
  if (!seen.is_whole() && (from.outward != glm::vec2(0) || to.outward != glm::vec2(0))) {
    Intervals in_place = whole;
    triangles_.cut_hidden(from.at, to.at, slack, filter_, in_place);
    seen.restore(in_place);
  }
  for (const Interval& part : seen)
    kept.add(part.from > 0 ? from.toward(to, part.from) : from,
             part.to < 1 ? from.toward(to, part.to) : to);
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
      visible_.add(from.toward(to, seen.from), from.toward(to, seen.to));
    }
  }
}

// Where a closed line happens to start must not split a run, whose length decides if it is drawn.
void LineClipper::close_up(std::size_t first_run) noexcept {
  if (visible_.runs.size() < first_run + 2) return;
  const Runs::Run first = visible_.runs[first_run];
  const MeshLine line = visible_.line(first);
  if (!Runs::coincide(line.front(), visible_.points.back())) return;
  for (std::size_t i = 1; i < line.size(); ++i) visible_.add(line[i - 1], line[i]);
  visible_.runs[first_run].length = 0;
}

}  // namespace animac
