#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/base/paced_yield.hpp"

namespace animac {

// A run of line, summed up so as to tell how well its keys rise with time.
struct KeySums {
  float time;    // that it takes
  float sum;     // of its key over that time
  float moment;  // of that sum about its start

  static KeySums level(float time, float key) noexcept {
    return {time, time * key, time * time * key / 2};
  }
  float mean() const noexcept { return sum / time; }
  KeySums then(const KeySums& next) const noexcept {
    return {time + next.time, sum + next.sum, moment + next.moment + time * next.sum};
  }
  KeySums reversed() const noexcept { return {time, sum, time * sum - moment}; }
  KeySums scaled(float factor) const noexcept {
    return {factor * time, factor * sum, factor * factor * moment};
  }
};

// Rearranges a closed walk so that it draws low keys early and high keys late. It takes the same
// lines as often, and never leaves them. Walks that were found in quite different ways then
// come out much alike.
class WalkOrder {
 public:
  using Index = std::uint32_t;

  struct Leg {
    Index way;  // ways 2n and 2n + 1 are one path, in opposite directions
    Index from, to;
    KeySums keys;
  };

  WalkOrder(std::size_t max_legs, std::size_t max_nodes);

  // The times of the legs should add up to 1.
  void improve(std::span<Leg> legs, PacedYield& paced) noexcept;

 private:
  static constexpr Index none = ~Index{0};

  // The place before a leg, or after the last.
  struct Stop {
    KeySums before;
    Index next;  // at the same node
    Index last;  // likewise, and perhaps this one
  };

  void start_pass() noexcept;
  void measure(Index first, Index end) noexcept;
  void spend(Index work) noexcept;
  KeySums between(Index first, Index end) const noexcept;
  void reverse(Index first, Index end) noexcept;
  bool improve_loop(Index first, Index end) noexcept;

  std::span<Leg> legs_;
  std::vector<Stop> stops_;
  std::vector<Index> next_stops_;  // of each node, while they are being linked
  PacedYield* paced_ = nullptr;
  std::int64_t work_left_ = 0;
};

}  // namespace animac
