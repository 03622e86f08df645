#include "core/beam/speed/fader.hpp"

#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr int trip_steps = 6;

// Below this share the frame starts and ends on the track, as a dark frame does. Otherwise the
// glide from one to the other would outshine the picture.
constexpr float faint_share = 0.12F;

// Where the beam leaves the picture, and where it joins the track, in sides from its start.
struct Exit {
  std::size_t sample;
  float place;
};

Exit nearest_exit(const RestingTrack& track, const Samples& samples, std::size_t count,
                  Yield yield) noexcept {
  // Outward from each side, in the track's order. The biases settle ties, so that the trip does not
  // flicker along a straight edge or between the sides of a symmetrical picture.
  constexpr std::array<glm::vec2, 4> outward{{{1, 0}, {0, -1}, {-1, 0}, {0, 1}}};
  constexpr std::array side_bias{0.02F, 0.1F, 0.0F, 0.04F};
  constexpr float corner_bias = 0.1F;

  const glm::mat2 to_track = glm::inverse(glm::mat2(track.across, track.up));
  Exit exit{0, 0};
  float best = -1;
  each_sample(count, yield, [&](std::size_t i) {
    const glm::vec2 spot = to_track * (glm::vec2(samples.x[i], samples.y[i]) - track.centre);
    for (std::size_t side = 0; side < 4; ++side) {
      const float along = glm::dot(spot, outward[(side + 1) % 4]);
      const float reach = glm::dot(spot, outward[side]) + side_bias[side] + corner_bias * along;
      if (!(reach > best)) continue;
      best = reach;
      exit = {i, static_cast<float>(side) + std::clamp(along, -1.0F, 1.0F) / 2};
    }
  });
  return exit;
}

// The band-limited curve half way from the sample before `i`, by Lagrange's six-point formula.
Retimer::Point midpoint_before(const Samples& samples, std::size_t i, std::size_t count) noexcept {
  const auto pair = [&](std::size_t apart) {
    const std::size_t after = i + apart;
    return Retimer::point_of(samples, after < count ? after : after - count) +
           Retimer::point_of(samples, i > apart ? i - apart - 1 : i + count - apart - 1);
  };
  return (150.0F * pair(0) - 25.0F * pair(1) + 3.0F * pair(2)) / 256.0F;
}

}  // namespace

Fader::Fader(std::size_t max_samples, double rate_hz)
    : rate_hz_(rate_hz),
      given_(max_samples),
      retimer_(3 * max_samples + 4 * std::size_t{trip_steps}, max_samples) {}

ANIMAC_HOT void Fader::fade(float share, const RestingTrack& track, const FrameTiming& timing,
                            Samples& samples, Yield yield) noexcept {
  if (share >= 1 || timing.samples < Retimer::least_samples) return;
  given_.clear();
  for (std::size_t i = 0; glm::vec2& spot : given_.append(timing.samples)) {
    spot = {samples.x[i], samples.y[i]};
    ++i;
  }
  const Exit exit = nearest_exit(track, samples, timing.samples, yield);
  const Retimer::Point leaves = Retimer::point_of(samples, exit.sample);
  const Retimer::Point lands(track.at(exit.place), 0, 0);

  // The trip is quicker as the picture dims, to stay fainter than it. With too little time for the
  // whole trip, the beam turns back on the way.
  const float spare = (1 - share) * timing.length;
  const float distance = glm::distance(glm::vec2(leaves), glm::vec2(lands));
  const float whole_trip = 3 * std::cbrt(distance) * std::sqrt(share) + 1e-3F;
  const float trip = std::min(whole_trip, spare / 2);
  const Retimer::Point turns = glm::mix(leaves, lands, trip / whole_trip);
  const float rest = spare - 2 * trip;

  PacedYield paced(yield);
  retimer_.clear();
  const float seam = std::max(timing.length - static_cast<float>(timing.samples - 1), 0.0F);
  for (std::size_t i = 0; i < timing.samples; ++i) {
    const float half_step = share * (i == 0 ? seam : 1) / 2;
    retimer_.line_to(midpoint_before(samples, i, timing.samples), half_step);
    retimer_.line_to(Retimer::point_of(samples, i), half_step);
    paced.after(10);
    if (i != exit.sample) continue;
    add_trip(leaves, turns, trip);
    // Out and back over at least one side, which spreads a whole frame's light safely.
    const float pace = std::max(static_cast<float>(sixteenths_of_lap(timing, rate_hz_)) / 4, 2.0F);
    add_rest(track, exit.place, pace * rest / timing.length, rest, paced);
    add_trip(turns, leaves, trip);
  }
  const float to_mid_rest = share * (seam + static_cast<float>(exit.sample)) + spare / 2;
  const float lead = share < faint_share ? to_mid_rest : share * (seam - timing.first_sample);
  const glm::vec2 reach = glm::abs(track.centre) + glm::abs(track.across) + glm::abs(track.up);
  retimer_.write(timing, lead, glm::max(reach, 1.0F), samples, yield);
}

void Fader::add_trip(const Retimer::Point& from, const Retimer::Point& to,
                     float duration) noexcept {
  for (int i = 1; i <= trip_steps; ++i)
    retimer_.line_to(glm::mix(from, to, smoothstep(static_cast<float>(i) / trip_steps)),
                     duration / trip_steps);
}

// One way along the track, then as far the other way, and back to `place`.
void Fader::add_rest(const RestingTrack& track, float place, float sides, float duration,
                     PacedYield& paced) noexcept {
  const int quarter = static_cast<int>(std::ceil(duration / 8));
  for (int i = 1; i <= 4 * quarter; ++i) {
    const int steps_out = i <= quarter ? i : i <= 3 * quarter ? 2 * quarter - i : i - 4 * quarter;
    const float step = 0.25F / static_cast<float>(quarter);
    retimer_.line_to({track.at(place + sides * step * static_cast<float>(steps_out)), 0, 0},
                     duration * step);
    paced.after(10);
  }
}

}  // namespace animac
