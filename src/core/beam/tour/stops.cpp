#include "core/beam/tour/stops.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/tour/stops.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/skin/surface-inl.hpp"
#include "core/beam/tour/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::tour::HWY_NAMESPACE {
namespace {

using Columns = Stops::Columns;

// Where lines meet at several places, rounding would choose among them. So each stop has a small
// cost of its own, which rises along its bone and round it.
constexpr float tie_breaker = 0.014F * 0.014F;

// A long run is taken in batches of so many stops, each of which is near fewer entries.
constexpr Index batch = 128;

// Leaves the strokes' starts in the columns, as places on their bone. The last one fills out the
// last vector, so that it widens no bounds.
HWY_INLINE void unpack(std::span<const Stroke> strokes, float* along, float* radius, float* angle,
                       PacedYield& paced) {
  const auto start = [](const Cubic& c) { return (c.c0 - c.c1) + (c.c2 - c.c3); };
  const std::size_t last = strokes.size() - 1;
  for (std::size_t i = 0; i < last; ++i) {
    along[i] = start(strokes[i].along);
    radius[i] = start(strokes[i].radius);
    angle[i] = start(strokes[i].angle);
    paced.after(4);  // which also keeps GCC from a slow way of vectorising this
  }
  store(all(start(strokes[last].along)), along + last);
  store(all(start(strokes[last].radius)), radius + last);
  store(all(start(strokes[last].angle)), angle + last);
}

HWY_NOINLINE Box box_of(const Columns& stops, Index first, Index end) {
  Box box{};
  const std::array columns{stops.x.data(), stops.y.data(), stops.z.data()};
  for (int axis = 0; axis < 3; ++axis) {
    Floats low = all(endless);
    Floats high = all(-endless);
    for (Index i = first; i < end; i += width()) {
      low = Min(low, load(columns[axis] + i));
      high = Max(high, load(columns[axis] + i));
    }
    box.low[axis] = least_lane(low);
    box.high[axis] = greatest_lane(high);
  }
  return box;
}

// Lists the entries that cost less than `limit` to reach from a box.
HWY_INLINE std::span<const Index> list_near(Columns& stops, const StopRun& entries, const Box& box,
                                            float limit, float depth_scale) {
  Index* const near = stops.near.data();
  std::size_t count = 0;
  for (Index i = entries.first; i < entries.end; i += width()) {
    const Floats least =
        Add(gap_squared(load(&stops.x[i]), load(&stops.y[i]), load(&stops.z[i]), box, depth_scale),
            load(&stops.own_costs[i]));
    const Mask is_near = hn::And(Lt(least, all(limit)), hn::FirstN(Tag(), entries.end - i));
    const unsigned bits = bits_of(is_near);
    for (Index lane = 0; lane < width(); ++lane) {
      near[count] = i + lane;
      count += bits >> lane & 1U;
    }
  }
  return {near, count};
}

// The costs of the steps from a vector of stops to one other, but for their own.
HWY_INLINE Floats cost_to(const Columns& stops, Index other, Floats x, Floats y, Floats z,
                          float depth_scale) {
  x = Sub(x, all(stops.x[other]));
  y = Sub(y, all(stops.y[other]));
  z = Mul(Sub(z, all(stops.z[other])), all(depth_scale));
  return MulAdd(z, z, MulAdd(y, y, MulAdd(x, x, all(stops.own_costs[other]))));
}

// Calls `visit(first, near)` for each vector of exits that may have a step under `limit`, with the
// entries that such a step may go to.
template <class Visit>
HWY_INLINE void each_within(Columns& stops, const StopRun& exits, const StopRun& entries,
                            float limit, float depth_scale, PacedYield& paced, Visit visit) {
  for (Index first = exits.first; first < exits.end; first += batch) {
    const Index end = std::min(first + batch, exits.end);
    const std::span<const Index> near =
        list_near(stops, entries, exits.size() > batch ? box_of(stops, first, end) : exits.box,
                  limit - exits.least_own_cost, depth_scale);
    for (Index i = first; i < end && !near.empty(); i += width()) {
      const Floats apart = gap_squared(load(&stops.x[i]), load(&stops.y[i]), load(&stops.z[i]),
                                       entries.box, depth_scale);
      if (hn::AllFalse(Tag(), Lt(Add(apart, load(&stops.own_costs[i])),
                                 all(limit - entries.least_own_cost))))
        continue;
      visit(i, near);
      paced.after(near.size());
    }
    paced.after(entries.size() / 4 + 20);
  }
}

HWY_INLINE Ints where_true(Mask mask, Ints yes, Ints no) {
  return hn::IfThenElse(hn::RebindMask(IntTag(), mask), yes, no);
}

}  // namespace

void place_lanes(Columns& stops, std::span<const Stroke> strokes, const Solid& solid,
                 const Lens& lens, StopRun& run, PacedYield& paced) {
  std::array<std::array<float, batch + 8>, 3> starts;
  const float per_length = 1 / (solid.length + 1e-6F);
  Floats low_x = all(endless), low_y = low_x, low_z = low_x, least_own = low_x;
  Floats high_x = all(-endless), high_y = high_x, high_z = high_x;
  for (Index first = 0; first < run.size(); first += batch) {
    const Index count = std::min(batch, run.size() - first);
    unpack(strokes.subspan(first, count), starts[0].data(), starts[1].data(), starts[2].data(),
           paced);
    for (Index i = 0; i < count; i += width()) {
      const Floats along = load(&starts[0][i]);
      const Floats angle = load(&starts[2][i]);
      Floats x, y, z;
      if (solid.shaped) {
        shaped_point(solid, along, load(&starts[1][i]), angle, x, y, z);
      } else {
        skin_point(solid, along, load(&starts[1][i]), angle, x, y, z);
      }
      const Floats scale = magnification(lens, z);
      x = MulAdd(x, scale, all(lens.pan.x));
      y = MulAdd(y, scale, all(lens.pan.y));
      z = Mul(z, all(depth_weight));
      const Floats own =
          Mul(all(tie_breaker), Add(clamp(Mul(along, all(per_length)), all(0), all(1)),
                                    clamp(polynomial(angle, 0.5F, 1 / two_pi), all(0), all(1))));
      const Index stop = run.first + first + i;
      store(x, &stops.x[stop]);
      store(y, &stops.y[stop]);
      store(z, &stops.z[stop]);
      store(own, &stops.own_costs[stop]);
      low_x = Min(low_x, x), low_y = Min(low_y, y), low_z = Min(low_z, z);
      high_x = Max(high_x, x), high_y = Max(high_y, y), high_z = Max(high_z, z);
      least_own = Min(least_own, own);
    }
    paced.after(50);
  }
  run.box = {{least_lane(low_x), least_lane(low_y), least_lane(low_z)},
             {greatest_lane(high_x), greatest_lane(high_y), greatest_lane(high_z)}};
  run.least_own_cost = least_lane(least_own);
}

// Each lane keeps the cheapest step from its exits.
void cheapest_lanes(Columns& stops, const StopRun& exits, const StopRun& entries, float limit,
                    float depth_scale, PacedYield& paced, Step& step) {
  const auto number = [](Index stop) HWY_ATTR { return hn::Set(IntTag(), static_cast<int>(stop)); };
  Floats least = all(limit);
  Ints least_vector = number(0), least_entry = number(0);
  const auto visit = [&](Index i, Index count, auto entry_at) HWY_ATTR {
    const Floats x = load(&stops.x[i]), y = load(&stops.y[i]), z = load(&stops.z[i]);
    Floats costs = all(endless);
    Ints nearest = number(0);
    for (Index n = 0; n < count; ++n) {
      const Index entry = entry_at(n);
      const Floats cost = cost_to(stops, entry, x, y, z, depth_scale);
      nearest = where_true(Lt(cost, costs), number(entry), nearest);
      costs = Min(costs, cost);
    }
    costs = Add(costs, load(&stops.own_costs[i]));
    const Mask is_less = hn::And(Lt(costs, least), hn::FirstN(Tag(), exits.end - i));
    least = hn::IfThenElse(is_less, costs, least);
    least_vector = where_true(is_less, number(i), least_vector);
    least_entry = where_true(is_less, nearest, least_entry);
  };
  if (limit < endless) {
    each_within(stops, exits, entries, limit, depth_scale, paced,
                [&](Index i, std::span<const Index> near) HWY_ATTR {
                  visit(i, static_cast<Index>(near.size()), [near](Index n) { return near[n]; });
                });
  } else {
    for (Index i = exits.first; i < exits.end; i += width(), paced.after(10 + entries.size()))
      visit(i, entries.size(), [first = entries.first](Index n) { return first + n; });
  }

  const Floats overall = hn::MinOfLanes(Tag(), least);
  if (!(hn::GetLane(overall) < limit)) return;
  const auto lane = static_cast<Index>(hn::FindFirstTrue(Tag(), hn::Eq(least, overall)));
  step = {hn::GetLane(overall), index_in(least_vector, lane) + lane, index_in(least_entry, lane)};
}

void cheapest_from_lanes(const Columns& stops, Index exit, const StopRun& entries, Step& step) {
  const Least entry = least_of(entries.first, entries.end, [&](Index i) HWY_ATTR {
    return Add(cost_to(stops, exit, load(&stops.x[i]), load(&stops.y[i]), load(&stops.z[i]), 1),
               load(&stops.own_costs[i]));
  });
  step = {entry.cost, exit, entry.index};
}

void costs_lanes(Columns& stops, const StopRun& exits, const StopRun& entries, float limit,
                 PacedYield& paced) {
  for (Index i = 0; i < exits.size(); i += width()) store(all(endless), &stops.costs[i]);
  each_within(stops, exits, entries, limit, 1, paced,
              [&](Index i, std::span<const Index> near) HWY_ATTR {
                const Floats x = load(&stops.x[i]), y = load(&stops.y[i]), z = load(&stops.z[i]);
                Floats least = all(endless);
                for (const Index entry : near)
                  least = Min(least, cost_to(stops, entry, x, y, z, 1));
                store(Add(least, load(&stops.own_costs[i])), &stops.costs[i - exits.first]);
              });
}

}  // namespace animac::tour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac::tour {

HWY_EXPORT(place_lanes);
HWY_EXPORT(cheapest_lanes);
HWY_EXPORT(cheapest_from_lanes);
HWY_EXPORT(costs_lanes);

Stops::Stops(std::size_t max_stops, PacedYield& paced) : loops_(max_stops), paced_(paced) {
  for (auto* column : {&columns_.x, &columns_.y, &columns_.z, &columns_.own_costs, &columns_.costs})
    column->resize(max_stops + 8);
  columns_.near.resize(max_stops + 8);
}

StopRun Stops::add(std::span<const Stroke> strokes, const Solid& solid, const Lens& lens,
                   Index loop) noexcept {
  const auto first = static_cast<Index>(loops_.size());
  std::ranges::fill(loops_.append(strokes.size()), loop);
  StopRun run{first, static_cast<Index>(loops_.size())};
  HWY_DYNAMIC_DISPATCH(place_lanes)(columns_, strokes, solid, lens, run, paced_);
  return run;
}

// The longer run fills more lanes.
Step Stops::cheapest(const StopRun& exits, const StopRun& entries, float limit,
                     float depth_scale) noexcept {
  const bool is_reversed = exits.size() < entries.size();
  const StopRun& longer = is_reversed ? entries : exits;
  const StopRun& shorter = is_reversed ? exits : entries;
  Step step;
  HWY_DYNAMIC_DISPATCH(cheapest_lanes)(columns_, longer, shorter, limit, depth_scale, paced_, step);
  return is_reversed ? Step{step.cost, step.entry, step.exit} : step;
}

Step Stops::cheapest_from(Index exit, const StopRun& entries) const noexcept {
  Step step;
  HWY_DYNAMIC_DISPATCH(cheapest_from_lanes)(columns_, exit, entries, step);
  paced_.after(entries.size() / 4 + 10);
  return step;
}

std::span<const float> Stops::costs(const StopRun& exits, const StopRun& entries,
                                    float limit) noexcept {
  HWY_DYNAMIC_DISPATCH(costs_lanes)(columns_, exits, entries, limit, paced_);
  return std::span(columns_.costs).first(exits.size());
}

}  // namespace animac::tour
#endif
