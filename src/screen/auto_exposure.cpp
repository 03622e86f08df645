#include "screen/auto_exposure.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

#include "core/base/maths.hpp"

namespace animac {
namespace {

constexpr double adaptation_s = 1;  // slower than a step of a dance

// Within 0.06, and never infinite.
float rough_log2(float x) noexcept {
  return static_cast<float>(std::bit_cast<std::int32_t>(x)) * 0x1p-23F - 126.94F;
}

}  // namespace

// The lit area is estimated from the entropy of the light, which is robust to a few hot spots and
// to faint haze.
float AutoExposure::exposure_for(const GlowMap& glow, float peak, bool adapts) noexcept {
  constexpr std::size_t lanes = 16;  // separate sums, which the compiler may keep in vectors
  std::array<float, lanes> lights{};
  std::array<float, lanes> logs{};
  const auto add = [&](std::size_t lane, float light) {
    lights[lane] += light;
    logs[lane] += light * rough_log2(light);
  };
  for (std::size_t y = 0; y < glow.lit.size(); ++y) {
    const std::span<const float> row = glow.lit_part(y);
    std::size_t i = 0;
    for (; i + lanes <= row.size(); i += lanes) {
      for (std::size_t lane = 0; lane < lanes; ++lane) add(lane, row[i + lane]);
    }
    for (; i < row.size(); ++i) add(i % lanes, row[i]);
  }

  const float light = std::accumulate(lights.begin(), lights.end(), 0.0F);
  if (!(light > 1e-12F)) return 0;
  const float lit_px = light * std::exp2(-std::accumulate(logs.begin(), logs.end(), 0.0F) / light);

  // A sparse picture is left a little hotter, as the eye expects.
  constexpr float dense_share = 0.08F;  // of the screen, lit by a skinned figure
  const float sparseness = dense_share * static_cast<float>(glow.light.size()) / lit_px;
  // Shading keeps most of a picture well below its peak, which a fade lowers too.
  const float lift = adapts ? 0.8F / light : std::clamp(0.7F * peak / light, 1.0F, 4.0F);
  return lit_px * std::pow(std::max(sparseness, 1.0F), 0.35F) * lift;
}

void AutoExposure::adapt(const Reading& reading) noexcept {
  const auto [wanted, elapsed_s] = reading;
  if ((metered_s_ && elapsed_s <= 0) || !(wanted > 0)) return;
  if (!metered_s_) {
    exposure_ = wanted;
    metered_s_ = 0;
    return;
  }
  // Early on it uses the running mean, so that a poor first reading soon fades.
  *metered_s_ += elapsed_s;
  const double share = std::max(1 - decay(elapsed_s, adaptation_s), elapsed_s / *metered_s_);
  exposure_ *= std::pow(wanted / exposure_, static_cast<float>(share));
}

}  // namespace animac
