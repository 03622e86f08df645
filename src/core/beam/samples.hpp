#pragma once

#include <vector>

#include "core/base/beam_block.hpp"

namespace animac {

// Where a frame lies among the samples. It need not start or end on one.
struct FrameTiming {
  float length = 0;        // in samples
  float first_sample = 0;  // the delay from the frame's start to it: 0 up to 1
  std::size_t samples = 0;
  bool odd = false;     // for interlace
  float slow = 1;       // slow-down factor, which also multiplies the lines
  unsigned number = 0;  // the low bits of the frame's

  // Times are in samples from the frame's start.
  float time_of(std::size_t sample) const noexcept {
    return static_cast<float>(static_cast<int>(sample)) + first_sample;
  }

  // The first sample at or after a time, or `samples` if there is none.
  std::size_t sample_from(float time) const noexcept {
    const auto count = static_cast<float>(static_cast<int>(samples));
    const float place = time - first_sample;
    if (!(place > 0)) return 0;
    if (place >= count) return samples;
    const int below = static_cast<int>(place);
    return static_cast<std::size_t>(below) + (static_cast<float>(below) < place ? 1 : 0);
  }
};

// One frame's ideal samples.
struct Samples {
  // Vector loops may write this far past the last sample.
  static constexpr std::size_t slack = 16;

  explicit Samples(std::size_t capacity)
      : x(capacity + slack),
        y(x.size()),
        z(x.size()),
        depth(x.size()),
        sync(x.size()),
        red(x.size()),
        green(x.size()),
        blue(x.size()) {}

  BeamBlock block(std::size_t first, std::size_t size) const noexcept {
    const auto from = [first](const std::vector<float>& run, bool fresh) {
      return fresh ? &run[first] : nullptr;
    };
    return {.x = &x[first],
            .y = &y[first],
            .z = &z[first],
            .depth = &depth[first],
            .sync = &sync[first],
            .size = size,
            .red = from(red, tinted),
            .green = from(green, tinted),
            .blue = from(blue, tinted),
            .x_left = from(x_left, paired),
            .x_right = from(x_right, paired),
            .drive = from(drive, !drive.empty()),
            .driving = driving,
            .resting_pace = resting_pace};
  }

  std::vector<float> x, y, z, depth, sync;
  std::vector<float> red, green, blue;  // fractions of Z
  bool tinted = false;                  // if not, those three are stale, and the light is white

  // These are empty unless a channel carries them.
  std::vector<float> x_left, x_right, drive;
  bool paired = false;   // if not, the first two are stale, and both eyes get X
  bool driving = false;  // the display has a slit or a mirror

  int resting_pace = 0;  // sixteenths of the resting track in this frame, if it has no figure
};

}  // namespace animac
