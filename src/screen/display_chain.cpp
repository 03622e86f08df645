#include "screen/display_chain.hpp"

#include <bit>
#include <limits>

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr std::size_t oversampling = ReconstructionFilter::oversampling;

// Below this share of its drive a gun gives no light, which hides the converter's faint ripple.
constexpr float cutoff = 0.02F;

// The coefficient of a one-pole low-pass for steps of `step_s`.
double approach(double corner_hz, double step_s) {
  return -std::expm1(-2 * std::numbers::pi * corner_hz * step_s);
}

}  // namespace

DisplayChain::DisplayChain(double rate_hz, const ChannelMap& channel_map,
                           const DisplayModel& display)
    : display_(display),
      channels_(static_cast<std::size_t>(channel_map.channels)),
      step_s_(1 / (rate_hz * oversampling)),
      x_{channel_map.x, approach(display.x_coupling_hz, 1 / rate_hz)},
      y_{channel_map.y, approach(display.y_coupling_hz, 1 / rate_hz)},
      z_{channel_map.z, approach(display.z_coupling_hz, 1 / rate_hz)},
      follow_(display.bandwidth_hz > 0 ? static_cast<float>(approach(display.bandwidth_hz, step_s_))
                                       : 1),
      most_step_(display.slew_per_ms > 0 ? static_cast<float>(display.slew_per_ms * 1000 * step_s_)
                                         : std::numeric_limits<float>::max()),
      z_scale_(display.z_full != display.z_dark ? 1 / (display.z_full - display.z_dark) : 0),
      z_bias_(display.z_coupling_hz > 0 ? 0.5F : -display.z_dark * z_scale_) {
  if (channel_map.z == ChannelMap::none) {
    z_scale_ = 0;
    z_bias_ = 1;
  }
  const double skew = display.z_delay_us * 1e-6 / step_s_;
  const double wait = std::ceil(std::max(-skew, 0.0));
  place_lag_ = static_cast<std::size_t>(wait);
  light_lag_ = static_cast<std::size_t>(wait + skew);
  light_fraction_ = static_cast<float>(wait + skew - std::floor(wait + skew));
  past_.resize(std::bit_ceil(std::max(place_lag_, light_lag_) + 2));
  latency_samples_ =
      ReconstructionFilter::latency_samples + (place_lag_ + oversampling - 1) / oversampling;
}

ReconstructionFilter::Points DisplayChain::Channel::process(const float* frame,
                                                            bool first) noexcept {
  if (channel == ChannelMap::none) return {};
  float level = safe_sample(frame[channel]);
  if (leak > 0) {
    const double gained = leak * (level - charge) + 1e-20;  // never decays to a slow denormal
    level = static_cast<float>(level - charge - gained / 2);
    charge += gained;
  }
  if (std::abs(level) < 1e-12F) level = 0;
  if (first) filter.reset(level);
  return filter.process(level);
}

std::span<const BeamPoint> DisplayChain::trace(std::span<const float> samples) {
  path_.clear();
  for (; samples.size() >= channels_; samples = samples.subspan(channels_)) {
    const bool first = steps_ == 0;
    const auto x = x_.process(samples.data(), first);
    const auto y = y_.process(samples.data(), first);
    const auto z = z_.process(samples.data(), first);
    for (std::size_t i = 0; i < oversampling; ++i) step_beam(x[i], y[i], z[i]);
  }
  return path_;
}

float DisplayChain::amplified(float from, float to) const noexcept {
  if (std::abs(to - from) < 1e-9F) return to;
  return from + std::clamp((to - from) * follow_, -most_step_, most_step_);
}

void DisplayChain::step_beam(float x, float y, float z) {
  const auto ago = [this](std::size_t steps) -> BeamPoint& {
    return past_[(steps_ - steps) & (past_.size() - 1)];
  };
  const auto is_masked = [this](std::size_t axis, float level) {
    return std::abs(level - display_.mask_centre[axis]) > display_.mask_half[axis];
  };
  const bool hidden = display_.mask_half[0] > 0 && (is_masked(0, x) || is_masked(1, y));
  const auto& [xx, xy, yx, yy] = display_.matrix;
  x -= display_.centre[0];
  y -= display_.centre[1];
  BeamPoint now{xx * x + xy * y, yx * x + yy * y, hidden ? 0 : z * z_scale_ + z_bias_};
  if (steps_ > 0 && (display_.bandwidth_hz > 0 || display_.slew_per_ms > 0)) {
    now.x = amplified(ago(1).x, now.x);
    now.y = amplified(ago(1).y, now.y);
  }
  ago(0) = now;

  if (steps_ >= latency_samples_ * oversampling) {
    const float drive = mix(ago(light_lag_).light, ago(light_lag_ + 1).light, light_fraction_);
    float light = saturate((drive - cutoff) * (1 / (1 - cutoff)));
    if (display_.z_gamma != 1 && light > 0) light = std::pow(light, display_.z_gamma);
    path_.push_back({ago(place_lag_).x, ago(place_lag_).y, light});
  }
  ++steps_;
}

}  // namespace animac
