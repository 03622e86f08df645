// Each of a profile's corrections, against a display with the matching defect.

#include <catch2/catch.hpp>

#include "core/base/maths.hpp"
#include "core/scope/output.hpp"
#include "screen/display_chain.hpp"

using namespace animac;

namespace {

constexpr double rate_hz = 48000;
constexpr std::size_t frame = 1000;

// Two level lines, at y = ±0.3 from x = -0.5 to 0.5, joined by quick jumps in the dark. The beam
// moves 0.0025 a sample along them and is lit for 80% of the frame.
constexpr float line_y = 0.3F;
constexpr float line_end = 0.5F;

// The beam's path in a frame, once the filters have settled.
std::vector<BeamPoint> path_of(const ScopeProfile& profile, const DisplayModel& display,
                               float light = 1) {
  std::vector<float> x(frame), y(frame), z(frame);
  for (std::size_t i = 0; i < frame; ++i) {
    const float side = i < frame / 2 ? 1 : -1;
    const auto t = static_cast<float>(i % (frame / 2));
    x[i] = side * (t - 250) * 0.0025F;
    y[i] = side * line_y * (2 * smoothstep(t / 8) - 1);
    z[i] = light * smoothstep((200 - std::abs(t - 250)) / 4 + 0.5F);
  }
  Output output({rate_hz, {}, profile});
  DisplayChain chain(rate_hz, {}, display);
  std::vector<float> samples(3 * frame);
  std::span<const BeamPoint> path;
  for (int i = 0; i < 50; ++i) {
    output.process({x.data(), y.data(), z.data(), x.data(), x.data(), frame}, samples);
    path = chain.trace(samples);
  }
  return {path.begin(), path.end()};
}

// How far the farthest plainly lit point lies from the two lines.
float max_deviation(const ScopeProfile& profile, const DisplayModel& display) {
  float farthest = 0;
  float lit = 0;
  const std::vector<BeamPoint> path = path_of(profile, display);
  for (const BeamPoint& spot : path) {
    if (spot.light < 0.5F) continue;
    lit += 1 / static_cast<float>(path.size());
    farthest = std::max(farthest, std::hypot(std::max(std::abs(spot.x) - line_end, 0.0F),
                                             std::abs(spot.y) - line_y));
  }
  return lit > 0.1F ? farthest : 1;  // a dark screen must not pass
}

// The light along the middle of the upper line.
std::ranges::minmax_result<float> light_range(const std::vector<BeamPoint>& path) {
  std::vector<float> lights;
  for (const BeamPoint& spot : path) {
    if (spot.y > 0 && std::abs(spot.x) < 0.45F) lights.push_back(spot.light);
  }
  return std::ranges::minmax(lights);
}

}  // namespace

TEST_CASE("An ideal display needs no correction", "[correction]") {
  CHECK(max_deviation({}, {}) < 0.0002F);
}

TEST_CASE("Droop compensation straightens what AC coupling bends", "[correction]") {
  const DisplayModel coupled{.x_coupling_hz = 5, .y_coupling_hz = 5};
  CHECK(max_deviation({}, coupled) > 0.035F);
  CHECK(max_deviation({.x = {.droop_hz = 5}, .y = {.droop_hz = 5}}, coupled) < 0.003F);
}

TEST_CASE("Droop compensation evens out the light through an AC-coupled Z", "[correction]") {
  const DisplayModel coupled{.z_coupling_hz = 20, .z_dark = -0.5F, .z_full = 0.5F};
  const auto sagging = light_range(path_of({.z = {-0.5F, 0.5F}}, coupled));
  const auto even = light_range(path_of({.z = {-0.5F, 0.5F, 0, 1, 20}}, coupled));
  CHECK(sagging.max - sagging.min > 0.15F);
  CHECK(even.max - even.min < 0.015F);
}

TEST_CASE("Z delay cancels a skew of either sign, to a fraction of a sample", "[correction]") {
  const float skew_us = GENERATE(-115, -31, 10, 52);
  const DisplayModel skewed{.z_delay_us = skew_us};
  const float travel = 0.0025F * std::abs(skew_us) * 0.048F;
  CHECK(max_deviation({}, skewed) == Approx(travel).margin(0.0004));
  CHECK(max_deviation({.z = {.delay_us = -skew_us}}, skewed) < 0.0002F);
}

TEST_CASE("Z delay waits for amplifiers of little bandwidth", "[correction]") {
  // A one-pole low-pass lags a ramp by its time constant: 80 microseconds at 2 kHz.
  const DisplayModel slow{.bandwidth_hz = 2000};
  CHECK(max_deviation({}, slow) > 0.008F);
  CHECK(max_deviation({.z = {.delay_us = 80}}, slow) < 0.0005F);
}

TEST_CASE("The slew limit removes the streaks of amplifiers that cannot keep up", "[correction]") {
  std::vector<float> x(frame), y(frame), z(frame);
  for (std::size_t i = 0; i < frame; ++i) {
    const auto t = static_cast<float>(i % 250);
    x[i] = (i / 250 % 2 == 0 ? 1.0F : -1.0F) * (1.6F * smoothstep(t / 6) - 0.8F);
    z[i] = smoothstep((t - 6) / 3) * smoothstep((249 - t) / 3);
  }
  // The share of the light that falls between two dots.
  const auto streak = [&](const ScopeProfile& profile) {
    std::vector<float> samples(3 * frame);
    Output({rate_hz, {}, profile})
        .process({x.data(), y.data(), z.data(), y.data(), y.data(), frame}, samples);
    DisplayChain chain(rate_hz, {}, {.slew_per_ms = 1.5F});
    double between = 0;
    double all = 0;
    for (const BeamPoint& spot : chain.trace(samples)) {
      all += spot.light;
      if (std::abs(spot.x) < 0.79F) between += spot.light;
    }
    return between / all;
  };
  CHECK(streak({}) > 0.1);
  CHECK(streak({.slew_per_ms = 1.5F}) < 1e-3);
}

TEST_CASE("Swapping Z's levels cures an inverted input", "[correction]") {
  const DisplayModel inverted{.z_dark = 1, .z_full = 0};
  CHECK(max_deviation({}, inverted) > 0.1F);
  CHECK(max_deviation({.z = {1, 0}}, inverted) < 0.0002F);
}

TEST_CASE("Gamma makes half light of half Z", "[correction]") {
  const DisplayModel tube{.z_gamma = 2.2F};
  CHECK(light_range(path_of({}, tube, 0.5F)).max < 0.25F);
  CHECK(light_range(path_of({.z = {.gamma = 2.2F}}, tube, 0.5F)).max == Approx(0.5).margin(0.015));
}

TEST_CASE("Rotation, aspect and offset square up a crooked display", "[correction]") {
  // It leans 30 degrees clockwise, is 25% too wide, and centres on (0.1, 0).
  const float cos = std::sqrt(0.75F);
  const DisplayModel crooked{.centre = {0.1F, 0},
                             .matrix = {1.25F * cos, 0.5F, -1.25F * 0.5F, cos}};
  CHECK(max_deviation({}, crooked) > 0.2F);
  CHECK(max_deviation({.x = {.offset = 0.1F}, .rotation_deg = 30, .aspect = 1.25F}, crooked) <
        0.0002F);
}
