#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "tape/codec/layout.hpp"

namespace animac {

// Fills one gate of one track with a level. `samples` starts at the frame's pulse.
inline void hold_gate(std::span<float> samples, std::size_t width, int track, int gate,
                      float level) noexcept {
  for (int i = gate * gate_samples; i < (gate + 1) * gate_samples; ++i)
    samples[i * width + track] = level;
}

// Reading a frame also looks so many gates to each side of it.
inline constexpr int margin_gates = 3;

// A run of a tape's samples, interleaved. The tape may have been resampled to any rate.
struct TapeSamples {
  std::span<const float> samples;
  std::size_t width = 1;
  double rate_hz = tape_rate_hz;

  double gate_length() const noexcept { return gate_samples * rate_hz / tape_rate_hz; }
  std::ptrdiff_t size() const noexcept {
    return static_cast<std::ptrdiff_t>(samples.size() / width);
  }

  // Returns silence outside the run.
  float at(std::ptrdiff_t sample, int track) const noexcept {
    const auto index = static_cast<std::size_t>(sample) * width + track;
    return sample >= 0 && index < samples.size() ? samples[index] : 0;
  }
};

struct GateReading {
  double level = 0;
  double spread = 0;  // how far from flat the samples are that count toward it
};

// Reads the gates of one frame, whose pulse starts at the possibly fractional sample `pulse`.
struct GateReader {
  const TapeSamples& tape_samples;
  double pulse;

  struct Extent {
    float low = INFINITY;
    float high = -INFINITY;

    void add(float sample) noexcept {
      low = std::min(low, sample);
      high = std::max(high, sample);
    }
    double size() const noexcept { return double{high} - low; }
  };

  // Uses a bell-shaped window, which rejects a resampler's ringing near half the sample rate. Equal
  // samples give their own value back, after rounding to float.
  GateReading read(int track, int gate) const noexcept {
    const double step = tape_samples.gate_length() / gate_samples;
    const double middle = pulse + (gate * gate_samples + 3.5) * step;
    const double reach = 3.4 * step;
    double sum = 0;
    double weights = 0;
    Extent all;
    for (auto i = static_cast<std::ptrdiff_t>(std::ceil(middle - reach));; ++i) {
      const double away = (static_cast<double>(i) - middle) / reach;
      if (away >= 1) return {sum / weights, all.size()};
      const double bell = (1 - away * away) * (1 - away * away);
      const float sample = tape_samples.at(i, track);
      sum += bell * bell * sample;
      weights += bell * bell;
      all.add(sample);
    }
  }
};

}  // namespace animac
