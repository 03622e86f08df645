#pragma once

#include <span>

#include "core/base/realtime.hpp"

namespace animac {

// What an audio device, or a clock that stands in for one, pulls its samples from.
class AudioSource {
 public:
  virtual ~AudioSource() = default;

  // [any] Never changes.
  virtual int channels() const noexcept = 0;

  // [audio] Fills a whole number of interleaved sample frames.
  virtual void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING = 0;
};

}  // namespace animac
