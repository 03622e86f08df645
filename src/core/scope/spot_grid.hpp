// The spot meter's grids, and the vector loops that run for every frame.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/yield.hpp"

namespace animac::spot_grid {

// The squares are centred 0.004 apart. Each takes all the light within three steps of its centre
// and none beyond four, so every square 0.02 wide lies whole in one of them.
inline constexpr float steps_per_unit = 250;
inline constexpr std::size_t side = 512;
inline constexpr std::size_t square_steps = 8;

// A tile is as wide as a square, so any square lies within two tiles by two.
inline constexpr std::size_t tiles_side = side / square_steps;
inline constexpr std::size_t tile_count = tiles_side * tiles_side;

// These loops read and write up to this far past the last sample.
inline constexpr std::size_t slack = 16;

// One output: its level is a sum of X and Y, clipped at ±1, and then scaled to the grid.
struct Axis {
  const float* x;
  const float* y;
  float per_x, per_y, offset;
  float* places;
};

// Counts the samples in each tile, and returns the most in any two tiles by two. It reads a tile
// past the last.
std::int32_t count(const std::array<Axis, 2>& axes, float steps, std::size_t size,
                   std::int32_t* counts, Yield yield) noexcept;

// Gives each sample's place on both axes, from the grid's corner, and its tile.
void place(const std::array<Axis, 2>& axes, float steps, std::size_t size,
           std::int32_t* tiles) noexcept;

}  // namespace animac::spot_grid
