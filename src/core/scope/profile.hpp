#pragma once

#include <array>

namespace animac {

// How one display wants its voltages. Plain data, so that it can change under a running stream.
//
// Levels are shares of an output's *range*: the card's full scale, or less if that would pass the
// volts that the display takes. Volts are 0 where they are not known.
struct ScopeProfile {
  struct Deflection {
    float gain = 1;  // out = gain * in + offset
    float offset = 0;
    bool invert = false;
    float droop_hz = 0;  // the corner of the AC coupling to compensate; 0 is none
    float rest = 0;      // as gain, for the resting track, which is never smaller than the picture

    bool operator==(const Deflection&) const = default;
  };
  struct Intensity {
    float dark = 0;  // levels
    float full = 1;
    float delay_us = 0;  // positive for later
    float gamma = 1;     // the tube's: its light is its drive to this power
    float droop_hz = 0;
    float volts = 0;        // the most that it is given
    float least_volts = 0;  // with less, it has no effect

    bool operator==(const Intensity&) const = default;
  };

  Deflection x;
  Deflection y;
  Intensity z;
  float rotation_deg = 0;      // anticlockwise
  float aspect = 1;            // the display's width over its height; the longer axis is shrunk
  float slew_per_ms = 0;       // the beam's top speed, in screen units; 0 is no limit
  float deflection_volts = 0;  // the most that X and Y are given
  float card_volts = 0;        // its full scale

  bool operator==(const ScopeProfile&) const = default;
};

// The limits of a profile's fields.
namespace profile_limits {
inline constexpr float least_gain = 0.01F;  // less would shrink the picture to a spot
inline constexpr float most_gain = 100;
inline constexpr float least_swing = 0.001F;  // between dark and full
inline constexpr float delay_us = 5000;
inline constexpr float droop_hz = 200;
inline constexpr float gamma = 5;   // or its inverse
inline constexpr float aspect = 4;  // or its inverse
inline constexpr float rotation_deg = 360;
inline constexpr float least_slew_per_ms = 1;
inline constexpr float most_slew_per_ms = 100000;
inline constexpr float least_volts = 0.1F;
inline constexpr float most_volts = 100;
}  // namespace profile_limits

// With each number brought within its limits, and any NaN replaced by the default.
ScopeProfile within_limits(ScopeProfile profile) noexcept;

// The rows of the matrix that takes a point of the picture to the outputs, before the offsets:
// rotation, then aspect, then gain and inversion.
std::array<float, 4> deflection_matrix(const ScopeProfile& profile) noexcept;
std::array<float, 4> inverted(const std::array<float, 4>& matrix) noexcept;

// The outputs' ranges, as shares of the card's full scale.
float deflection_range(const ScopeProfile& profile) noexcept;
float z_range(const ScopeProfile& profile) noexcept;

// Whether the card is known to have too few volts for the display's Z.
bool is_z_too_weak(const ScopeProfile& profile) noexcept;

// How much of the screen the deflection's range is sure to span.
float least_screen_share(const ScopeProfile& profile) noexcept;

// The levels between which the resting track runs on X and on Y.
struct RestingExtent {
  float centre, half;
};
std::array<RestingExtent, 2> resting_extents(const ScopeProfile& profile) noexcept;

}  // namespace animac
