#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace animac::locomotion {

// The frames for which one foot is down.
struct Stance {
  std::size_t first, end;
};

std::vector<Stance> stances_in(const std::vector<bool>& is_down);

// A foot is down while its sole or its ball is nearly still. That needs no floor, so it holds on
// any ground.
std::vector<Stance> find_stances(const std::vector<glm::dvec3>& sole,
                                 const std::vector<glm::dvec3>& ball,
                                 const std::vector<glm::dvec3>& hips);

// Each frame's phase, never wrapped: a whole number as the left foot lands, and a half as the right
// does. Through a pause it goes on cycling. Empty if there are fewer than two landings.
std::vector<double> find_phases(const std::array<std::vector<Stance>, 2>& stances,
                                std::size_t frames);

// Fills the frames outside the stances, evenly from the end of one to the start of the next.
template <class T>
void fill_swings(std::vector<T>& values, std::span<const Stance> stances) {
  if (stances.empty()) return;
  for (std::size_t i = 0; i < stances.front().first; ++i) values[i] = values[stances.front().first];
  for (std::size_t n = 0; n < stances.size(); ++n) {
    const std::size_t from = stances[n].end - 1;
    const bool is_last = n + 1 == stances.size();
    const std::size_t to = is_last ? values.size() : stances[n + 1].first;
    const T way = is_last ? T(0) : values[to] - values[from];
    for (std::size_t i = from + 1; i < to; ++i)
      values[i] =
          values[from] + way * (static_cast<double>(i - from) / static_cast<double>(to - from));
  }
}

}  // namespace animac::locomotion
