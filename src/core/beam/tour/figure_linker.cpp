#include "core/beam/tour/figure_linker.hpp"

#include <glm/geometric.hpp>

#include "core/base/hot.hpp"
#include "core/beam/probe.hpp"

namespace animac::tour {
namespace {

constexpr std::size_t most_loops = 400;
constexpr std::size_t most_trials = 8000;  // of pairs, in a frame

// A step across the background shows far more than one over skin, so its length on the screen
// counts six times, up to a limit that keeps the search near.
constexpr float background_weight = 6;
constexpr float most_background_toll = 0.7F * 0.7F;

// It is also seen to leap if another overtakes it. So one between bones that are not joined must be
// far shorter to be taken.
constexpr float stranger_factor = 2.5F;

constexpr float narrowest_gap = 0.011F;  // a narrower one is not seen as one

// Most stops lie on a silhouette, so a step between two grazes it, and would be taken in one frame
// and refused in the next. It may run this far outside.
constexpr float fringe = 0.003F;

// Checking a step against the background is slow. A frame can afford it for only so many long ones,
// which mostly fail.
constexpr float long_step = 0.05F;
constexpr int most_long_checks = 300;

// For the square of a length on the screen.
float background_cost(float across) noexcept {
  return std::min(background_weight * background_weight * across, across + most_background_toll);
}

// Where to stop a search for a step that costs at least `bound`. It may be taken up again.
float search_limit(float bound) noexcept { return 4 * bound + 0.04F * 0.04F; }

bool covers(const Solid& solid, const glm::vec2& spot, const Lens& lens) noexcept {
  const float behind = solid.box.low.z - 2 * ray_lift;
  const glm::vec3 point((spot - lens.pan) / lens.magnification(behind), behind);
  const float aside = std::clamp(glm::dot(point - solid.start, solid.v), -fringe, fringe);
  return meets(solid, point - aside * solid.v, lens);
}

}  // namespace

FigureLinker::FigureLinker(const ViewScene& scene, const PartOrder& order, Stops& stops,
                           PacedYield& paced, std::size_t max_loops)
    : scene_(scene),
      order_(order),
      stops_(stops),
      paced_(paced),
      tree_(std::min(max_loops, most_loops)),
      has_loop_(order.parts().size()),
      places_(most_loops * most_loops / 2),
      links_(most_trials + 1),
      steps_(most_loops) {
  const std::vector<float> column(most_loops);
  columns_ = {
      {column, column, column}, {column, column, column}, column, column, column, column, column};
}

std::span<const Step> FigureLinker::link(std::span<const Loop> loops) noexcept {
  constexpr float rounding = 1.0001F;  // or each of many equal steps would be costed
  if (loops.size() > most_loops) return {};
  steps_.clear();
  start(loops);
  for (std::size_t trial = 0; !tree_.is_whole(); ++trial) {
    if (long_checks_left_ <= 0 && longest_over_skin_ > long_step)
      give_up_long_steps(static_cast<Index>(loops.size()));
    const auto [inside, outside, bound] = tree_.cheapest();
    if (trial == most_trials || bound >= endless) break;
    // A pair's step must not depend on which of them the tree reached first.
    const auto [first, second] = std::minmax(inside, outside);
    Link& link = link_between(first, second);
    float cost = bound;
    while (link.stage != Link::Stage::settled && cost <= rounding * bound)
      cost = refine(link, loops[first], loops[second], cost);
    if (cost <= rounding * bound) {
      tree_.join(outside);
      steps_.push_back(link.step);
    } else {
      tree_.raise({inside, outside, cost});
    }
    paced_.after(40 + loops.size() / 4);
  }
  return steps_;
}

void FigureLinker::start(std::span<const Loop> loops) noexcept {
  float widest = 0;
  for (const Solid& solid : scene_.solids())
    widest = std::max(widest, solid.on_screen() ? solid.widest * solid.scale : 0);
  longest_over_skin_ = longest_on_own_skin_ = std::min(4 * widest + 2 * narrowest_gap, 0.4F);
  long_checks_left_ = most_long_checks;
  last_cover_ = nullptr;

  std::fill(has_loop_.begin(), has_loop_.end(), false);
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const Loop& loop = loops[i];
    for (int axis = 0; axis < 3; ++axis) {
      columns_.low[axis][i] = loop.stops.box.low[axis];
      columns_.high[axis][i] = loop.stops.box.high[axis];
    }
    columns_.own_costs[i] = loop.stops.least_own_cost;
    columns_.parts[i] = static_cast<float>(loop.part);
    columns_.bones[i] = static_cast<float>(loop.bone);
    const std::size_t joined = order_.parts().joined_to(loop.bone);
    const bool is_loose = order_.are_mingled() && order_.parts().part_of(joined) != loop.part;
    columns_.joined[i] = static_cast<float>(is_loose ? loop.bone : joined);
    columns_.barriers[i] =
        order_.parts().is_compact(loop.part) && has_loop_[loop.part] ? endless : 0;
    has_loop_[loop.part] = true;
  }

  const auto count = static_cast<Index>(loops.size());
  tree_.start(count);
  for (Index i = 0; i < count; ++i) {
    find_bounds(i, count, tree_.bounds_from(i).data());
    paced_.after(count / 2);
  }
  tree_.join(0);
  places_.clear();
  std::ranges::fill(places_.append(loops.size() * (loops.size() - 1) / 2), 0);
  links_.clear();
  links_.append();
}

// The least that a step from a loop to each of the others may cost, by their boxes.
ANIMAC_HOT void FigureLinker::find_bounds(std::size_t loop, std::size_t loops,
                                          float* __restrict bounds) const noexcept {
  const Columns& all = columns_;
  const auto axes = [&](const auto& side) {
    return std::array{side[0][loop], side[1][loop], side[2][loop]};
  };
  const auto low = axes(all.low), high = axes(all.high);
  const float own_cost = all.own_costs[loop], part = all.parts[loop], barrier = all.barriers[loop];
  const float bone = all.bones[loop], joined = all.joined[loop];
  const float longest = longest_over_skin_ * longest_over_skin_;
  for (std::size_t i = 0; i < loops; ++i) {
    const auto gap_squared = [&](std::size_t axis) {
      const float gap =
          positive_part(std::max(all.low[axis][i] - high[axis], low[axis] - all.high[axis][i]));
      return gap * gap;
    };
    const float across = gap_squared(0) + gap_squared(1);
    // It is 0 if they are joined. A product has no branch.
    const float strangeness = (all.bones[i] - joined) * (all.joined[i] - bone);
    const float tolled = (strangeness == 0 ? 1 : stranger_factor) * background_cost(across);
    const float far = all.bones[i] == bone ? across : tolled;
    const float bound =
        (across > longest ? far : across) + gap_squared(2) + (all.own_costs[i] + own_cost);
    const float barred = bound + (all.barriers[i] + barrier);
    bounds[i] = all.parts[i] == part ? bound : barred;
  }
}

// Once no more can be checked, every long step crosses the background. Saying so at once saves
// costing all the pairs between two figures that stand apart.
void FigureLinker::give_up_long_steps(Index loops) noexcept {
  longest_over_skin_ = long_step;
  for (Index i = 0; i < loops; ++i) {
    if (!tree_.is_outside(i)) continue;
    find_bounds(i, loops, tree_.bounds_from(i).data());
    paced_.after(loops / 2);
  }
  for (const Link& link : links_.from(1)) {
    paced_.after(5);
    if (link.stage != Link::Stage::settled) continue;
    const Index a = stops_.loop_of(link.step.exit), b = stops_.loop_of(link.step.entry);
    tree_.bounds_from(a)[b] = tree_.bounds_from(b)[a] = link.step.cost;
  }
  for (Index i = 0; i < loops; ++i) {
    if (tree_.is_outside(i)) tree_.renew(i);
    paced_.after(loops / 4);
  }
}

FigureLinker::Link& FigureLinker::link_between(Index first, Index second) noexcept {
  std::uint16_t& place = places_[std::size_t{second} * (second - 1) / 2 + first];
  if (place == 0) {
    place = static_cast<std::uint16_t>(links_.size());
    links_.push_back({});
  }
  return links_[place];
}

// Learns a little more of a link that costs at least `bound`. Returns the least that it may now.
float FigureLinker::refine(Link& link, const Loop& a, const Loop& b, float bound) noexcept {
  using enum Link::Stage;
  const Parts& parts = order_.parts();
  const auto open_stops = [&](const Loop& loop) {
    return a.part != b.part && parts.is_compact(loop.part) ? stops_.only(loop.stops.first)
                                                           : loop.stops;
  };
  const StopRun exits = open_stops(a);
  const StopRun entries = open_stops(b);

  if (link.stage == unknown) {
    const float limit = exits.size() * entries.size() > 32 ? search_limit(bound) : endless;
    link.step = stops_.cheapest(exits, entries, limit);
    if (!link.step.exists()) return limit;
    const float length = screen_length(link.step);
    const bool is_on_own_skin = a.solid == b.solid && !a.solid->shaped;
    link.stage =
        length <= (is_on_own_skin ? longest_on_own_skin_ : narrowest_gap) ? settled : shortest;
    return link.step.cost;
  }
  if (link.stage == shortest) {
    link.stage = settled;
    if (!leaves_figure(link.step)) return link.step.cost;
    if (a.stroke_kind != StrokeKind::wire && b.stroke_kind != StrokeKind::wire &&
        screen_length(link.step) < longest_over_skin_)
      link.stage = background;
    const bool are_joined =
        parts.are_joined(a.bone, b.bone) && (a.part == b.part || !order_.are_mingled());
    link.step = over_background(link.step, exits, entries, are_joined ? 1 : stranger_factor);
    return link.stage == settled ? link.step.cost : bound;
  }
  const float limit = std::min(search_limit(bound), link.step.cost);
  if (const Step other = over_skin(exits, entries, bound, limit); other.exists()) link.step = other;
  if (link.step.cost > limit && long_checks_left_ > 0) return limit;
  link.stage = settled;
  return link.step.cost;
}

// Gives the shortest step the cost of crossing the background, or swaps it for one that goes
// farther in depth but is shorter on the screen. Only what shows counts `factor` times, so lines
// that cross on the screen are still joined there.
Step FigureLinker::over_background(Step shortest, const StopRun& exits, const StopRun& entries,
                                   float factor) noexcept {
  const auto with_toll = [&](const Step& step) {
    const glm::vec3 way = stops_.place(step.entry) - stops_.place(step.exit);
    return Step{factor * background_cost(way.x * way.x + way.y * way.y) + way.z * way.z +
                    stops_.own_cost(step.exit) + stops_.own_cost(step.entry),
                step.exit, step.entry};
  };
  const Step flatter = stops_.cheapest(exits, entries, shortest.cost, 1 / background_weight);
  shortest = with_toll(shortest);
  return flatter.exists() ? std::ranges::min(shortest, with_toll(flatter), {}, &Step::cost)
                          : shortest;
}

// Of the steps from each exit to its nearest entry, the cheapest that keeps to the skin and costs
// from `least` up to `limit`.
Step FigureLinker::over_skin(const StopRun& exits, const StopRun& entries, float least,
                             float limit) noexcept {
  Step best{limit};
  Index exit = exits.first;
  for (const float cost : stops_.costs(exits, entries, limit)) {
    if (cost >= least && cost < best.cost) {
      const Step step = stops_.cheapest_from(exit, entries);
      if (!leaves_figure(step)) best = {cost, step.exit, step.entry};
    }
    ++exit;
  }
  return best;
}

float FigureLinker::screen_length(const Step& step) const noexcept {
  return glm::length(glm::vec2(stops_.place(step.entry) - stops_.place(step.exit)));
}

bool FigureLinker::leaves_figure(const Step& step) noexcept {
  constexpr int most_pieces = 8;
  const float length = screen_length(step);
  if (length <= narrowest_gap) return false;
  if (!(length <= longest_over_skin_)) return true;
  if (length > long_step && long_checks_left_-- <= 0) return true;

  // The middle is the likeliest to be bare, so it comes first.
  const glm::vec2 from = stops_.place(step.exit);
  const glm::vec2 to = stops_.place(step.entry);
  const int pieces = std::min(static_cast<int>(length / narrowest_gap) + 1, most_pieces);
  for (int i = 1; i < pieces; ++i) {
    const int nth = i <= pieces / 2 ? pieces / 2 + 1 - i : i;
    if (!is_covered(glm::mix(from, to, static_cast<float>(nth) / static_cast<float>(pieces))))
      return true;
  }
  return false;
}

bool FigureLinker::is_covered(glm::vec2 spot) noexcept {
  paced_.after(60);
  if (last_cover_ != nullptr && covers(*last_cover_, spot, scene_.lens())) return true;
  std::array<std::uint32_t, 32> room{};
  for (const std::uint32_t bone :
       scene_.before({{spot - fringe, -endless}, {spot + fringe, endless}}, room)) {
    const Solid& solid = scene_.solids()[bone];
    if (&solid == last_cover_ || !covers(solid, spot, scene_.lens())) continue;
    last_cover_ = &solid;
    return true;
  }
  return false;
}

}  // namespace animac::tour
