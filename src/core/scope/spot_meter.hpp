#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/paced_yield.hpp"
#include "core/scope/profile.hpp"

namespace animac {

// Finds where a frame's light gathers on the tube. A sample's *load* is the share of a full beam,
// over the frame, that falls in the worst square 0.02 wide around it. Loads err on the high side,
// by up to two fifths on a line, and change smoothly as the samples move.
class SpotMeter {
 public:
  struct Load {
    std::uint32_t sample;
    float share;
  };

  // One frame of ideal samples, for one tube. Each run can be read 16 samples past its end.
  struct Path {
    const float* x;         // its own, which may be one eye's
    const float* shared_x;  // the one that a rotation mixes into Y
    const float* y;
    const float* z;  // null for a beam that is always lit
    std::size_t size;
  };

  SpotMeter(double rate_hz, std::size_t max_samples);

  // The profile is within its limits.
  void set_profile(const ScopeProfile& profile) noexcept { profile_ = profile; }

  // Every sample whose load is over `least`, and perhaps some others. Valid until the next call.
  std::span<const Load> measure(Path path, float least, Yield yield = {}) noexcept;

 private:
  Path follow_slew(const Path& path, PacedYield& yield) noexcept;
  std::span<Load> find_suspects(const Path& path, std::int32_t most_cool,
                                PacedYield& yield) noexcept;
  void weigh(std::span<Load> loads, PacedYield& yield) noexcept;

  double rate_hz_;
  ScopeProfile profile_;

  // For each sample.
  std::vector<float> slewed_x_, slewed_y_;
  std::vector<float> column_, row_;  // among the squares
  std::vector<float> light_;         // its share of the frame's, if it is a suspect
  std::vector<std::int32_t> tile_;
  std::vector<Load> loads_;

  std::vector<std::int32_t> tiles_;  // samples in a coarse grid, which clears most frames at once
  std::vector<float> squares_;       // a fine grid of squares that overlap; all 0 between calls
};

}  // namespace animac
