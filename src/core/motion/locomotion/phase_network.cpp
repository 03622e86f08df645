#include "core/motion/locomotion/phase_network.hpp"

#include <cmath>

namespace animac::locomotion {

void add_rows(std::span<float> sum, const std::array<float, 4>& gains,
              const std::array<const float*, 4>& rows) noexcept {
  float* __restrict const out = sum.data();
  const auto [g0, g1, g2, g3] = gains;
  const auto [r0, r1, r2, r3] = rows;
  for (std::size_t i = 0; i < sum.size(); ++i)
    out[i] += (g0 * r0[i] + g1 * r1[i]) + (g2 * r2[i] + g3 * r3[i]);
}

std::size_t PhaseNetwork::layer_offset(std::size_t layer) const noexcept {
  std::size_t offset = 0;
  for (std::size_t i = 0; i < layer; ++i) offset += (widths[i] + 1) * widths[i + 1];
  return offset;
}

PhaseNetwork::Blend PhaseNetwork::blend_at(double phase) const noexcept {
  const double place = (phase - std::floor(phase)) * static_cast<double>(control_points);
  const auto before = static_cast<std::size_t>(place);
  const auto t = static_cast<float>(place - std::floor(place));
  Blend blend{.shares = {t * (-1 + t * (2 - t)) / 2, 1 + t * t * (3 * t - 5) / 2,
                         t * (1 + t * (4 - 3 * t)) / 2, t * t * (t - 1) / 2}};
  for (std::size_t i = 0; i < 4; ++i)
    blend.offsets[i] = (before + control_points - 1 + i) % control_points * point_size();
  return blend;
}

void PhaseNetwork::run(double phase, std::span<const float> inputs,
                       std::span<float> outputs) const noexcept {
  const auto [offsets, shares] = blend_at(phase);
  std::array<float, max_layer_width + 1> from{};
  std::array<float, max_layer_width> sums{};
  std::ranges::copy(inputs, from.begin());
  const float* row = weights.data();
  for (std::size_t layer = 0; layer < layers; ++layer) {
    const std::span<float> to =
        layer + 1 < layers ? std::span(sums).first(widths[layer + 1]) : outputs;
    std::ranges::fill(to, 0.0F);
    from[widths[layer]] = 1;
    for (std::size_t i = 0; i <= widths[layer]; ++i, row += to.size()) {
      const float x = from[i];
      add_rows(to, {x * shares[0], x * shares[1], x * shares[2], x * shares[3]},
               {row + offsets[0], row + offsets[1], row + offsets[2], row + offsets[3]});
    }
    for (std::size_t i = 0; i < to.size(); ++i) from[i] = activate(to[i]);
  }
}

}  // namespace animac::locomotion
