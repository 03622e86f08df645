#include "core/engine/input_resampler.hpp"

#include <utility>

#include "core/deck/frame.hpp"

namespace animac {
namespace {

constexpr double input_buffer_s = 0.75;

SincKernel kernel_from(double rate_hz) {
  const double ratio = std::max(rate_hz / tape_rate_hz, 1.0);
  return {48 * static_cast<std::size_t>(std::ceil(ratio)), 0.94 / ratio};
}

}  // namespace

InputResampler::InputResampler(double rate_hz, std::size_t channels)
    : rate_hz_(rate_hz),
      kernel_(kernel_from(rate_hz)),
      channels_(channels,
                {std::vector<float>(static_cast<std::size_t>(input_buffer_s * rate_hz))}) {}

void InputResampler::widen(std::size_t channels) noexcept {
  width_ = std::clamp(channels, width_, channels_.size());
}

void InputResampler::forget(std::size_t frames) noexcept {
  for (Channel& channel : std::span(channels_).first(width_)) {
    const std::span<float> filled = std::span(channel.samples).first(filled_);
    std::shift_left(filled.begin(), filled.end(), static_cast<std::ptrdiff_t>(frames));
  }
  filled_ -= frames;
}

void InputResampler::process_audio(const AudioBlock& block) noexcept {
  if (filled_ + block.frames() > channels_.front().samples.size()) forget(filled_ / 2);
  for (std::size_t number = 0; number < width_; ++number) {
    for (std::size_t i = 0; i < block.frames(); ++i)
      channels_[number].samples[filled_ + i] = block.at(i, number);
  }
  filled_ += block.frames();
}

// Sets the read position and speed for these frames. True if there is a discontinuity before them.
bool InputResampler::pace(std::size_t frames) noexcept {
  const double length_s = static_cast<double>(frames) / tape_rate_hz;
  stride_ = rate_hz_ / tape_rate_hz * drift_.speed();
  const double needed =
      place_ + stride_ * static_cast<double>(frames) + static_cast<double>(kernel_.taps());
  const double spare_s = (static_cast<double>(filled_) - needed) / rate_hz_;
  if (flowing_ && spare_s < 0) {
    drift_.raise_target();
    forget(filled_);  // the next input may not be contiguous
    flowing_ = false;
    return true;
  }
  if (flowing_ ? spare_s > 2 * drift_.target_s() + 0.08 : spare_s >= drift_.target_s()) {
    place_ += (spare_s - drift_.target_s()) * rate_hz_;
    drift_.reset();
    flowing_ = true;
    return true;
  }
  if (flowing_) drift_.measure(spare_s, length_s);
  return false;
}

void InputResampler::pull(std::span<float> out) noexcept {
  const std::size_t frames = out.size() / channels_.size();
  if (frames == 0) return;
  const bool breaks = pace(frames);
  const auto fading = static_cast<float>(decay(1.0 / tape_rate_hz, 0.002));
  for (std::size_t number = 0; number < width_; ++number) {
    Channel& channel = channels_[number];
    for (std::size_t i = 0; i < frames; ++i) {
      const double place = place_ + stride_ * static_cast<double>(i);
      const double whole = std::floor(place);
      const float sound =
          flowing_ ? kernel_.at(&channel.samples[static_cast<std::size_t>(whole)], place - whole)
                   : 0;
      channel.step = breaks && i == 0 ? channel.last - sound : channel.step * fading;
      if (std::abs(channel.step) < 1e-6F) channel.step = 0;
      out[i * channels_.size() + number] = channel.last = sound + channel.step;
    }
  }
  if (!flowing_) return;
  place_ += stride_ * static_cast<double>(frames);
  forget(static_cast<std::size_t>(place_));
  place_ -= std::floor(place_);
}

}  // namespace animac
