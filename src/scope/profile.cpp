#include "scope/profile.hpp"

#include "base/maths.hpp"

namespace animac {
namespace {

void hold(float& value, float low, float high, float if_nan) noexcept {
  value = std::isnan(value) ? if_nan : std::clamp(value, low, high);
}

}  // namespace

ScopeProfile within_limits(ScopeProfile profile) noexcept {
  namespace limit = profile_limits;
  for (ScopeProfile::Deflection* axis : {&profile.x, &profile.y}) {
    hold(axis->gain, -limit::most_gain, limit::most_gain, 1);
    axis->gain = std::copysign(std::max(std::abs(axis->gain), limit::least_gain), axis->gain);
    hold(axis->offset, -1, 1, 0);
    hold(axis->droop_hz, 0, limit::droop_hz, 0);
  }
  hold(profile.z.dark, -1, 1, 0);
  hold(profile.z.full, -1, 1, 1);
  hold(profile.z.delay_us, -limit::delay_us, limit::delay_us, 0);
  hold(profile.z.gamma, 1 / limit::gamma, limit::gamma, 1);
  hold(profile.z.droop_hz, 0, limit::droop_hz, 0);
  hold(profile.rotation_deg, -limit::rotation_deg, limit::rotation_deg, 0);
  hold(profile.aspect, 1 / limit::aspect, limit::aspect, 1);
  hold(profile.slew_per_ms, profile.slew_per_ms > 0 ? limit::least_slew_per_ms : 0,
       limit::most_slew_per_ms, 0);
  return profile;
}

std::array<float, 4> deflection_matrix(const ScopeProfile& profile) noexcept {
  const auto signed_gain = [](const ScopeProfile::Deflection& axis) {
    return axis.invert ? -axis.gain : axis.gain;
  };
  const float x = signed_gain(profile.x) * std::min(1 / profile.aspect, 1.0F);
  const float y = signed_gain(profile.y) * std::min(profile.aspect, 1.0F);
  const auto cos = static_cast<float>(std::cos(radians(profile.rotation_deg)));
  const auto sin = static_cast<float>(std::sin(radians(profile.rotation_deg)));
  return {x * cos, -x * sin, y * sin, y * cos};
}

}  // namespace animac
