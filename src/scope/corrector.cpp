#include "scope/corrector.hpp"

#include <utility>

#include "scope/interleave.hpp"

namespace animac {
namespace {

std::size_t longest_delay(double rate_hz) {
  return static_cast<std::size_t>(profile_limits::delay_us * rate_hz / 1e6) + 3;
}

}  // namespace

Corrector::Corrector(double rate_hz, bool can_blank)
    : rate_hz_(rate_hz),
      can_blank_(can_blank),
      corner_guard_(rate_hz),
      x_line_(longest_delay(rate_hz)),
      y_line_(x_line_),
      z_line_(x_line_),
      depth_line_(x_line_),
      sync_line_(x_line_) {}

void Corrector::set_profile(const ScopeProfile& profile) noexcept {
  profile_ = profile;
  matrix_ = deflection_matrix(profile);
  slew_.set_step(static_cast<float>(profile.slew_per_ms * 1000 / rate_hz_));
  x_droop_.set_corner(profile.x.droop_hz, rate_hz_);
  y_droop_.set_corner(profile.y.droop_hz, rate_hz_);
  z_droop_.set_corner(profile.z.droop_hz, rate_hz_);

  // Z cannot leave early, so the others wait. They wait whole samples and Z takes up the fraction,
  // so that X and Y are never filtered. The slew limit needs one more, to look ahead.
  constexpr double grid = 4096;  // lets a delay that is meant to be whole samples be so
  const double delay =
      can_blank_ ? std::round(profile.z.delay_us * rate_hz_ / 1e6 * grid) / grid : 0;
  const double wait = std::ceil(std::max(-delay, 0.0)) + (can_blank_ && slew_.limits() ? 1 : 0);
  others_delay_ = static_cast<std::size_t>(wait);
  z_delay_ = static_cast<std::size_t>(wait + delay);
  z_fraction_ = static_cast<float>(wait + delay - std::floor(wait + delay));
}

void Corrector::clear() noexcept {
  for (DelayLine* line : {&x_line_, &y_line_, &z_line_, &depth_line_, &sync_line_}) line->clear();
}

BeamBlock Corrector::process(const BeamBlock& beam) noexcept {
  deflect(beam);
  align(beam);
  return {x_.data(), y_.data(), z_.data(), depth_.data(), sync_.data(), beam.size};
}

// Takes X and Y to the outputs' scale, and Z to a share of the tube's drive.
void Corrector::deflect(const BeamBlock& beam) noexcept {
  const float inverse_gamma = 1 / profile_.z.gamma;
  for (std::size_t i = 0; i < beam.size; ++i) {
    float x = safe_sample(beam.x[i]);
    float y = safe_sample(beam.y[i]);
    if (slew_.limits()) on_time_[i] = slew_.process(x, y);
    x_[i] = x_droop_.process(matrix_[0] * x + matrix_[1] * y) + profile_.x.offset;
    y_[i] = y_droop_.process(matrix_[2] * x + matrix_[3] * y) + profile_.y.offset;

    // What the card cannot reach would be drawn along the edge.
    const bool clipped = std::max(std::abs(x_[i]), std::abs(y_[i])) > 1;
    const float light = clipped ? 0 : saturate(beam.z[i]);
    z_[i] = inverse_gamma == 1 || light == 0 || light == 1 ? light : std::pow(light, inverse_gamma);
    if (!can_blank_) corner_guard_.process(x_[i], y_[i]);
  }
}

// Shifts Z against the other signals, and takes it to the output's levels.
void Corrector::align(const BeamBlock& beam) noexcept {
  const auto delayed = [this](DelayLine& line, float sample) {
    line.push(sample);
    return line.ago(others_delay_);
  };
  for (std::size_t i = 0; i < beam.size; ++i) {
    x_[i] = delayed(x_line_, x_[i]);
    y_[i] = delayed(y_line_, y_[i]);
    depth_[i] = delayed(depth_line_, beam.depth[i]);
    sync_[i] = delayed(sync_line_, beam.sync[i]);

    z_line_.push(z_[i]);
    if (slew_.limits()) {
      // The converter spreads each sample's light toward its neighbours, so they go dark as well.
      z_line_.ago(1) *= on_time_[i];
      z_line_.ago(0) *= on_time_[i] * std::exchange(last_on_time_, on_time_[i]);
    }
    const float drive = z_line_.ago(z_delay_, z_fraction_);
    z_[i] = z_droop_.process(mix(profile_.z.dark, profile_.z.full, drive));
  }
}

}  // namespace animac
