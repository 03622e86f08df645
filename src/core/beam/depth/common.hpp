// What the depth displays share.
#pragma once

#include "core/base/maths.hpp"
#include "core/beam/samples.hpp"

namespace animac {

// With fewer samples than this the figure is not drawn.
inline constexpr std::size_t min_figure_samples = 32;

// The fewest samples that a frame can have, wherever it starts.
inline std::size_t whole_samples(const FrameTiming& frame) noexcept {
  return std::min(static_cast<std::size_t>(frame.length), frame.samples);
}

// Timing that draws the figure at the frame's start, in fewer samples and proportionally fewer
// lines. It uses whole samples, so a still figure is the same in every frame.
inline FrameTiming shortened(const FrameTiming& frame, std::size_t samples) noexcept {
  const auto length = static_cast<float>(samples);
  return {length, 0, samples, frame.odd, frame.slow * length / frame.length, frame.number};
}

// Moves a point to where it must be drawn to appear at `depth`, seen through a viewpoint that is
// `aside` to its side and `distance` in front of the screen. Returns a gain for its light: 0 off
// the screen, where it is clamped to the edge, and 0 near the viewpoint.
inline float project_to_screen(float& x, float depth, float aside, float distance) noexcept {
  constexpr float nearest = 0.1F;  // of the distance
  constexpr float fringe = 0.01F;
  const float clearance = distance - depth;
  x -= aside * depth / std::max(clearance, nearest * distance);
  const float light =
      saturate(clearance / (nearest * distance) - 1) * saturate((1 - std::abs(x)) / fringe);
  x = std::min(std::max(x, -1.0F), 1.0F);
  return light;
}

}  // namespace animac
