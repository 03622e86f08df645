#include "core/scope/profile.hpp"

#include "core/base/maths.hpp"

namespace animac {
namespace {

// A card that is not named may be as strong as any in use, or as weak.
constexpr float strongest_card_volts = 10;
constexpr float weakest_card_volts = 2.5F;

constexpr float logic_volts = 5;  // the most for a Z input that is not named

float range_for(float volts, const ScopeProfile& profile) noexcept {
  const float card_volts = profile.card_volts > 0 ? profile.card_volts : strongest_card_volts;
  return volts > 0 ? std::min(volts / card_volts, 1.0F) : 1;
}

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
    hold(axis->rest, 0, 1, 0);
  }
  for (float* volts :
       {&profile.z.volts, &profile.z.least_volts, &profile.deflection_volts, &profile.card_volts}) {
    hold(*volts, *volts > 0 ? limit::least_volts : 0, limit::most_volts, 0);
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

std::array<float, 4> inverted(const std::array<float, 4>& matrix) noexcept {
  const auto [xx, xy, yx, yy] = matrix;
  const float determinant = xx * yy - xy * yx;
  return {yy / determinant, -xy / determinant, -yx / determinant, xx / determinant};
}

float deflection_range(const ScopeProfile& profile) noexcept {
  return range_for(profile.deflection_volts, profile);
}

float z_range(const ScopeProfile& profile) noexcept {
  const bool names_only_card = profile.z.volts == 0 && profile.card_volts > 0;
  return range_for(names_only_card ? logic_volts : profile.z.volts, profile);
}

bool is_z_too_weak(const ScopeProfile& profile) noexcept {
  return profile.card_volts > 0 && profile.card_volts < profile.z.least_volts;
}

float least_screen_share(const ScopeProfile& profile) noexcept {
  return std::max(deflection_range(profile), weakest_card_volts / strongest_card_volts);
}

std::array<RestingExtent, 2> resting_extents(const ScopeProfile& profile) noexcept {
  // A frame may cover only one side's length, round a corner, and that must spread the light.
  const float least_half = 0.24F / least_screen_share(profile);
  const auto extent = [least_half](const ScopeProfile::Deflection& axis, float picture) {
    const float half = std::max({picture, axis.rest, least_half});
    const float low = std::clamp(axis.offset - half, -1.0F, 1 - 2 * least_half);
    const float high = std::clamp(axis.offset + half, 2 * least_half - 1, 1.0F);
    return RestingExtent{(high + low) / 2, (high - low) / 2};
  };
  const auto [xx, xy, yx, yy] = deflection_matrix(profile);
  return {extent(profile.x, std::abs(xx) + std::abs(xy)),
          extent(profile.y, std::abs(yx) + std::abs(yy))};
}

}  // namespace animac
