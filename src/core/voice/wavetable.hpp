#pragma once

#include <cstdint>
#include <glm/vec4.hpp>
#include <memory>
#include <span>
#include <vector>

#include "core/base/yield.hpp"
#include "core/beam/samples.hpp"
#include "core/voice/voice_samples.hpp"

namespace animac {

// A share of a cycle, which wraps round.
using Phase = std::uint32_t;
inline constexpr double phase_per_cycle = 4294967296.0;

using FourSignals = std::array<float, 4>;

// A low-pass filter that gives four points for each sample of a closed drawing.
class Upsampler {
 public:
  static constexpr std::size_t factor = 4;

  // It keeps what can be played at `cycle_samples` to a cycle, which may be fewer than are drawn.
  Upsampler(std::size_t drawn_samples, double cycle_samples);

  std::size_t taps() const noexcept { return weights_[0].size(); }

  // `samples` has the drawing and then `taps` more, by going round again, with each sample's four
  // signals side by side.
  void process(std::span<const float> samples, std::span<FourSignals> points,
               Yield yield) const noexcept;

 private:
  static constexpr std::size_t taps_at_once = 8;

  std::array<std::vector<float>, factor> weights_;  // for each of a sample's points
};

// One closed drawing, band-limited and oversampled, so that a cubic can read it without aliasing.
// All of its signals have one filter, and so stay in step.
class Wavetable {
 public:
  // Only a table that `has_tints` keeps colours and the eyes' parallax.
  Wavetable(std::size_t drawn_samples, bool has_tints);

  // `scratch` has room for the drawing and the filter's taps. A frame with no figure makes it
  // blank.
  void fill(const Samples& drawing, const Upsampler& filter, std::span<float> scratch,
            Yield yield) noexcept;
  // The same from a table of another size.
  void resample(const Wavetable& other, const Upsampler& filter, std::span<float> scratch,
                Yield yield) noexcept;
  void copy(const Wavetable& other, Yield yield) noexcept;
  // Makes it start this much further on, to the nearest point. Returns how much that was.
  Phase rotate(Phase turn) noexcept;

  // The root mean square, in screen units, between points at the same phase.
  float distance_to(const Wavetable& other) const noexcept;
  // The turn that would make this most like another, or 0 if none helps much.
  Phase turn_to_match(const Wavetable& other, Yield yield) const noexcept;

  // Reads `count` evenly spaced phases, `shares` of the way from this table to another of its size.
  // It uses a B-spline, since its images fall away fastest.
  void read_toward(const Wavetable& other, Phase phase, Phase step, std::size_t count,
                   const TickValues& shares, bool has_tints, VoiceTrace& trace) const noexcept;
  // The means of X and Y, and then 1 unless it is blank.
  const glm::vec4& centre() const noexcept { return centre_; }

 private:
  static constexpr std::size_t overlap = 3;  // the first points again, after the last

  std::uint32_t point_at(Phase phase) const noexcept {
    return static_cast<std::uint32_t>(std::uint64_t{phase} * size_ >> 32U);
  }
  // Where a point of the drawing is kept.
  std::uint32_t index_of(std::uint32_t point) const noexcept {
    return std::min(point + start_, point + start_ - size_);
  }

  template <class SampleAt>
  void fill_plane(FourSignals* plane, const Upsampler& filter, std::span<float> scratch,
                  Yield yield, const SampleAt& sample_at) const noexcept;
  float mismatch(const Wavetable& other, Phase turn, unsigned probes) const noexcept;

  std::uint32_t size_;
  std::uint32_t start_ = 0;
  // X, Y, Z and depth; and red, green, blue, and how far X moves for the right eye.
  std::unique_ptr<FourSignals[]> points_, tints_;  // untouched until used, and so free
  glm::vec4 centre_{0};
};

}  // namespace animac
