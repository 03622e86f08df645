#include "screen/screen.hpp"

#include <algorithm>
#include <utility>

namespace animac {
namespace {

constexpr double least_afterglow_s = 0.001;

// NaN gives `low`.
float clamp_setting(float amount, float low, float high) noexcept {
  return amount > low ? std::min(amount, high) : low;
}

}  // namespace

Screen::Screen(const ScreenSetup& setup, int size, double afterglow_s)
    : channels_(static_cast<std::size_t>(setup.channel_map.channels)),
      afterglow_s_(afterglow_s),
      has_colour_(setup.channel_map.has_colour()),
      adapts_(setup.eye.sees_moving_part()),
      has_z_(has_colour_ || setup.channel_map.z != ChannelMap::none),
      layers_(layers_for(setup, size, afterglow_s)),
      finder_(step_s()),
      tone_mapper_(size, has_colour_) {}

std::vector<Screen::Layer> Screen::layers_for(const ScreenSetup& setup, int size,
                                              double afterglow_s) {
  std::vector<Layer> layers;
  const auto add = [&](std::size_t colour, int channel) {
    ChannelMap channel_map = setup.channel_map;
    channel_map.z = channel;
    const DisplayChain chain(setup.rate_hz, channel_map, setup.display);
    layers.push_back({colour, chain,
                      Viewpoint(setup.eye, setup.rate_hz, channel_map, chain.latency_samples()),
                      Phosphor(size, afterglow_s)});
  };
  for (std::size_t colour = 0; colour < setup.channel_map.colours.size(); ++colour) {
    if (setup.channel_map.colours[colour] != ChannelMap::none)
      add(colour, setup.channel_map.colours[colour]);
  }
  if (layers.empty()) add(0, setup.channel_map.z);
  return layers;
}

void Screen::feed(std::span<const float> samples) {
  constexpr std::size_t run_frames = 256;  // keeps the path in the cache
  while (!samples.empty()) {
    const auto run = samples.first(std::min(samples.size(), run_frames * channels_));
    samples = samples.subspan(run.size());
    for (Layer& layer : layers_) {
      const std::span<const BeamPoint> path = layer.viewpoint.process(run, layer.chain.trace(run));
      for (std::size_t i = 0; i < path.size(); i += 8) peak_ = std::max(peak_, path[i].light);
      if (!is_animated()) {
        layer.phosphor.excite(path, step_s());
        continue;
      }
      if (&layer == layers_.data()) {
        if (!period_s_) finder_.follow(path);
        unseen_s_ += static_cast<double>(path.size()) * step_s();
      }
      layer.recent.insert(layer.recent.end(), path.begin(), path.end());
      if (layer.recent.size() > 2 * recent_steps()) age_path(layer);
    }
  }
}

double Screen::period_s() const noexcept {
  return period_s_ && *period_s_ > 1e-4 ? std::min(*period_s_, 1.0) : finder_.period_s();
}

std::size_t Screen::recent_steps() const noexcept {
  return static_cast<std::size_t>(std::ceil((period_s() + shutter_s_) / step_s()));
}

void Screen::age_path(Layer& layer) {
  std::vector<BeamPoint>& recent = layer.recent;
  const auto path =
      std::span(recent).first(recent.size() - std::min(recent.size(), recent_steps()));
  layer.phosphor.excite(path, step_s());
  if (trail_) trail_->excite(path, step_s());
  recent.erase(recent.begin(), recent.begin() + std::ssize(path));
}

void Screen::clear() noexcept {
  for (Layer& layer : layers_) {
    // The phosphor still needs the beam's latest position.
    const auto last = std::span(layer.recent).last(layer.recent.empty() ? 0 : 1);
    for (Phosphor* phosphor : {&layer.phosphor, trail_ ? &*trail_ : nullptr}) {
      if (phosphor == nullptr) continue;
      phosphor->excite(last, step_s());
      phosphor->clear();
    }
    layer.recent.clear();
  }
  peak_ = 0;
  auto_exposure_.reset();
}

void Screen::resize(int size) {
  if (size == this->size()) return;
  for (Layer& layer : layers_) layer.phosphor = Phosphor(size, afterglow_s_);
  trail_.reset();
  primaries_.clear();
  strongest_.clear();
  any_lit_.clear();
  tone_mapper_ = ToneMapper(size, has_colour_);
  auto_exposure_ = {};
  set_look(look_);
}

void Screen::set_look(const ScreenLook& look) {
  look_ = look;
  look_.afterglow = clamp_setting(look.afterglow, 0, 8);
  look_.bloom = clamp_setting(look.bloom, 0, 3);
  look_.intensity = clamp_setting(look.intensity, 0.25F, 4);
  tone_mapper_.set_look(look_);
  if (!is_animated()) return;

  const PhosphorSpec& spec = has_colour_ ? monitor_spec : spec_of(look_.phosphor_type);
  const auto scaled = [this](double own_s) {
    return std::max(own_s * look_.afterglow, least_afterglow_s);
  };
  for (Layer& layer : layers_) layer.phosphor.set_afterglow(scaled(afterglow_s_ * spec.afterglow));
  if (!spec.has_trail()) return trail_.reset();
  if (!trail_) trail_ = layers_[0].phosphor;
  trail_->set_afterglow(scaled(spec.trail_s));
}

GlowMap Screen::glow_of(Layer& layer, Phosphor& phosphor) {
  if (!is_animated()) return phosphor.glow();
  age_path(layer);
  return phosphor.glow(layer.recent, step_s(), {phosphor.afterglow_s(), period_s(), shutter_s_});
}

GlowMap Screen::combined_glow() {
  if (!has_colour_) return glow_of(layers_[0], layers_[0].phosphor);
  primaries_.resize(layers_.size());
  std::ranges::transform(layers_, primaries_.begin(), [this](Layer& layer) {
    return Primary{glow_of(layer, layer.phosphor), 0xFF0000U >> (8 * layer.colour)};
  });

  const auto side = static_cast<std::size_t>(size());
  strongest_.resize(side * side);
  any_lit_.resize(side);
  for (std::size_t y = 0; y < side; ++y) {
    float* row = &strongest_[y * side];
    std::fill_n(row + any_lit_[y].first, any_lit_[y].size(), 0.0F);
    any_lit_[y] = {};
    for (const Primary& primary : primaries_) {
      const std::span<const float> light = primary.glow.lit_part(y);
      float* most = row + primary.glow.lit[y].first;
      for (std::size_t i = 0; i < light.size(); ++i) most[i] = std::max(most[i], light[i]);
      any_lit_[y].cover(primary.glow.lit[y]);
    }
  }
  return {strongest_, any_lit_};
}

Tint Screen::tint_at(std::size_t pixel) const noexcept {
  Tint tint{};
  for (std::size_t i = 0; i < primaries_.size(); ++i) {
    tint[layers_[i].colour] = primaries_[i].glow.light[pixel];
  }
  return tint;
}

void Screen::snapshot_into(Screen& copy) {
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    age_path(layers_[i]);
    copy.layers_[i].phosphor.copy_from(layers_[i].phosphor);
    copy.layers_[i].recent = layers_[i].recent;
  }
  if (trail_ && copy.trail_) copy.trail_->copy_from(*trail_);
  copy.period_s_ = period_s();
  copy.peak_ = std::exchange(peak_, 0);
  copy.unseen_s_ = std::exchange(unseen_s_, 0);
}

GlowMap Screen::metered_glow(const ExposureCallback& metering) {
  constexpr float monitor_boost = 1.5F;  // a colour at full strength looks dimmer than a white core
  const GlowMap glow = combined_glow();
  // With no Z, light that is missing has been faded out, and is not to be made up.
  const float peak = has_z_ ? peak_ : 0;
  const AutoExposure::Reading reading{
      AutoExposure::exposure_for(glow, peak, adapts_) * (has_colour_ ? monitor_boost : 1),
      unseen_s_};
  if (!is_animated()) auto_exposure_.reset();
  if (metering) {
    auto_exposure_ = metering(reading);
  } else {
    auto_exposure_.adapt(reading);
  }
  tone_mapper_.set_exposure(auto_exposure_.exposure());
  if (is_animated()) peak_ = 0;
  unseen_s_ = 0;
  return glow;
}

// In a still, both layers have the same light.
const Picture& Screen::picture(const ExposureCallback& metering) {
  const GlowMap glow = metered_glow(metering);
  if (has_colour_) return tone_mapper_.picture(primaries_);
  return tone_mapper_.picture(glow, trail_ ? glow_of(layers_[0], *trail_) : glow);
}

void Screen::paint(std::span<std::uint32_t> pixels) {
  const GlowMap glow = metered_glow();
  if (has_colour_) return tone_mapper_.paint(primaries_, pixels);
  tone_mapper_.paint(glow, trail_ ? glow_of(layers_[0], *trail_) : glow, pixels);
}

}  // namespace animac
