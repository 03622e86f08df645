#include "devices/sound/output_callback.hpp"

#include <algorithm>
#include <cmath>

namespace animac {
namespace {

constexpr std::size_t block_frames = 1024;

// PortAudio hands floats to the card unclipped.
float safe(float sample) noexcept {
  return std::isfinite(sample) ? std::clamp(sample, -1.0F, 1.0F) : 0;
}

}  // namespace

CardFeed::CardFeed(AudioSource& source, int card_channels)
    : source_(source),
      source_channels_(source.channels()),
      card_channels_(card_channels),
      block_(block_frames * source_channels_) {
  gate_.open();
}

void CardFeed::fill(float* out, std::size_t frames, bool after_dropout) noexcept
    ANIMAC_NONBLOCKING {
  thread_.note_caller();
  // Some drivers flag the first buffer, when nothing can have been missed.
  if (after_dropout && counts().frames > 0) meter_.count_dropout();
  std::fill_n(out, frames * card_channels_, 0.0F);
  gate_.pass([&] { meter_.measure(frames, [&] { pull(out, frames); }); });
}

void CardFeed::pull(float* out, std::size_t frames) noexcept {
  while (frames > 0) {
    const std::size_t count = std::min(frames, block_frames);
    source_.process(std::span(block_).first(count * source_channels_));
    const float* in = block_.data();
    for (std::size_t i = 0; i < count; ++i, in += source_channels_, out += card_channels_) {
      std::transform(in, in + source_channels_, out, safe);
    }
    frames -= count;
  }
}

}  // namespace animac
