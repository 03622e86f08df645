#include "core/scope/spot_meter.hpp"

#include "core/base/hot.hpp"
#include "core/scope/corrections.hpp"
#include "core/scope/spot_grid.hpp"

namespace animac {
namespace {

using spot_grid::square_steps;
using spot_grid::tiles_side;

constexpr std::size_t tiles_margin = tiles_side + 1;

// The squares that reach a place along one axis, and how much of its light each takes.
struct Footprint {
  explicit Footprint(float place) noexcept
      : first(static_cast<std::size_t>(static_cast<int>(place)) - 3) {
    // Set one by one, they would be read back too soon.
    static constexpr std::array<float, square_steps> bases{1, 1, 1, 1, 1, 1, 1, 0};
    static constexpr std::array<float, square_steps> slopes{-1, 0, 0, 0, 0, 0, 0, 1};
    const float fraction = place - static_cast<float>(static_cast<int>(place));
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
    for (std::size_t i = 0; i < square_steps; ++i) shares[i] = bases[i] + slopes[i] * fraction;
  }

  std::size_t first;
  std::array<float, square_steps> shares{};
};

}  // namespace

SpotMeter::SpotMeter(double rate_hz, std::size_t max_samples)
    : rate_hz_(rate_hz),
      slewed_x_(max_samples + spot_grid::slack),
      slewed_y_(slewed_x_.size()),
      column_(slewed_x_.size()),
      row_(slewed_x_.size()),
      light_(slewed_x_.size()),
      tile_(slewed_x_.size()),
      loads_(max_samples),
      tiles_(spot_grid::tile_count + 2 * tiles_margin),
      squares_(spot_grid::side * spot_grid::side) {
  spot_grid::place({}, 0, 0, nullptr);  // picks the instruction set now, off the audio thread
}

std::span<const SpotMeter::Load> SpotMeter::measure(Path path, float least, Yield yield) noexcept {
  PacedYield paced(yield);
  // With Z, a beam that lags is dark.
  if (path.z == nullptr && profile_.slew_per_ms > 0) path = follow_slew(path, paced);

  // Where the outputs put each sample, clipping and all.
  const auto [xx, xy, yx, yy] = deflection_matrix(profile_);
  const std::array<spot_grid::Axis, 2> axes{
      {{path.x, path.y, xx, xy, profile_.x.offset, column_.data()},
       {path.shared_x, path.y, yx, yy, profile_.y.offset, row_.data()}}};
  const float steps = spot_grid::steps_per_unit * least_screen_share(profile_);

  // This many samples cannot give too much light, even if all are fully lit.
  const auto most_cool = static_cast<std::int32_t>(saturate(least) * static_cast<float>(path.size));
  if (spot_grid::count(axes, steps, path.size, &tiles_[tiles_margin], yield) <= most_cool)
    return {};
  yield();
  spot_grid::place(axes, steps, path.size, tile_.data());
  const std::span<Load> loads = find_suspects(path, most_cool, paced);
  weigh(loads, paced);
  return loads;
}

// Twice round, so that it starts where a frame like this one would leave it.
SpotMeter::Path SpotMeter::follow_slew(const Path& path, PacedYield& yield) noexcept {
  SlewLimiter slew;
  slew.set_step(static_cast<float>(profile_.slew_per_ms * 1000 / rate_hz_));
  for (int lap = 0; lap < 2; ++lap) {
    for (std::size_t i = 0; i < path.size; ++i) {
      slew.process(slewed_x_[i] = path.x[i], slewed_y_[i] = path.y[i]);
      yield.after(8);
    }
  }
  return {slewed_x_.data(), slewed_x_.data(), slewed_y_.data(), nullptr, path.size};
}

std::span<SpotMeter::Load> SpotMeter::find_suspects(const Path& path, std::int32_t most_cool,
                                                    PacedYield& yield) noexcept {
  const auto is_hot = [most_cool](const std::int32_t* tile) {
    return tile[0] + tile[1] + tile[tiles_side] + tile[tiles_side + 1] > most_cool;
  };
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < path.size; ++i) {
    const std::int32_t* tile = &tiles_[tiles_margin] + tile_[i];
    const std::int32_t* below = tile - tiles_side;
    const float light = path.z != nullptr ? saturate(path.z[i]) : 1;
    if (light > 0 && (is_hot(tile) || is_hot(tile - 1) || is_hot(below) || is_hot(below - 1))) {
      light_[i] = light / static_cast<float>(path.size);
      loads_[count++] = {i, 0};
    }
    yield.after(3);
  }
  return std::span(loads_).first(count);
}

ANIMAC_HOT void SpotMeter::weigh(std::span<Load> loads, PacedYield& yield) noexcept {
  // Gives each row of the squares that reach a sample, with their shares of it.
  const auto for_rows = [&](const Load& load, auto visit) {
    yield.after(15);
    const Footprint across(column_[load.sample]);
    const Footprint up(row_[load.sample]);
    for (std::size_t j = 0; j < square_steps; ++j)
      visit(&squares_[(up.first + j) * spot_grid::side + across.first], up.shares[j],
            across.shares);
  };
  for (const Load& load : loads) {
    const float light = light_[load.sample];
    for_rows(load, [light](float* row, float share, const auto shares) {
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
      for (std::size_t i = 0; i < square_steps; ++i) row[i] += light * share * shares[i];
    });
  }
  for (Load& load : loads) {
    std::array<float, square_steps> most{};
    for_rows(load, [&most](const float* row, float share, const auto shares) {
#pragma GCC unroll 1
      for (std::size_t i = 0; i < square_steps; ++i) {
        const float light = row[i] * share * shares[i];
        most[i] = light > most[i] ? light : most[i];
      }
    });
    load.share = std::ranges::max(most);
  }
  for (const Load& load : loads)
    for_rows(load, [](float* row, float, const auto&) { std::fill_n(row, square_steps, 0.0F); });
}

}  // namespace animac
