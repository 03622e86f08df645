#include "core/beam/tour/tour.hpp"

#include <utility>

namespace animac::tour {
namespace {

// This ignores the pose, so that a rig is linked in the same way in every frame.
bool is_crowd(const Parts& parts) noexcept {
  const std::size_t bones = parts.visits().size();
  if (parts.size() <= 3) return bones > 128;
  // A compact part has one stop for others to step to, and so costs less.
  const auto open_bones = std::ranges::count_if(parts.visits(), [&](const Visit& visit) {
    return !parts.is_compact(parts.part_of(visit.bone));
  });
  return parts.size() > 48 || bones > 100 || open_bones > 80;
}

// A line that goes out and back passes each stop twice. Only the way out counts, or rounding would
// choose between the two.
std::span<const Stroke> strokes_with_stops(const Drawing& drawing, const Chain& chain) noexcept {
  const std::span<const Stroke> all(&drawing.strokes[chain.first], chain.size());
  if (chain.stroke_kind == StrokeKind::skin || all.size() % 2 == 1) return all;
  const auto is_undone = [&](std::size_t n) {
    const Stroke& out = all[n];
    const Stroke& back = all[all.size() - 1 - n];
    return std::abs(out.along.c0 - back.along.c0) + std::abs(out.radius.c0 - back.radius.c0) +
               std::abs(out.angle.c0 - back.angle.c0) <
           1e-5F;
  };
  const bool turns_back = is_undone(0) && is_undone(all.size() / 2 - 1);
  return turns_back ? all.first(all.size() / 2 + 1) : all;
}

}  // namespace

Tour::Tour(const ViewScene& scene, const PartOrder& order, std::size_t max_strokes)
    : scene_(scene),
      order_(order),
      is_crowd_(is_crowd(order.parts())),
      stops_(max_strokes, paced_),
      loops_(max_strokes),
      figure_linker_(scene, order, stops_, paced_, max_strokes),
      crowd_linker_(order, stops_, paced_, max_strokes),
      arrivals_(max_strokes),
      first_branches_(max_strokes),
      branches_(2 * max_strokes),
      laps_(max_strokes) {}

void Tour::join(Drawing& drawing, Yield yield) noexcept {
  paced_ = PacedYield(yield);
  find_loops(drawing);
  find_branches(choose_steps(yield), drawing.strokes.size());
  walk(drawing);
}

void Tour::find_loops(const Drawing& drawing) noexcept {
  loops_.clear();
  stops_.clear();
  for (const Chain& chain : drawing.chains) {
    const StopRun stops = stops_.add(strokes_with_stops(drawing, chain), *chain.solid,
                                     scene_.lens(), static_cast<Index>(loops_.size()));
    const std::size_t bone = scene_.bone_of(*chain.solid);
    loops_.push_back({chain.solid, chain.stroke_kind, chain.first, chain.end, stops,
                      static_cast<Index>(bone), static_cast<Index>(order_.parts().part_of(bone))});
  }
}

std::span<const Step> Tour::choose_steps(Yield yield) noexcept {
  if (!is_crowd_) {
    const std::span<const Step> steps = figure_linker_.link(loops_);
    if (steps.size() + 1 == loops_.size()) return steps;
  }
  return crowd_linker_.link(loops_, yield);
}

// A stroke's branches are kept in the order of their loops, whichever was found first. Thousands
// may share a stroke, so they are sorted by first listing them under those loops.
void Tour::find_branches(std::span<const Step> steps, std::size_t strokes) noexcept {
  branches_.clear();
  std::fill_n(arrivals_.begin(), loops_.size(), none);
  const auto stroke_at = [&](Index stop) { return loops_[stops_.loop_of(stop)].stroke_at(stop); };
  const auto add = [&](Index exit, Index entry) {
    const Index loop = stops_.loop_of(entry);
    const Index next = std::exchange(arrivals_[loop], static_cast<Index>(branches_.size()));
    branches_.push_back({stroke_at(exit), loop, stroke_at(entry), next});
  };
  for (const Step& step : steps) {
    add(step.exit, step.entry);
    add(step.entry, step.exit);
    paced_.after(15);
  }

  std::fill_n(first_branches_.begin(), strokes, none);
  for (std::size_t loop = loops_.size(); loop-- > 0;) {
    for (Index i = arrivals_[loop]; i != none; paced_.after(5)) {
      Branch& branch = branches_[i];
      const Index later = std::exchange(first_branches_[branch.exit], i);
      i = std::exchange(branch.next, later);
    }
  }
}

void Tour::remove_branch(Index stroke, Index loop) noexcept {
  Index* place = &first_branches_[stroke];
  while (branches_[*place].loop != loop) place = &branches_[*place].next;
  *place = branches_[*place].next;
}

// Limbs join the first bone at its ends, where its loop begins. A frame that began there would
// shift in time whenever a step moved past that place, so it begins on the ring that is half way
// along. The picture also twitches when that changes, so it must not follow how many rings show.
Tour::Lap Tour::first_lap(const Drawing& drawing) noexcept {
  const Loop& first = loops_[0];
  Lap lap{0, first.first, first.size()};
  if (first.stroke_kind != StrokeKind::skin || drawing.is_painted) return lap;
  float nearest = endless;
  for (Index i = 0; i < loops_.size() && loops_[i].solid == first.solid; ++i) {
    const Loop& loop = loops_[i];
    if (loop.stroke_kind != StrokeKind::skin) break;
    for (Index n = loop.first; n < loop.end; ++n, paced_.after(2)) {
      const Stroke& stroke = drawing.strokes[n];
      const float away = std::abs(stroke.along.c0 - first.solid->length / 2);
      // A link has no area. Lines that run the same way start on the same side.
      if (away < nearest && stroke.area > 0 && stroke.angle.c1 > 0) {
        nearest = away;
        lap = {i, n, loop.size()};
      }
    }
  }
  return lap;
}

void Tour::walk(Drawing& drawing) noexcept {
  drawing.chains.clear();
  laps_.push_back(first_lap(drawing));
  while (!laps_.empty()) {
    Lap& lap = laps_.back();
    const Loop& loop = loops_[lap.loop];
    // Continue to the next branch. The chain may be empty, and then makes the beam touch the stop
    // between two steps: a short cut might leave the figure.
    const Index* const first = &first_branches_[lap.stroke];
    const Index* const end = first + std::min(lap.left, loop.end - lap.stroke);
    const auto size = static_cast<Index>(
        std::find_if(first, end, [](Index branch) { return branch != none; }) - first);
    drawing.chains.push_back({loop.solid, lap.stroke, lap.stroke + size, loop.stroke_kind});
    lap.stroke += size;
    lap.left -= size;
    if (lap.left == 0) {
      laps_.pop_back();
    } else if (lap.stroke == loop.end) {
      lap.stroke = loop.first;
    } else {
      const Branch& branch = branches_[first_branches_[lap.stroke]];
      first_branches_[lap.stroke] = branch.next;
      remove_branch(branch.entry, lap.loop);
      laps_.push_back({branch.loop, branch.entry, loops_[branch.loop].size()});
    }
    paced_.after(15 + size / 2);
  }
}

}  // namespace animac::tour
