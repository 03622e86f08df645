#include "app/calibrate/patterns.hpp"

#include <array>
#include <span>

#include "core/base/maths.hpp"

namespace animac {
namespace {

// Below, `t` runs from 0 to 1 over a frame.

struct Corner {
  float x, y;
};

float fraction(float t) { return t - std::floor(t); }

// Follows a closed outline at constant speed.
BeamPoint along(std::span<const Corner> outline, float t, float light = 1) {
  const auto next = [&](std::size_t i) { return outline[(i + 1) % outline.size()]; };
  const auto side = [&](std::size_t i) {
    return std::hypot(next(i).x - outline[i].x, next(i).y - outline[i].y);
  };
  float left = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) left += side(i) * fraction(t);
  std::size_t i = 0;
  for (; i + 1 < outline.size() && left > side(i); ++i) left -= side(i);
  const float share = left / side(i);
  return {mix(outline[i].x, next(i).x, share), mix(outline[i].y, next(i).y, share), light};
}

// Anticlockwise from its top.
BeamPoint on_circle(float radius, float t) {
  return {-radius * std::sin(two_pi * t), radius * std::cos(two_pi * t), 1};
}

// From the middle of its top, so that it joins a circle.
BeamPoint on_square(float half, float t, float light = 1) {
  const auto outline = std::to_array<Corner>(
      {{0, half}, {-half, half}, {-half, -half}, {half, -half}, {half, half}});
  return along(outline, t, light);
}

// Four arms from the centre, starting at the top.
BeamPoint on_cross(float arm, float t) {
  const auto outline = std::to_array<Corner>(
      {{0, arm}, {0, 0}, {-arm, 0}, {0, 0}, {0, -arm}, {0, 0}, {arm, 0}, {0, 0}});
  return along(outline, t);
}

// 1 between `from` and `to`, with edges soft enough not to ring.
float window(float t, float from, float to, float edge) {
  return smoothstep((t - from) / edge) * smoothstep((to - t) / edge);
}

// Ring and cross alternate quickly and for equal times, so that an AC-coupled Z still tells them
// apart.
BeamPoint ring(float t) {
  constexpr float radius = 0.6F;
  t = fraction(4 * t);
  BeamPoint spot = t < 0.5F ? on_circle(radius, 2 * t) : on_cross(radius, 2 * t);
  spot.light = window(fraction(t + 0.25F), 0.24F, 0.76F, 0.02F);
  return spot;
}

// The beam sweeps each side seven times. Meanwhile the other axis holds a level, and if that sags
// the sweeps fan out.
BeamPoint thin_sides(float t) {
  constexpr float half = 0.6F;
  const float sweep = -half * std::cos(7 * pi * fraction(4 * t));
  const auto sides = std::to_array<BeamPoint>(
      {{sweep, half, 1}, {half, -sweep, 1}, {-sweep, -half, 1}, {-half, sweep, 1}});
  return sides[static_cast<std::size_t>(4 * t)];
}

// Left to right lit, and back blanked. It is lit for about the same fraction of a frame as a
// figure.
BeamPoint band(float t) {
  constexpr float lit = 0.75F;
  const float across = std::min(t / lit, (1 - t) / (1 - lit));
  return {mix(-0.8F, 0.8F, across), 0.2F * std::sin(two_pi * 80 * t), window(t, 0, lit, 0.005F)};
}

// X oscillates as Y falls. Each block is lit only as the beam crosses the middle in one direction,
// so a delay moves neighbours apart. The lower two oscillate more slowly, so only zero delay lines
// up all four.
BeamPoint column(float t) {
  constexpr auto swings = std::to_array<float>({8, 8, 3, 3, 1});  // the last is the way back up
  const auto block = static_cast<std::size_t>(5 * t);
  const float within = fraction(5 * t);
  const float angle = two_pi * swings[block] * within;
  const float x = -0.8F * std::cos(angle);
  if (block == 4) return {x, mix(-0.8F, 0.8F, within), 0};
  const bool its_way = (std::sin(angle) > 0) == (block % 2 == 0);
  return {x, 0.8F - 2 * t, its_way ? window(x, -0.4F, 0.4F, 0.3F) : 0};
}

BeamPoint letter(float t) {
  constexpr auto outline = std::to_array<Corner>({{-0.3F, -0.75F},
                                                  {-0.3F, 0.6F},
                                                  {0.5F, 0.6F},
                                                  {0.5F, 0.35F},
                                                  {-0.05F, 0.35F},
                                                  {-0.05F, 0.05F},
                                                  {0.3F, 0.05F},
                                                  {0.3F, -0.2F},
                                                  {-0.05F, -0.2F},
                                                  {-0.05F, -0.75F}});
  return along(outline, 2 * t);
}

BeamPoint circle(float t) {
  constexpr float radius = 0.9F;
  constexpr float share = pi / (pi + 4);  // of the path's length
  t = fraction(2 * t);
  return t < share ? on_circle(radius, t / share) : on_square(radius, (t - share) / (1 - share));
}

BeamPoint spot_of(TestPattern pattern, float t) {
  // clang-format off
  switch (pattern) {
    case TestPattern::ring:       return ring(t);
    case TestPattern::thin_sides: return thin_sides(t);
    case TestPattern::band:       return band(t);
    case TestPattern::column:     return column(t);
    case TestPattern::letter:     return letter(t);
    case TestPattern::crosshair:  return on_cross(0.7F, 4 * t);
    case TestPattern::track:      return on_square(1, t);
    case TestPattern::circle:     return circle(t);
    case TestPattern::border:     break;
  }
  // clang-format on
  return on_square(0.95F, 4 * t, 0);
}

}  // namespace

std::vector<BeamPoint> draw_test_pattern(TestPattern pattern, double rate_hz) {
  std::vector<BeamPoint> frame(static_cast<std::size_t>(std::lround(rate_hz / test_pattern_hz)));
  for (std::size_t i = 0; i < frame.size(); ++i) {
    frame[i] = spot_of(pattern, static_cast<float>(i) / static_cast<float>(frame.size()));
  }
  return frame;
}

}  // namespace animac
