#include "core/scope/corrector.hpp"

#include <utility>

#include "core/scope/interleave.hpp"

namespace animac {
namespace {

std::size_t longest_delay(double rate_hz) {
  return static_cast<std::size_t>(profile_limits::delay_us * rate_hz / 1e6) + 6;
}

}  // namespace

Corrector::Corrector(double rate_hz, const Routing& routing)
    : rate_hz_(rate_hz), can_blank_(routing.can_blank()), corner_guard_(rate_hz) {
  const DelayLine line(longest_delay(rate_hz), max_samples);
  x_channels_.push_back({&BeamBlock::x});
  if (routing.carries(Signal::x_left)) x_channels_.push_back({&BeamBlock::x_left});
  if (routing.carries(Signal::x_right)) x_channels_.push_back({&BeamBlock::x_right});

  lights_.push_back({&BeamBlock::z, line});
  if (routing.carries(Signal::red)) lights_.push_back({&BeamBlock::red, line});
  if (routing.carries(Signal::green)) lights_.push_back({&BeamBlock::green, line});
  if (routing.carries(Signal::blue)) lights_.push_back({&BeamBlock::blue, line});

  waiting_.reserve(x_channels_.size() + 4);
  for (const XChannel& x : x_channels_) waiting_.push_back({x.signal, line});
  for (const Member signal : {&BeamBlock::y, &BeamBlock::depth, &BeamBlock::sync}) {
    waiting_.push_back({signal, line});
  }
  if (routing.carries(Signal::slit)) waiting_.push_back({&BeamBlock::drive, line});
}

void Corrector::set_profile(const ScopeProfile& profile) noexcept {
  // A delay line that was bypassed holds stale samples.
  for (Light& light : lights_) {
    if (!z_waits()) light.line.clear();
    light.droop.set_corner(profile.z.droop_hz, rate_hz_);
  }
  if (others_delay_ == 0) {
    for (WaitCallback& other : waiting_) other.line.clear();
  }

  profile_ = profile;
  matrix_ = deflection_matrix(profile);
  const auto [xx, xy, yx, yy] = inverted(matrix_);
  farthest_ = 2 * std::max({std::abs(xx) + std::abs(xy), std::abs(yx) + std::abs(yy), 0.5F});
  for (XChannel& x : x_channels_) {
    x.slew.set_step(static_cast<float>(profile.slew_per_ms * 1000 / rate_hz_));
    x.droop.set_corner(profile.x.droop_hz, rate_hz_);
  }
  y_droop_.set_corner(profile.y.droop_hz, rate_hz_);

  // Z cannot have a negative delay, so the other signals are delayed instead. They are delayed by
  // whole samples and Z takes the fraction, so that X and Y are never filtered. The slew limit
  // needs two more, to look ahead.
  constexpr double grid = 4096;  // snaps a delay that should be whole samples
  const double delay =
      can_blank_ ? std::round(profile.z.delay_us * rate_hz_ / 1e6 * grid) / grid : 0;
  const double wait =
      std::ceil(std::max(-delay, 0.0)) + (can_blank_ && profile.slew_per_ms > 0 ? 2 : 0);
  others_delay_ = static_cast<std::size_t>(wait);
  z_delay_ = static_cast<std::size_t>(wait + delay);
  z_fraction_ = static_cast<float>(wait + delay - std::floor(wait + delay));
}

// Each stage is a loop of its own, which the compiler can vectorise or the profile can skip.
BeamBlock Corrector::process(const BeamBlock& beam) noexcept {
  const std::size_t size = beam.size;
  BeamBlock out = beam;
  const auto finite = [most = farthest_](float place) {
    return std::min(std::max(std::isnan(place) ? 0 : place, -most), most);
  };
  for (XChannel& x : x_channels_) {
    const float* wanted = std::exchange(out.*x.signal, x.run.data());
    for (std::size_t i = 0; i < size; ++i) x.run[i] = finite(wanted[i]);
  }
  for (std::size_t i = 0; i < size; ++i) y_[i] = finite(beam.y[i]);
  out.y = y_.data();
  if (profile_.slew_per_ms > 0) limit_slew(size);
  deflect(size);
  find_outermost(size);

  for (Light& light : lights_) {
    expose(std::exchange(out.*light.signal, light.run.data()), std::span(light.run).first(size));
    if (z_waits()) delay(light, size);
    set_levels(light, size);
  }
  if (!can_blank_) guard_corners(size);
  scale_to_ranges(size);
  if (others_delay_ == 0) return out;

  for (WaitCallback& other : waiting_) {
    out.*other.signal = other.line.push(out.*other.signal, size) - others_delay_;
  }
  return out;
}

// Z is shared, so it is dimmed for whichever scope lags most.
void Corrector::limit_slew(std::size_t size) noexcept {
  std::fill_n(on_time_.begin(), size, 1.0F);
  for (XChannel& eye : std::span(x_channels_).subspan(1)) {
    for (std::size_t i = 0; i < size; ++i) {
      float y = y_[i];
      on_time_[i] = std::min(on_time_[i], eye.slew.process(eye.run[i], y));
    }
  }
  XChannel& x = x_channels_.front();
  for (std::size_t i = 0; i < size; ++i) {
    on_time_[i] = std::min(on_time_[i], x.slew.process(x.run[i], y_[i]));
  }
}

// Scales X and Y to the outputs.
void Corrector::deflect(std::size_t size) noexcept {
  const auto [xx, xy, yx, yy] = matrix_;
  for (XChannel& eye : std::span(x_channels_).subspan(1)) {
    for (std::size_t i = 0; i < size; ++i) eye.run[i] = xx * eye.run[i] + xy * y_[i];
  }
  Run& xs = x_channels_.front().run;
  for (std::size_t i = 0; i < size; ++i) {
    const float x = xs[i];
    xs[i] = xx * x + xy * y_[i];
    y_[i] = yx * x + yy * y_[i];
  }

  const auto finish = [size](Run& run, DroopCompensator& droop, float offset) {
    droop.process({run.data(), size});
    for (std::size_t i = 0; i < size; ++i) run[i] += offset;
  };
  for (XChannel& x : x_channels_) finish(x.run, x.droop, profile_.x.offset);
  finish(y_, y_droop_, profile_.y.offset);
}

void Corrector::find_outermost(std::size_t size) noexcept {
  std::copy_n(x_channels_.front().run.begin(), size, outermost_.begin());
  for (const XChannel& eye : std::span(x_channels_).subspan(1)) {
    for (std::size_t i = 0; i < size; ++i) {
      if (std::abs(eye.run[i]) > std::abs(outermost_[i])) outermost_[i] = eye.run[i];
    }
  }
}

void Corrector::guard_corners(std::size_t size) noexcept {
  for (std::size_t i = 0; i < size; ++i) {
    if (!corner_guard_.process(outermost_[i], y_[i])) continue;
    for (XChannel& x : x_channels_) x.run[i] = outermost_[i];
  }
}

// Converts light to a fraction of the tube's drive.
void Corrector::expose(const float* wanted, std::span<float> run) const noexcept {
  for (std::size_t i = 0; i < run.size(); ++i) {
    // What the output clips would be drawn along the edge.
    const bool clipped = std::max(std::abs(outermost_[i]), std::abs(y_[i])) > 1;
    const float level = saturate(wanted[i]);
    run[i] = clipped ? 0 : level;
  }
  if (profile_.z.gamma == 1) return;
  for (float& level : run) {
    if (level > 0 && level < 1) level = std::pow(level, 1 / profile_.z.gamma);
  }
}

void Corrector::delay(Light& light, std::size_t size) const noexcept {
  Run& z = light.run;
  float* const now = light.line.push(z.data(), size);
  if (profile_.slew_per_ms > 0) {
    // The converter spreads each sample's light toward its neighbours, so they go dark as well.
    for (std::size_t i = 0; i < size; ++i) {
      (now - 1)[i] *= on_time_[i];
      now[i] *= on_time_[i] * std::exchange(light.last_on_time, on_time_[i]);
    }
  }
  const float* then = now - z_delay_;
  const float fraction = z_fraction_;
  if (z_delay_ == 0) {  // a cubic would need the future
    for (std::size_t i = 0; i < size; ++i) z[i] = mix(then[i], (then - 1)[i], fraction);
  } else {
    for (std::size_t i = 0; i < size; ++i) z[i] = cubic_before(then + i, fraction);
  }
}

// Whatever the gains and corrections have done, the display gets no more than its volts.
void Corrector::scale_to_ranges(std::size_t size) noexcept {
  const auto scale = [size](Run& run, float range) {
    if (range == 1) return;
    for (std::size_t i = 0; i < size; ++i) run[i] = range * safe_sample(run[i]);
  };
  for (XChannel& x : x_channels_) scale(x.run, deflection_range(profile_));
  scale(y_, deflection_range(profile_));
  for (Light& light : lights_) scale(light.run, z_range(profile_));
}

// Converts light to the output's levels.
void Corrector::set_levels(Light& light, std::size_t size) const noexcept {
  const float dark = profile_.z.dark;
  const float full = profile_.z.full;
  for (std::size_t i = 0; i < size; ++i) light.run[i] = mix(dark, full, light.run[i]);
  light.droop.process({light.run.data(), size});
}

}  // namespace animac
