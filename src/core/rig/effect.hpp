#pragma once

#include <cstddef>
#include <memory>

namespace animac {

inline constexpr std::size_t max_effects = 16;
inline constexpr std::size_t max_echoes = 2;
inline constexpr std::size_t max_echo_repeats = 7;
inline constexpr double max_echo_s = 2;  // the age of the oldest repeat

// The earlier moments that echoes draw are numbered from 0, the present. Each repeat of a rig's nth
// echo adds this much to the number.
constexpr std::size_t echo_stride(std::size_t nth) noexcept {
  std::size_t stride = 1;
  for (; nth > 0; --nth) stride *= max_echo_repeats + 1;
  return stride;
}

enum class EffectKind {
  swirl,
  bulge,
  ripple,
  wobble,
  quantise,
  smooth,
  echo,
  trace,
  dash,
  copies,
  mirror,
  kaleidoscope,
  formula
};

struct Formula;

// What never changes about an effect. All else is parameters.
struct Effect {
  EffectKind kind = EffectKind::swirl;
  std::shared_ptr<const Formula> formula;  // for that kind
};

}  // namespace animac
