#include "core/beam/mesh/walk_order.hpp"

namespace animac {
namespace {

// Smaller changes would move no line far, and only make corners shimmer.
constexpr float least_gain = 2e-5F;

// Legs visited in a frame. Only a wireframe of thousands of lines needs more.
constexpr std::int64_t most_work = 150'000;

}  // namespace

WalkOrder::WalkOrder(std::size_t max_legs, std::size_t max_nodes)
    : stops_(max_legs + 1), first_stops_(max_nodes) {}

void WalkOrder::improve(std::span<Leg> legs) noexcept {
  if (legs.empty()) return;
  legs_ = legs;
  work_left_ = most_work;
  measure();
  for (bool is_better = true; std::exchange(is_better, false);) {
    for (Index first = 0; first < legs.size() && work_left_ > 0; ++first) {
      for (Index end = stops_[first].next; end != none && work_left_ > 0; end = stops_[end].next) {
        if (!improve_loop(first, end)) continue;
        measure();
        is_better = true;
        break;
      }
    }
  }
}

void WalkOrder::measure() noexcept {
  const auto count = static_cast<Index>(legs_.size());
  work_left_ -= count;
  for (Index i = 0; i < count; ++i) {
    stops_[i + 1].before = stops_[i].before.then(legs_[i].keys);
    first_stops_[legs_[i].from] = none;
  }
  stops_[count].next = none;
  first_stops_[legs_[0].from] = count;
  for (Index i = count; i-- > 0;) stops_[i].next = std::exchange(first_stops_[legs_[i].from], i);
}

KeySums WalkOrder::between(Index first, Index end) const noexcept {
  const KeySums &from = stops_[first].before, &to = stops_[end].before;
  const float sum = to.sum - from.sum;
  return {to.time - from.time, sum, to.moment - from.moment - from.time * sum};
}

void WalkOrder::reverse(Index first, Index end) noexcept {
  const std::span<Leg> run = legs_.subspan(first, end - first);
  std::ranges::reverse(run);
  for (Leg& leg : run) leg = {leg.way ^ 1U, leg.to, leg.from, leg.keys.reversed()};
}

// A loop may be run backward. If a node on it comes up again later, the walk goes three times
// between that node and the loop's own, by runs a, b and c, and may take those in another order.
bool WalkOrder::improve_loop(Index first, Index end) noexcept {
  work_left_ -= end - first;
  const KeySums loop = between(first, end);
  enum class Move { reverse, c_b_a, b_c_a, c_a_b };
  struct Best {
    float gain;
    Move move;
    Index middle, last;
  } best{loop.reversed().moment - loop.moment, Move::reverse, end, end};

  for (Index middle = first + 1; middle <= end; ++middle) {
    for (Index last = stops_[middle].next; last != none; last = stops_[last].next) {
      --work_left_;
      if (last <= end) continue;
      const KeySums a = between(first, middle), b = between(middle, end), c = between(end, last);
      const float now = a.then(b).then(c).moment;
      const auto offer = [&](Move move, const KeySums& all) {
        if (all.moment - now > best.gain) best = {all.moment - now, move, middle, last};
      };
      offer(Move::c_b_a, c.then(b).then(a));
      offer(Move::b_c_a, b.reversed().then(c.reversed()).then(a));
      offer(Move::c_a_b, c.then(a.reversed()).then(b.reversed()));
    }
  }
  if (!(best.gain > least_gain)) return false;

  if (best.move == Move::reverse) {
    reverse(first, end);
    return true;
  }
  const Index b_first = first + best.last - end, a_first = b_first + end - best.middle;
  reverse(first, best.last);  // now c, b and a, each backward
  reverse(first, b_first);
  reverse(b_first, a_first);
  reverse(a_first, best.last);
  if (best.move == Move::b_c_a) reverse(first, a_first);
  if (best.move == Move::c_a_b) reverse(b_first, best.last);
  return true;
}

}  // namespace animac
