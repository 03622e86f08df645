#include "screen/screen.hpp"

#include <algorithm>

namespace animac {
namespace {

constexpr double least_afterglow_s = 0.001;

// NaN gives `low`.
float knob_within(float amount, float low, float high) noexcept {
  return amount > low ? std::min(amount, high) : low;
}

}  // namespace

Screen::Screen(const ScreenSetup& setup, int size, double afterglow_s)
    : channels_(static_cast<std::size_t>(setup.cables.channels)),
      afterglow_s_(afterglow_s),
      gun_(setup.rate_hz, setup.cables, setup.display),
      finder_(gun_.step_s()),
      phosphor_(size, afterglow_s),
      film_(size) {}

void Screen::feed(std::span<const float> samples) {
  constexpr std::size_t run_frames = 256;  // keeps the path in the cache
  while (!samples.empty()) {
    const std::size_t count = std::min(samples.size(), run_frames * channels_);
    const std::span<const Spot> path = gun_.trace(samples.first(count));
    samples = samples.subspan(count);
    if (!moves()) {
      phosphor_.excite(path, gun_.step_s());
      continue;
    }
    if (!period_s_) finder_.follow(path);
    recent_.insert(recent_.end(), path.begin(), path.end());
    unseen_s_ += static_cast<double>(path.size()) * gun_.step_s();
    if (recent_.size() > 2 * recent_steps()) age_path();
  }
}

double Screen::period_s() const noexcept {
  return period_s_ && *period_s_ > 1e-4 ? std::min(*period_s_, 1.0) : finder_.period_s();
}

std::size_t Screen::recent_steps() const noexcept {
  return static_cast<std::size_t>(std::ceil((period_s() + shutter_s_) / gun_.step_s()));
}

void Screen::age_path() {
  const std::size_t old = recent_.size() - std::min(recent_.size(), recent_steps());
  const auto path = std::span(recent_).first(old);
  phosphor_.excite(path, gun_.step_s());
  if (trail_) trail_->excite(path, gun_.step_s());
  recent_.erase(recent_.begin(), recent_.begin() + std::ssize(path));
}

void Screen::clear() noexcept {
  // The phosphor must still learn where the beam has got to.
  const auto last = std::span(recent_).last(recent_.empty() ? 0 : 1);
  for (Phosphor* layer : {&phosphor_, trail_ ? &*trail_ : nullptr}) {
    if (layer == nullptr) continue;
    layer->excite(last, gun_.step_s());
    layer->clear();
  }
  recent_.clear();
  film_.forget_exposure();
}

void Screen::resize(int size) {
  if (size == this->size()) return;
  phosphor_ = Phosphor(size, afterglow_s_);
  trail_.reset();
  film_ = Film(size);
  set_look(look_);
}

void Screen::set_look(const Look& look) {
  look_ = look;
  look_.afterglow = knob_within(look.afterglow, 0, 8);
  look_.bloom = knob_within(look.bloom, 0, 3);
  look_.intensity = knob_within(look.intensity, 0.25F, 4);
  film_.set_look(look_);
  if (!moves()) return;

  const CoatingSpec& spec = spec_of(look_.coating);
  const auto scaled = [this](double own_s) {
    return std::max(own_s * look_.afterglow, least_afterglow_s);
  };
  phosphor_.set_afterglow(scaled(afterglow_s_ * spec.afterglow));
  if (!spec.has_trail()) return trail_.reset();
  if (!trail_) trail_ = phosphor_;
  trail_->set_afterglow(scaled(spec.trail_s));
}

GlowMap Screen::glow_of(Phosphor& layer) {
  if (!moves()) return layer.glow();
  age_path();
  return layer.glow(recent_, gun_.step_s(), {layer.afterglow_s(), period_s(), shutter_s_});
}

GlowMap Screen::metered_glow() {
  const GlowMap glow = glow_of(phosphor_);
  if (!moves()) film_.forget_exposure();
  film_.meter(glow, unseen_s_);
  unseen_s_ = 0;
  return glow;
}

// On a photograph, both layers have gathered the same light.
const Picture& Screen::picture() {
  const GlowMap glow = metered_glow();
  return film_.picture(glow, trail_ ? glow_of(*trail_) : glow);
}

void Screen::paint(std::span<std::uint32_t> pixels) {
  const GlowMap glow = metered_glow();
  film_.paint(glow, trail_ ? glow_of(*trail_) : glow, pixels);
}

}  // namespace animac
