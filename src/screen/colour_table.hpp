#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "screen/phosphor_spec.hpp"

namespace animac {

inline constexpr std::uint32_t opaque_black = 0xFF000000;

// Maps light, in units of a typical lit line, to a phosphor's sRGB colours as 0xAARRGGBB.
class ColourTable {
 public:
  static constexpr float faintest = 1.0F / 4096;  // anything less is black

  explicit ColourTable(const PhosphorSpec& spec);
  explicit ColourTable(PhosphorType phosphor_type) : ColourTable(spec_of(phosphor_type)) {}

  // `trail` is the second layer's light, and is read only if the phosphor has one.
  void colour(std::span<const float> light, std::span<const float> trail,
              std::span<std::uint32_t> pixels) const noexcept;

  // A palette of under 256 of its colours, perceptually evenly spaced.
  std::vector<std::uint32_t> swatches() const;

 private:
  PhosphorSpec spec_;
  std::vector<std::uint32_t> shades_;  // whole colours or, with two layers, one primary's levels
};

}  // namespace animac
