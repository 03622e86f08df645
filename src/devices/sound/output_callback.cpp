#include "devices/sound/output_callback.hpp"

#include <algorithm>
#include <cmath>

namespace animac {
namespace {

// The source sees whole buffers up to any length for which it might want a lead.
constexpr std::size_t block_frames = 4096;

// PortAudio passes floats to the device unclipped.
float safe(float sample) noexcept {
  return std::isfinite(sample) ? std::clamp(sample, -1.0F, 1.0F) : 0;
}

}  // namespace

OutputCallback::OutputCallback(AudioSource& source, int device_channels)
    : source_(source),
      source_channels_(source.channels()),
      device_channels_(device_channels),
      block_(block_frames * source_channels_) {
  gate_.open();
}

void OutputCallback::fill(float* out, std::size_t frames, bool after_dropout) noexcept
    ANIMAC_NONBLOCKING {
  thread_.capture_current();
  // Some drivers flag the first buffer, when nothing can have been missed.
  if (after_dropout && counts().frames > 0) meter_.count_dropout();
  std::fill_n(out, frames * device_channels_, 0.0F);
  gate_.run_if_open([&] { meter_.measure(frames, [&] { pull(out, frames); }); });
}

void OutputCallback::pull(float* out, std::size_t frames) noexcept {
  while (frames > 0) {
    const std::size_t count = std::min(frames, block_frames);
    source_.process(std::span(block_).first(count * source_channels_));
    const float* in = block_.data();
    for (std::size_t i = 0; i < count; ++i, in += source_channels_, out += device_channels_) {
      std::transform(in, in + source_channels_, out, safe);
    }
    frames -= count;
  }
}

}  // namespace animac
