#include "core/beam/tour.hpp"

#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "core/beam/hot.hpp"
#include "core/beam/probe.hpp"

namespace animac {
namespace {

// The eye sees only how far a step goes across the screen. Depth counts for less, so that the beam
// would rather cross at a joint than where one limb passes in front of another.
constexpr float depth_weight = 0.65F;

// A step across the background shows far more than one over skin, so its length on the screen
// counts six times, up to a limit that keeps the search near. Checking for that is slow: a frame
// can afford only so much of it, and among a great many parts nearly every step would fail.
constexpr float background_weight = 6;
constexpr float most_background_toll = 0.7F * 0.7F;
constexpr int most_checks = 900;

// Between separate figures of many bones each, the search for a step over skin is long and futile.
bool is_crowd(std::size_t parts, std::size_t bones) noexcept {
  return parts > 48 || (parts > 3 && bones > 100);
}

constexpr std::int32_t lanes = 8;  // stops that are measured at once

// A step across the background is seen to leap if another overtakes it. So one between bones that
// are not joined must be far shorter to be taken. Costs are squares.
constexpr float stranger_factor = 2.5F;

// Where lines meet at several places, rounding would choose among them. So each stop has a small
// cost of its own, which rises along its bone and round it.
constexpr float tie_breaker = 0.014F * 0.014F;

bool covers(const Solid& solid, const glm::vec2& spot, const Lens& lens) noexcept {
  const Box& box = solid.box;
  if (spot.x < box.low.x || spot.y < box.low.y || spot.x > box.high.x || spot.y > box.high.y) {
    return false;
  }
  const float behind = box.low.z - 2 * ray_lift;
  return meets(solid, {(spot - lens.pan) / lens.magnification(behind), behind}, lens);
}

// Only what shows is biased, so lines that cross on the screen are still joined there.
float cost_over_background(const glm::vec3& step, float bias) noexcept {
  const float across = step.x * step.x + step.y * step.y;
  return bias * std::min(background_weight * background_weight * across,
                         across + most_background_toll) +
         step.z * step.z;
}

// Most stops are on plain skin, and need be placed only to a thousandth of its radius.
glm::vec3 start_of(const Stroke& stroke, const Chain& chain) noexcept {
  const Solid& solid = *chain.solid;
  if (chain.stroke_kind != StrokeKind::skin || solid.shaped) return stroke.point(-1, solid);
  const auto sin_of_turns = [](float turns) {
    const float x = 2 * (turns - std::floor(turns + 0.5F));
    const float parabola = 4 * x * (1 - std::abs(x));
    return parabola * (0.775F + 0.225F * std::abs(parabola));
  };
  const float turns = stroke.angle.at(-1) * (1 / two_pi);
  return solid.start + stroke.along.at(-1) * solid.d +
         stroke.radius.at(-1) *
             (sin_of_turns(turns + 0.25F) * solid.u + sin_of_turns(turns) * solid.v);
}

// A line that goes out and back passes each stop twice. Only the way out counts, or rounding would
// choose between the two.
std::uint32_t distinct_stops(const Drawing& drawing, const Chain& chain) noexcept {
  if (chain.stroke_kind == StrokeKind::skin || chain.size() % 2 == 1) return chain.size();
  const auto is_undone = [&](std::uint32_t n) {
    const Stroke& out = drawing.strokes[chain.first + n];
    const Stroke& back = drawing.strokes[chain.end - 1 - n];
    return std::abs(out.along.at(0) - back.along.at(0)) +
               std::abs(out.radius.at(0) - back.radius.at(0)) +
               std::abs(out.angle.at(0) - back.angle.at(0)) <
           1e-5F;
  };
  const bool turns_back = is_undone(0) && is_undone(chain.size() / 2 - 1);
  return turns_back ? chain.size() / 2 + 1 : chain.size();
}

}  // namespace

Tour::Tour(const ViewScene& scene, const PartOrder& order, std::size_t max_strokes)
    : scene_(scene),
      order_(order),
      is_crowd_(is_crowd(order.parts().size(), scene.solids().size())),
      tree_(max_strokes),
      loops_(max_strokes),
      boxes_(max_strokes),
      has_loop_(order.parts().size()),
      first_branches_(max_strokes),
      branches_(2 * max_strokes),
      laps_(max_strokes) {
  stops_.fill(std::vector<float>(max_strokes + lanes));
}

void Tour::join(Drawing& drawing) noexcept {
  find_loops(drawing);
  checks_left_ = most_checks;
  branches_.clear();
  for (const Link& link : tree_.grow(boxes_, *this)) {
    add_branch(link.exit, link.to, link.entry);
    add_branch(link.entry, link.from, link.exit);
  }
  walk(drawing);
}

ANIMAC_HOT void Tour::find_loops(const Drawing& drawing) noexcept {
  loops_.clear();
  boxes_.clear();
  std::fill(has_loop_.begin(), has_loop_.end(), false);
  const Lens lens = scene_.lens();
  for (const Chain& chain : drawing.chains) {
    constexpr float endless = std::numeric_limits<float>::max();
    Box box{glm::vec3(endless), glm::vec3(-endless)};
    std::fill_n(&first_branches_[chain.first], chain.size(), none);
    const Index stops_end = chain.first + distinct_stops(drawing, chain);
    const float per_length = 1 / (chain.solid->length + 1e-6F);
    for (Index i = chain.first; i < stops_end; ++i) {
      const glm::vec3 point = start_of(drawing.strokes[i], chain);
      const glm::vec3 at(lens.project(point), depth_weight * point.z);
      for (int axis = 0; axis < 3; ++axis) stops_[axis][i] = at[axis];
      const Stroke& stroke = drawing.strokes[i];
      stops_[3][i] = tie_breaker * (saturate(stroke.along.at(-1) * per_length) +
                                    saturate(0.5F + stroke.angle.at(-1) / two_pi));
      box = {glm::min(box.low, at), glm::max(box.high, at)};
    }
    boxes_.push_back(box);

    // Steps to a compact part's nearest point would leap about as its limbs move, so they all go
    // to where it starts.
    const std::size_t bone = scene_.bone_of(*chain.solid);
    const std::size_t part = order_.parts().part_of(bone);
    const Index outer_end = !order_.parts().is_compact(part) ? stops_end
                            : has_loop_[part]                ? chain.first
                                                             : chain.first + 1;
    has_loop_[part] = true;
    loops_.push_back({chain.solid,
                      chain.stroke_kind,
                      chain.end,
                      {chain.first, stops_end},
                      {chain.first, outer_end},
                      bone,
                      part});
  }
}

bool Tour::improve(Index from, Index to, Link& link) noexcept {
  const Loop& a = loops_[from];
  const Loop& b = loops_[to];
  const bool is_within_part = a.part == b.part;
  const Stops exits = is_within_part ? a.stops : a.outer_stops;
  const Stops entries = is_within_part ? b.stops : b.outer_stops;
  const bool are_joined =
      order_.parts().are_joined(a.bone, b.bone) && (is_within_part || !order_.are_mingled());
  // In a crowd no step is checked, and each is taken to cross the background.
  const float bias = are_joined ? 1 : stranger_factor;
  const float factor = is_crowd_ ? bias : 1;
  const float limit = link.cost / factor;
  const Box& box = boxes_[to];
  if (exits.first == exits.end || entries.first == entries.end ||
      gap_squared(boxes_[from], box) >= limit)
    return false;

  Link step{limit};
  if (!find_step(exits, entries, box, 1, step)) return false;
  if ((a.solid != b.solid || a.solid->shaped) && leaves_figure(step.exit, step.entry)) {
    cross_background(exits, entries, box, bias, step);
    step.cost = std::min(step.cost, limit);
    if (a.stroke_kind != StrokeKind::wire && b.stroke_kind != StrokeKind::wire)
      avoid_background(exits, entries, box, step);
    if (step.cost >= limit) return false;
  }
  link = {factor * step.cost, link.from, link.to, step.exit, step.entry};
  return true;
}

// Makes `step` the cheapest from `exits` to `entries`, which lie in `box`, if that is cheaper.
// Depth counts `depth_scale` times.
ANIMAC_HOT bool Tour::find_step(Stops exits, Stops entries, Box box, float depth_scale,
                                Link& step) const noexcept {
  const glm::vec3 scale(1, 1, depth_scale);
  box = {scale * box.low, scale * box.high};
  const auto place = [&](Index exit) { return scale * stop(exit); };
  const auto gap_from = [&](Index exit) { return gap_squared({place(exit), place(exit)}, box); };
  // One of a loop's ends is usually near the answer, and rules out most of the rest.
  const glm::vec3 middle = (box.low + box.high) / 2.0F;
  const std::array ends{exits.first, (exits.first + exits.end) / 2, exits.end - 1};
  const Index likeliest = std::ranges::min(
      ends, {}, [&](Index exit) { return glm::dot(place(exit) - middle, place(exit) - middle); });
  bool is_cheaper = approach(likeliest, entries, depth_scale, step);
  for (Index exit = exits.first; exit < exits.end; ++exit) {
    if (exit != likeliest && gap_from(exit) + stops_[3][exit] < step.cost &&
        approach(exit, entries, depth_scale, step))
      is_cheaper = true;
  }
  return is_cheaper;
}

// Makes `step` the one from `exit` to the nearest of `entries`, if that is cheaper.
bool Tour::approach(Index exit, Stops entries, float depth_scale, Link& step) const noexcept {
  const glm::vec3 from = stop(exit);
  const float own_cost = stops_[3][exit];
  bool is_cheaper = false;
  for (Index first = entries.first; first < entries.end; first += lanes) {
    const auto count = static_cast<std::int32_t>(entries.end - first);
    const float* const xs = &stops_[0][first];
    const float* const ys = &stops_[1][first];
    const float* const zs = &stops_[2][first];
    const float* const own_costs = &stops_[3][first];
    // Floats that are not negative sort as their bits do, and a compiler will vectorise that. The
    // low bits carry the lane.
    constexpr std::int32_t unreached = 0x7F000000;
    std::int32_t least = unreached;
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
    for (std::int32_t i = 0; i < lanes; ++i) {
      const float x = xs[i] - from.x;
      const float y = ys[i] - from.y;
      const float z = depth_scale * (zs[i] - from.z);
      const auto bits =
          std::bit_cast<std::int32_t>(x * x + y * y + z * z + own_costs[i] + own_cost);
      least =
          std::min(least, i < count ? (bits & std::numeric_limits<std::int32_t>::max() & -lanes) | i
                                    : unreached);
    }
    const auto cost = std::bit_cast<float>(least & -lanes);
    if (least == unreached || !(cost < step.cost)) continue;
    step = {cost, none, none, exit, first + static_cast<Index>(least & (lanes - 1))};
    is_cheaper = true;
  }
  return is_cheaper;
}

// `step` is the shortest, and crosses the background. This gives it that cost, or swaps it for one
// that goes farther in depth but is shorter on the screen.
void Tour::cross_background(Stops exits, Stops entries, const Box& box, float bias,
                            Link& step) const noexcept {
  Link flatter = step;
  find_step(exits, entries, box, 1 / background_weight, flatter);
  for (Link* each : {&step, &flatter}) {
    each->cost = cost_over_background(stop(each->entry) - stop(each->exit), bias) +
                 stops_[3][each->exit] + stops_[3][each->entry];
  }
  if (flatter.cost < step.cost) step = flatter;
}

// Looks for a cheaper step that keeps to the skin.
void Tour::avoid_background(Stops exits, Stops entries, const Box& box, Link& step) noexcept {
  for (Index exit = exits.first; exit < exits.end && checks_left_ > 0; ++exit) {
    Link other{step.cost};
    if (gap_squared({stop(exit), stop(exit)}, box) < step.cost &&
        approach(exit, entries, 1, other) && !leaves_figure(exit, other.entry))
      step = other;
  }
}

bool Tour::leaves_figure(Index exit, Index entry) noexcept {
  constexpr float stride = 0.011F;  // a gap narrower than this is not seen as one
  constexpr float most_strides = 8;
  constexpr float longest_over_skin = 0.4F;
  const glm::vec2 from = stop(exit);
  const glm::vec2 to = stop(entry);
  const float length = glm::distance(from, to);
  if (length <= stride || is_crowd_) return false;
  if (length > longest_over_skin || checks_left_ == 0) return true;
  --checks_left_;
  const float strides = std::min(std::ceil(length / stride), most_strides);
  for (int i = 1; i < static_cast<int>(strides); ++i) {
    const glm::vec2 spot = glm::mix(from, to, static_cast<float>(i) / strides);
    bool covered = false;
    scene_.near(spot, spot, [&](const Solid& solid) {
      covered = covered || covers(solid, spot, scene_.lens());
    });
    if (!covered) return true;
  }
  return false;
}

// A stop's branches are kept in the order of their loops, whichever was found first.
void Tour::add_branch(Index exit, Index loop, Index entry) noexcept {
  Index* place = &first_branches_[exit];
  while (*place != none && branches_[*place].loop < loop) place = &branches_[*place].next;
  const Index next = std::exchange(*place, static_cast<Index>(branches_.size()));
  branches_.push_back({loop, entry, next});
}

void Tour::walk(Drawing& drawing) noexcept {
  BoundedVector<Chain>& chains = drawing.chains;
  const auto enter = [&](Index loop, Index came_from, Index entry) {
    laps_.push_back({loop, came_from, entry, loops_[loop].end - loops_[loop].stops.first});
  };
  chains.clear();
  // Limbs join the first bone at its ends, where its loop begins. A frame that began there would
  // shift in time whenever a step moved past that place, so it begins half way along.
  Index root = 0;
  const auto size_of = [&](Index i) { return loops_[i].end - loops_[i].stops.first; };
  for (Index i = 1; i < loops_.size() && loops_[i].solid == loops_[0].solid; ++i) {
    if (size_of(i) > size_of(root)) root = i;
  }
  const bool is_plain_skin = loops_[root].stroke_kind == StrokeKind::skin && !drawing.is_painted;
  if (!is_plain_skin) root = 0;
  enter(root, none, loops_[root].stops.first + (is_plain_skin ? size_of(root) / 4 : 0));
  while (!laps_.empty()) {
    Lap& lap = laps_.back();
    const Loop& loop = loops_[lap.loop];
    if (lap.left == 0) {
      laps_.pop_back();
      continue;
    }
    const auto next_branch = [&] {
      Index& first = first_branches_[lap.stroke];
      if (first != none && branches_[first].loop == lap.came_from) first = branches_[first].next;
      return first;
    };
    // Continue to the next branch. The chain may be empty, and then makes the beam touch the stop
    // between two steps: a short cut might leave the figure.
    const Index first = lap.stroke;
    while (lap.left > 0 && lap.stroke < loop.end && next_branch() == none) {
      ++lap.stroke;
      --lap.left;
    }
    chains.push_back({loop.solid, first, lap.stroke, loop.stroke_kind});
    if (lap.stroke == loop.end) {
      lap.stroke = loop.stops.first;
    } else if (lap.left > 0) {
      const Branch& branch = branches_[first_branches_[lap.stroke]];
      first_branches_[lap.stroke] = branch.next;
      enter(branch.loop, lap.loop, branch.entry);
    }
  }
}

}  // namespace animac
