#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "screen/display_model.hpp"
#include "screen/glow_map.hpp"

namespace animac {

// Accumulates the beam's hairline on a square of pixels, with a margin around the screen. It tracks
// which tiles are lit, so that the rest cost nothing.
class EnergyBuffer {
 public:
  static constexpr std::size_t tile = 16;        // pixels along a side; a row of them is a band
  static constexpr std::size_t most_spots = 64;  // in one call of `trace`

  EnergyBuffer(std::size_t size, std::size_t margin);

  // Joins up the spots. Each step leaves its mean light times a weight, which runs evenly from
  // `first_weight` at `from` to `last_weight` at the path's end.
  void trace(BeamPoint from, std::span<const BeamPoint> path, float first_weight,
             float last_weight) noexcept;

  void clear() noexcept;
  void fade(float share) noexcept;
  void copy(const EnergyBuffer& other, float scale) noexcept;  // of the same size

  PixelRun lit_in(std::size_t band) const noexcept;
  std::size_t stride() const noexcept { return stride_; }
  const float* row(std::size_t y) const noexcept { return &energy_[y * stride_]; }

 private:
  std::size_t stride_;
  std::size_t tiles_;  // along a side
  float half_px_;
  float centre_px_;
  std::vector<float> energy_;
  std::vector<std::uint16_t> touched_;  // not bytes, which the compiler must take to alias all else
};

}  // namespace animac
