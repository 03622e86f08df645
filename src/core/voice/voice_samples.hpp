#pragma once

#include <array>
#include <glm/vec4.hpp>
#include <vector>

#include "core/base/declicker.hpp"

namespace animac {

// Gains and pitches are read about 3,000 times a second: every tick.
inline constexpr std::size_t longest_tick = 64;
using TickValues = std::array<float, longest_tick>;

// A gain that slopes across one tick.
struct TickRamp {
  float from = 0;
  float to = 0;

  float at(float share) const noexcept { return share < 1 ? mix(from, to, share) : to; }
  // The last tick may have been cut short at this share.
  void retarget(float share, float target) noexcept {
    from = at(share);
    to = target;
  }
  bool is_silent() const noexcept { return from == 0 && to == 0; }
};

// Some samples of one tick. To look ahead cheaply, only one in every `stride` may be computed.
struct TickPart {
  std::size_t first = 0;  // in the frame
  std::size_t count = 0;
  std::size_t stride = 1;
  std::size_t done = 0;  // of the tick, before these
  float share_per_sample = 0;

  // How much of the tick has gone by the end of one of them.
  float share(std::size_t i) const noexcept {
    return static_cast<float>(static_cast<int>(done) +
                              (static_cast<int>(i) + 1) * static_cast<int>(stride)) *
           share_per_sample;
  }
};

// One voice's part of a tick, at full size. Points and tints are as in a Wavetable.
struct VoiceTrace {
  std::array<glm::vec4, longest_tick> point, tint;
  TickValues centre_x, centre_y, gain;
};

// All the voices together.
struct VoiceSamples {
  explicit VoiceSamples(std::size_t capacity)
      : point(capacity), tint(capacity), size(capacity), sound(capacity) {}

  std::vector<glm::vec4> point, tint;
  std::vector<float> size;          // exactly 0 when there is nothing to draw
  std::vector<StereoSample> sound;  // the sum of their X and of their Y, each about its centre
};

}  // namespace animac
