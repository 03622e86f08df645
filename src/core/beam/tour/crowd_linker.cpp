#include "core/beam/tour/crowd_linker.hpp"

#include <glm/geometric.hpp>

namespace animac::tour {
namespace {

// Any step may cross the background, so depth counts for less again.
constexpr float depth_scale = 0.5F;

// Among many like figures, many steps are alike, and the order would change in every frame. So one
// between bones that are joined costs this share of another, or nothing if it is short.
constexpr float joined_share = 0.1F;
constexpr float short_step = 0.02F;

// The tree is grown on stops about this far apart.
constexpr float point_spacing = 0.07F;

glm::vec3 flattened(const glm::vec3& place) noexcept {
  return {place.x, place.y, depth_scale * place.z};
}

}  // namespace

CrowdLinker::CrowdLinker(const PartOrder& order, Stops& stops, PacedYield& paced,
                         std::size_t max_loops)
    : order_(order),
      stops_(stops),
      paced_(paced),
      tree_(max_loops, 2 * max_loops, paced),
      bones_(order.parts().visits().size()) {}

std::span<const Step> CrowdLinker::link(std::span<const Loop> loops, Yield yield) noexcept {
  find_bones(loops);
  tree_.start(static_cast<Index>(loops.size()));
  for (const Loop& loop : loops) {
    if (!order_.parts().is_compact(loop.part)) {
      open(loop, loop.stops);
    } else if (!attach(loop)) {
      open(loop, stops_.only(loop.stops.first));
    }
    paced_.after(30 + loop.stops.size());
  }
  const std::span<Step> steps = tree_.grow(yield);
  for (Step& step : steps) {
    if (step.cost > 0) shorten(step, loops);
  }
  return steps;
}

// Moves a step to where its two loops are nearest.
void CrowdLinker::shorten(Step& step, std::span<const Loop> loops) noexcept {
  const auto open_stops = [&](Index stop) {
    const Loop& loop = loops[stops_.loop_of(stop)];
    return order_.parts().is_compact(loop.part) ? stops_.only(stop) : loop.stops;
  };
  const Step other =
      stops_.cheapest(open_stops(step.exit), open_stops(step.entry), endless, depth_scale);
  if (other.exists()) step = other;
}

// A mesh comes after all the bones, and is left out if its bone has loops of its own.
void CrowdLinker::find_bones(std::span<const Loop> loops) noexcept {
  std::ranges::fill(bones_, Run{});
  for (const Loop& loop : loops) {
    Run& run = bones_[loop.bone];
    if (run.empty()) run = {loop.stops.first, loop.stops.first};
    if (run.end == loop.stops.first) run.end = loop.stops.end;
    paced_.after(3);
  }
}

// Lets any loop step to these of its stops. Steps to its own bone, and to the one that it is joined
// to, cost less.
void CrowdLinker::open(const Loop& loop, const StopRun& stops) noexcept {
  const Index item = stops_.loop_of(stops.first);
  const float across = glm::length(glm::vec2(stops.box.high - stops.box.low));
  const Index count =
      std::min(static_cast<Index>(2 * saturate(across / 2) / point_spacing + 1.5F), stops.size());
  for (Index i = 0; i < count; ++i) {
    const Index stop = stops.first + (2 * i + 1) * stops.size() / (2 * count);
    tree_.add({flattened(stops_.place(stop)), item, stop});
  }

  const Parts& parts = order_.parts();
  const std::size_t bone = parts.joined_to(loop.bone);
  Run joined = bone != loop.bone ? bones_[bone] : Run{};
  if (const std::size_t part = parts.part_of(bone); part != loop.part && !joined.empty()) {
    if (parts.is_compact(part)) joined.end = joined.first + 1;
    if (order_.are_mingled()) joined = {};
  }
  for (const Run others : {earlier_on_bone(loop), joined}) {
    if (const Step step = favoured_step(stops, others); step.exists()) offer(step);
  }
}

// Joins a loop of a compact part to its own bone, or to the nearest before it that shows. Returns
// false if there is none.
bool CrowdLinker::attach(const Loop& loop) noexcept {
  constexpr int most_hidden = 4;  // bones to pass over
  const Parts& parts = order_.parts();
  const auto is_in_part = [&](std::size_t bone) {
    return bone != loop.bone && parts.part_of(bone) == loop.part;
  };
  std::size_t bone = parts.joined_to(loop.bone);
  for (int i = 0; i < most_hidden && is_in_part(bone) && bones_[bone].empty(); ++i)
    bone = parts.joined_to(bone);
  const Step step = std::ranges::min(
      favoured_step(loop.stops, earlier_on_bone(loop)),
      favoured_step(loop.stops, is_in_part(bone) ? bones_[bone] : Run{}), {}, &Step::cost);
  if (step.exists()) offer({0, step.exit, step.entry});
  return step.exists();
}

CrowdLinker::Run CrowdLinker::earlier_on_bone(const Loop& loop) const noexcept {
  constexpr Index most_stops = 128;
  const Run own = bones_[loop.bone];
  const Index end = std::min(own.end, loop.stops.first);
  return {end - std::min(end - own.first, most_stops), end};
}

Step CrowdLinker::favoured_step(const StopRun& exits, Run entries) noexcept {
  if (entries.empty()) return {};
  const Step step = stops_.cheapest(exits, {entries.first, entries.end});
  if (!step.exists()) return step;
  const glm::vec3 way = flattened(stops_.place(step.entry) - stops_.place(step.exit));
  const float cost = glm::dot(way, way);
  return {cost < short_step * short_step ? 0 : joined_share * cost, step.exit, step.entry};
}

void CrowdLinker::offer(const Step& step) noexcept {
  tree_.offer({step, stops_.loop_of(step.exit), stops_.loop_of(step.entry)});
}

}  // namespace animac::tour
