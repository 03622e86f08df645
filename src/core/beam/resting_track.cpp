#include "core/beam/resting_track.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <numbers>

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"

namespace animac {
namespace {

// At full scale this is -39 dB(A), and the dancer is -24. At 48 Hz it would be -30.
constexpr double laps_per_s = 24;

// Rises, holds, falls and holds, a side for each.
float trapezium(float sides) noexcept {
  const float place = sides - 4 * std::floor(sides / 4);
  return std::clamp(2 * std::abs(place - 2) - 2, -1.0F, 1.0F);
}

// A frame covers whole sixteenths of a lap, so its number alone says where it starts, and a tape
// keeps that. Less than a side would gather the light.
class Lap {
 public:
  Lap(const RestingTrack& track, const FrameTiming& timing, double rate_hz) noexcept
      : track_(track),
        timing_(timing),
        sixteenths_(sixteenths_of_lap(timing, rate_hz)),
        first_side_(static_cast<float>(timing.number % 16 * sixteenths_ % 16) / 4),
        sides_per_sample_(static_cast<float>(sixteenths_) / 4 / timing.length) {}

  int sixteenths() const noexcept { return sixteenths_; }

  glm::vec2 at(std::size_t sample) const noexcept {
    return track_.at(first_side_ + sides_per_sample_ * timing_.time_of(sample));
  }

 private:
  RestingTrack track_;
  FrameTiming timing_;
  int sixteenths_;
  float first_side_;
  float sides_per_sample_;
};

}  // namespace

glm::vec2 RestingTrack::at(float sides) const noexcept {
  return centre + across * trapezium(sides) + up * trapezium(sides + 1);
}

int sixteenths_of_lap(const FrameTiming& timing, double rate_hz) noexcept {
  return static_cast<int>(
      std::max(std::lround(16 * laps_per_s * timing.length * timing.slow / rate_hz), 4L));
}

ANIMAC_HOT int trace_track(const RestingTrack& track, const FrameTiming& timing, double rate_hz,
                           Samples& samples) noexcept {
  const Lap lap(track, timing, rate_hz);
  for (std::size_t i = 0; i < timing.samples; ++i) {
    const glm::vec2 spot = lap.at(i);
    samples.x[i] = spot.x;
    samples.y[i] = spot.y;
    samples.z[i] = samples.depth[i] = 0;
  }
  return lap.sixteenths();
}

// The beam rests on a ring round the figure, which grows with the light that it must take. A trip
// to the track itself would be louder than a full-size figure or, if slow, draw bright spokes.
void rest_after_figure(const RestingTrack& track, const FrameTiming& timing, std::size_t first,
                       Samples& samples, Yield yield) noexcept {
  const auto length = static_cast<float>(timing.samples - first + 1);
  const float glide = std::min(0.015F * timing.length, length / 4);
  // In the track's units. Half of the smallest track is just enough for a whole frame's light.
  const float radius = 0.5F * std::sqrt(length / timing.length);
  const glm::mat2 from_track(track.across, track.up);
  glm::vec2 mean(0);
  for (std::size_t i = 0; i < first; ++i)
    mean += glm::vec2(samples.x[i], samples.y[i]) / static_cast<float>(first);
  const glm::vec2 centre =
      glm::clamp(glm::inverse(from_track) * (mean - track.centre), radius - 1, 1 - radius);
  for (std::size_t i = first; i < timing.samples; ++i) {
    const auto time = static_cast<float>(i - first + 1);
    const float away = smoothstep(std::min(time, length - time) / glide);
    const auto lead = [&](std::vector<float>& axis, float on_ring) {
      axis[i] = mix(mix(axis[first - 1], axis[0], time / length), on_ring, away);
    };
    const float angle = 2 * std::numbers::pi_v<float> * (time - glide) / (length - 2 * glide);
    const glm::vec2 spot =
        track.centre +
        from_track * (centre + radius * glm::vec2(std::sin(angle), -std::cos(angle)));
    lead(samples.x, spot.x);
    lead(samples.y, spot.y);
    if (samples.paired) {
      lead(samples.x_left, spot.x);
      lead(samples.x_right, spot.x);
    }
    samples.z[i] = samples.depth[i] = 0;
    if (i % 256 == 0) yield();
  }
}

}  // namespace animac
