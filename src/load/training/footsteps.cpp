#include "load/training/footsteps.hpp"

#include "core/motion/locomotion/body_pose.hpp"
#include "load/training/smoothing.hpp"

namespace animac::locomotion {

std::vector<Stance> stances_in(const std::vector<bool>& is_down) {
  std::vector<Stance> stances;
  for (std::size_t i = 0; i < is_down.size(); ++i) {
    if (!is_down[i]) continue;
    if (stances.empty() || stances.back().end != i) stances.push_back({i, i});
    ++stances.back().end;
  }
  return stances;
}

std::vector<Stance> find_stances(const std::vector<glm::dvec3>& sole,
                                 const std::vector<glm::dvec3>& ball,
                                 const std::vector<glm::dvec3>& hips) {
  constexpr std::size_t least_swing = 8, least_stance = 4;  // frames
  const std::vector<glm::dvec3> foot = smoothed(sole, 1), toes = smoothed(ball, 1),
                                body = smoothed(hips, 6);
  std::vector<bool> is_down(foot.size());
  for (std::size_t i = 0; i < foot.size(); ++i) {
    is_down[i] = std::min(glm::length(change_at(foot, i)), glm::length(change_at(toes, i))) <
                 0.25 / rate_hz + 0.22 * glm::length(change_at(body, i));
  }
  std::vector<Stance> stances;
  for (const Stance& stance : stances_in(is_down)) {
    const std::size_t left_at = stances.empty() ? 0 : stances.back().end;
    const double slip = glm::distance(foot[left_at], foot[stance.first]);
    if (!stances.empty() && stance.first - left_at < (slip < 0.15 ? 2 : 1) * least_swing) {
      stances.back().end = stance.end;
    } else {
      stances.push_back(stance);
    }
  }
  std::erase_if(stances, [&](const Stance& stance) {
    return stance.end - stance.first < least_stance && stance.first > 0 && stance.end < foot.size();
  });
  return stances;
}

std::vector<double> find_phases(const std::array<std::vector<Stance>, 2>& stances,
                                std::size_t frames) {
  constexpr double longest_step = 1.2 * rate_hz, idle_cycle = 1.3 * rate_hz;
  std::vector<std::pair<std::size_t, std::size_t>> landings;  // the frame, and the side
  for (const std::size_t side : {0, 1}) {
    for (const Stance& stance : stances[side]) {
      if (stance.first > 0) landings.emplace_back(stance.first, side);
    }
  }
  std::ranges::sort(landings);
  const auto same = std::ranges::unique(landings, {}, [](const auto& each) { return each.first; });
  landings.erase(same.begin(), same.end());
  if (landings.size() < 2) return {};

  std::vector<double> phases(frames);
  double phase = landings.front().second == 0 ? 0 : 0.5;
  for (std::size_t n = 0; n + 1 < landings.size(); ++n) {
    const auto [from, side] = landings[n];
    const auto [to, next_side] = landings[n + 1];
    const auto length = static_cast<double>(to - from);
    double cycles = side == next_side ? 1 : 0.5;
    if (length > longest_step) cycles += std::max(std::round(length / idle_cycle - cycles), 0.0);
    for (std::size_t i = n == 0 ? 0 : from; i < (n + 2 == landings.size() ? frames : to); ++i)
      phases[i] = phase + cycles * (static_cast<double>(i) - static_cast<double>(from)) / length;
    phase += cycles;
  }
  return smoothed(phases, 3);
}

}  // namespace animac::locomotion
