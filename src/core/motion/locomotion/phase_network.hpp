#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace animac::locomotion {

inline constexpr std::size_t max_layer_width = 128;
inline constexpr std::size_t min_control_points = 4;
inline constexpr std::size_t max_control_points = 16;

// A phase-functioned neural network (Holden, Komura and Saito, 2017): three layers, whose weights
// go round a closed cubic spline as the phase goes from 0 to 1.
struct PhaseNetwork {
  static constexpr std::size_t layers = 3;

  // The four control points round a phase, and their Catmull-Rom weights.
  struct Blend {
    std::array<std::size_t, 4> offsets;  // in `weights`
    std::array<float, 4> shares;
  };

  // Where a layer starts in a control point. It has a row for each input, and then one of biases.
  std::size_t layer_offset(std::size_t layer) const noexcept;
  std::size_t point_size() const noexcept { return layer_offset(layers); }
  Blend blend_at(double phase) const noexcept;

  void run(double phase, std::span<const float> inputs, std::span<float> outputs) const noexcept;

  std::array<std::size_t, layers + 1> widths{};  // the inputs first
  std::size_t control_points = 0;
  std::vector<float> weights;  // control point by control point
};

// The hidden layers' activation. It has the shape of an ELU, and needs no exponential.
inline float activate(float x) noexcept { return x / (1 - std::min(x, 0.0F)); }

// Its slope, from its result.
inline float activation_slope(float y) noexcept {
  const float root = 1 + std::min(y, 0.0F);
  return root * root;
}

// Adds four rows, each times its gain, to `sum`. Running and training spend their time here.
void add_rows(std::span<float> sum, const std::array<float, 4>& gains,
              const std::array<const float*, 4>& rows) noexcept;

}  // namespace animac::locomotion
