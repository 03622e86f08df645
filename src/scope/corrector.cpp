#include "scope/corrector.hpp"

#include <utility>

#include "scope/interleave.hpp"

namespace animac {
namespace {

std::size_t longest_delay(double rate_hz) {
  return static_cast<std::size_t>(profile_limits::delay_us * rate_hz / 1e6) + 6;
}

}  // namespace

Corrector::Corrector(double rate_hz, bool can_blank)
    : rate_hz_(rate_hz),
      can_blank_(can_blank),
      corner_guard_(rate_hz),
      x_line_(longest_delay(rate_hz), most_samples),
      y_line_(x_line_),
      z_line_(x_line_),
      depth_line_(x_line_),
      sync_line_(x_line_) {}

void Corrector::set_profile(const ScopeProfile& profile) noexcept {
  // A line that has not been listening holds stale samples.
  if (!z_waits()) z_line_.clear();
  if (others_delay_ == 0) {
    for (DelayLine* line : {&x_line_, &y_line_, &depth_line_, &sync_line_}) line->clear();
  }

  profile_ = profile;
  matrix_ = deflection_matrix(profile);
  slew_.set_step(static_cast<float>(profile.slew_per_ms * 1000 / rate_hz_));
  x_droop_.set_corner(profile.x.droop_hz, rate_hz_);
  y_droop_.set_corner(profile.y.droop_hz, rate_hz_);
  z_droop_.set_corner(profile.z.droop_hz, rate_hz_);

  // Z cannot leave early, so the others wait. They wait whole samples and Z takes up the fraction,
  // so that X and Y are never filtered. The slew limit needs two more, to look ahead.
  constexpr double grid = 4096;  // lets a delay that is meant to be whole samples be so
  const double delay =
      can_blank_ ? std::round(profile.z.delay_us * rate_hz_ / 1e6 * grid) / grid : 0;
  const double wait = std::ceil(std::max(-delay, 0.0)) + (can_blank_ && slew_.limits() ? 2 : 0);
  others_delay_ = static_cast<std::size_t>(wait);
  z_delay_ = static_cast<std::size_t>(wait + delay);
  z_fraction_ = static_cast<float>(wait + delay - std::floor(wait + delay));
}

// Each stage is a loop of its own, which the compiler can vectorise or the profile can skip.
BeamBlock Corrector::process(const BeamBlock& beam) noexcept {
  const std::size_t size = beam.size;
  for (std::size_t i = 0; i < size; ++i) x_[i] = safe_sample(beam.x[i]);
  for (std::size_t i = 0; i < size; ++i) y_[i] = safe_sample(beam.y[i]);
  deflect(size);
  light(beam.z, size);
  if (!can_blank_) {
    for (std::size_t i = 0; i < size; ++i) corner_guard_.process(x_[i], y_[i]);
  }
  if (z_waits()) delay_z(size);
  drive(size);
  if (others_delay_ == 0) return {x_.data(), y_.data(), z_.data(), beam.depth, beam.sync, size};

  const auto delayed = [&](DelayLine& line, const float* run) {
    return line.push(run, size) - others_delay_;
  };
  return {delayed(x_line_, x_.data()),      delayed(y_line_, y_.data()),    z_.data(),
          delayed(depth_line_, beam.depth), delayed(sync_line_, beam.sync), size};
}

// Takes X and Y to the outputs' scale.
void Corrector::deflect(std::size_t size) noexcept {
  if (slew_.limits()) {
    for (std::size_t i = 0; i < size; ++i) on_time_[i] = slew_.process(x_[i], y_[i]);
  }
  const auto [xx, xy, yx, yy] = matrix_;
  for (std::size_t i = 0; i < size; ++i) {
    const float x = x_[i];
    x_[i] = xx * x + xy * y_[i];
    y_[i] = yx * x + yy * y_[i];
  }
  x_droop_.process({x_.data(), size});
  y_droop_.process({y_.data(), size});
  for (std::size_t i = 0; i < size; ++i) {
    x_[i] += profile_.x.offset;
    y_[i] += profile_.y.offset;
  }
}

// Takes Z to a share of the tube's drive.
void Corrector::light(const float* z, std::size_t size) noexcept {
  for (std::size_t i = 0; i < size; ++i) {
    // What the card cannot reach would be drawn along the edge.
    const bool clipped = std::max(std::abs(x_[i]), std::abs(y_[i])) > 1;
    const float wanted = saturate(z[i]);
    z_[i] = clipped ? 0 : wanted;
  }
  if (profile_.z.gamma == 1) return;
  for (float& level : std::span(z_).first(size)) {
    if (level > 0 && level < 1) level = std::pow(level, 1 / profile_.z.gamma);
  }
}

void Corrector::delay_z(std::size_t size) noexcept {
  float* const now = z_line_.push(z_.data(), size);
  if (slew_.limits()) {
    // The converter spreads each sample's light toward its neighbours, so they go dark as well.
    for (std::size_t i = 0; i < size; ++i) {
      (now - 1)[i] *= on_time_[i];
      now[i] *= on_time_[i] * std::exchange(last_on_time_, on_time_[i]);
    }
  }
  const float* then = now - z_delay_;
  const float fraction = z_fraction_;
  if (z_delay_ == 0) {  // a cubic would need the future
    for (std::size_t i = 0; i < size; ++i) z_[i] = mix(then[i], (then - 1)[i], fraction);
  } else {
    for (std::size_t i = 0; i < size; ++i) z_[i] = cubic_before(then + i, fraction);
  }
}

// Takes Z to the output's levels.
void Corrector::drive(std::size_t size) noexcept {
  for (std::size_t i = 0; i < size; ++i) z_[i] = mix(profile_.z.dark, profile_.z.full, z_[i]);
  z_droop_.process({z_.data(), size});
}

}  // namespace animac
