#pragma once

#include <cstdint>
#include <glm/vec4.hpp>
#include <memory>
#include <span>
#include <vector>

#include "core/beam/samples.hpp"

namespace animac {

// A share of a cycle, which wraps round.
using Phase = std::uint32_t;
inline constexpr double phase_per_cycle = 4294967296.0;

// A low-pass filter that gives four points for each sample of a closed drawing.
class Upsampler {
 public:
  static constexpr std::size_t factor = 4;

  // It keeps what can be played at `cycle_samples` to a cycle, which may be fewer than are drawn.
  Upsampler(std::size_t drawn_samples, double cycle_samples);

  std::size_t taps() const noexcept { return weights_.size(); }

  // `samples` has the drawing and then `taps` more, by going round again.
  void process(std::span<const glm::vec4> samples, std::span<glm::vec4> points) const noexcept;

 private:
  std::vector<glm::vec4> weights_;  // for each tap, its part in each of the four points
};

// One closed drawing, band-limited and oversampled, so that a cubic can read it without aliasing.
// All of its signals have one filter, and so stay in step.
class Wavetable {
 public:
  // Where a phase lies among the points.
  struct Place {
    std::size_t first;
    glm::vec4 weights;
  };

  // Only a table that `has_tints` keeps colours and the eyes' parallax.
  Wavetable(std::size_t drawn_samples, bool has_tints);

  // `scratch` has room for the drawing and the filter's taps. A frame with no figure makes it
  // blank.
  void fill(const Samples& drawing, const Upsampler& filter, std::span<glm::vec4> scratch) noexcept;
  void copy(const Wavetable& other) noexcept;
  // Makes it start this much further on, to the nearest point. Returns how much that was.
  Phase rotate(Phase turn) noexcept;

  // The root mean square, in screen units, between points at the same phase.
  float distance_to(const Wavetable& other) const noexcept;
  // The turn that would make this most like another, or 0 if none helps much.
  Phase turn_to_match(const Wavetable& other) const noexcept;

  // A B-spline, since its images fall away fastest.
  Place place(Phase phase) const noexcept {
    const std::uint64_t place = std::uint64_t{phase} * size_;
    const float t = static_cast<float>(static_cast<int>(place >> 8U & 0xffffffU)) / 0x1000000;
    return {static_cast<std::size_t>(place >> 32U),
            ((glm::vec4(-1, 3, -3, 1) / 6.0F * t + glm::vec4(3, -6, 3, 0) / 6.0F) * t +
             glm::vec4(-3, 0, 3, 0) / 6.0F) *
                    t +
                glm::vec4(1, 4, 1, 0) / 6.0F};
  }
  // X, Y, Z and depth.
  glm::vec4 point(const Place& place) const noexcept { return read(points_.get(), place); }
  // Red, green, blue, and how far X moves for the right eye.
  glm::vec4 tint(const Place& place) const noexcept { return read(tints_.get(), place); }
  // The means of X and Y, and then 1 unless it is blank.
  const glm::vec4& centre() const noexcept { return centre_; }

 private:
  static constexpr std::size_t overlap = 3;  // the first points again, after the last

  static glm::vec4 read(const glm::vec4* plane, const Place& place) noexcept {
    const glm::vec4* at = plane + place.first;
    const glm::vec4& weights = place.weights;
    return (at[0] * weights.x + at[1] * weights.y) + (at[2] * weights.z + at[3] * weights.w);
  }

  float mismatch(const Wavetable& other, Phase turn, unsigned probes) const noexcept;

  std::size_t size_;
  std::unique_ptr<glm::vec4[]> points_, tints_;  // untouched until used, and so free
  glm::vec4 centre_{0};
};

}  // namespace animac
