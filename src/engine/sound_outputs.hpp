#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/feeds.hpp"
#include "scope/routing.hpp"
#include "tape/sound_head.hpp"

namespace animac {

// What the audience hears: onto the sound channels, and to any loudspeakers.
class SoundOutputs {
 public:
  SoundOutputs(const Routing& routing, const Feeds& feeds, double rate_hz);

  // `out` is interleaved, and starts so many samples after the frame does.
  void write(double first, std::span<float> out) noexcept;

 private:
  struct Channel {
    std::size_t number;
    Signal signal;
  };

  void fill(std::span<float> stereo, double first) noexcept;

  std::size_t width_;
  std::vector<Channel> channels_;
  Feeds feeds_;
  std::optional<SoundHead> tape_;
  std::array<float, 512> stereo_{};
};

}  // namespace animac
