#include "core/beam/mesh/walk_order.hpp"

namespace animac {
namespace {

// Smaller changes would move no line far, and only make corners shimmer.
constexpr float least_gain = 2e-5F;

// Legs visited in a frame. Only a wireframe of thousands of lines needs more.
constexpr std::int64_t most_work = 80'000;

}  // namespace

WalkOrder::WalkOrder(std::size_t max_legs, std::size_t max_nodes)
    : stops_(max_legs + 1), next_stops_(max_nodes) {}

void WalkOrder::improve(std::span<Leg> legs, PacedYield& paced) noexcept {
  if (legs.empty()) return;
  legs_ = legs;
  paced_ = &paced;
  work_left_ = most_work;
  for (bool is_better = true; std::exchange(is_better, false) && work_left_ > 0;) {
    start_pass();
    for (Index first = 0; first < legs.size() && work_left_ > 0; ++first) {
      for (Index end = stops_[first].next; end != none && work_left_ > 0; end = stops_[end].next) {
        if (!improve_loop(first, end)) continue;
        is_better = true;
        break;
      }
    }
  }
}

void WalkOrder::spend(Index work) noexcept {
  work_left_ -= work;
  paced_->after(std::size_t{4} * work);
}

void WalkOrder::start_pass() noexcept {
  const auto count = static_cast<Index>(legs_.size());
  for (const Leg& leg : legs_) next_stops_[leg.from] = none;
  next_stops_[legs_[0].from] = count;
  stops_[0].before = {};
  stops_[count] = {{}, none, count};
  measure(0, count);
}

// Sums and links these stops again, given each node's next stop after them. Only differences of
// the sums count, and a pass never looks back, so all the other stops stand.
void WalkOrder::measure(Index first, Index end) noexcept {
  KeySums sums = stops_[first].before;
  for (Index i = first; i < end; ++i) {
    stops_[i].before = sums;
    sums = sums.then(legs_[i].keys);
    spend(1);
  }
  if (end == legs_.size()) stops_[end].before = sums;
  const float gain = sums.moment - stops_[end].before.moment;
  for (Index i = end; i-- > first;) {
    Stop& stop = stops_[i];
    stop.before.moment -= gain;
    stop.next = std::exchange(next_stops_[legs_[i].from], i);
    stop.last = stop.next == none ? i : stops_[stop.next].last;
    paced_->after(3);
  }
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
  paced_->after(3 * run.size());
}

// A loop may be run backward. If a node on it comes up again later, the walk goes three times
// between that node and the loop's own, by runs a, b and c, and may take those in another order.
bool WalkOrder::improve_loop(Index first, Index end) noexcept {
  spend(end - first);
  const KeySums loop = between(first, end);
  enum class Move { reverse, c_b_a, b_c_a, c_a_b };
  struct Best {
    float gain;
    Move move;
    Index middle, last;
  } best{loop.reversed().moment - loop.moment, Move::reverse, end, end};

  for (Index middle = first + 1; middle <= end; ++middle) {
    if (stops_[middle].last <= end) continue;
    for (Index last = stops_[middle].next; last != none; last = stops_[last].next) {
      spend(1);
      if (last <= end) continue;
      const KeySums a = between(first, middle), b = between(middle, end), c = between(end, last);
      const float now = a.then(b).then(c).moment;
      const auto offer = [&](Move move, const KeySums& all) {
        if (all.moment - now > best.gain) best = {all.moment - now, move, middle, last};
      };
      offer(Move::c_b_a, c.then(b).then(a));
      offer(Move::b_c_a, b.reversed().then(c.reversed()).then(a));
      offer(Move::c_a_b, c.then(a.reversed()).then(b.reversed()));
      paced_->after(10);
    }
  }
  if (!(best.gain > least_gain)) return false;

  for (Index i = first; i < best.last; ++i) next_stops_[legs_[i].from] = stops_[i].next;
  reverse(first, best.last);  // now c, b and a, each backward
  if (best.move != Move::reverse) {
    const Index b_first = first + best.last - end, a_first = b_first + end - best.middle;
    reverse(first, b_first);
    reverse(b_first, a_first);
    reverse(a_first, best.last);
    if (best.move == Move::b_c_a) reverse(first, a_first);
    if (best.move == Move::c_a_b) reverse(b_first, best.last);
  }
  measure(first, best.last);
  return true;
}

}  // namespace animac
