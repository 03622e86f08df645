#include "core/motion/wave.hpp"

#include "core/base/maths.hpp"
#include "core/base/split_mix.hpp"

namespace animac {
namespace {

double fraction(double x) noexcept { return x - std::floor(x); }

double triangle(double cycles) noexcept { return 1 - 4 * std::abs(fraction(cycles + 0.25) - 0.5); }

// Uniform over ±1.
double random_level(double whole, std::uint64_t stream) noexcept {
  auto bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp(whole, -1e18, 1e18)));
  bits = split_mix((bits + (stream << 24U)) * split_mix_step + stream + 1);
  return static_cast<double>((bits ^ bits >> 31U) >> 11U) * 0x1p-52 - 1;
}

// Eases to a new level in each cycle.
double noise(double cycles, std::uint64_t stream) noexcept {
  const double whole = std::floor(cycles);
  const double t = cycles - whole;
  return std::lerp(random_level(whole, stream), random_level(whole + 1, stream),
                   t * t * (3 - 2 * t));
}

// Lévy's construction of Brownian motion: each octave down is √2 larger. It starts at 0, and the
// triangle reflects it off both ends of the range.
double walk(double cycles, std::uint64_t stream) noexcept {
  constexpr int octaves = 10;
  double place = 0;
  double size = 0.04;
  for (int octave = 0; octave < octaves; ++octave, ++stream) {
    place += size * (noise(std::ldexp(cycles, -octave), stream) - noise(0, stream));
    size *= std::numbers::sqrt2;
  }
  return triangle(place);
}

}  // namespace

double wave(Shape shape, double cycles, std::uint32_t seed) noexcept {
  const std::uint64_t stream = std::uint64_t{seed} << 4U;
  switch (shape) {
    case Shape::triangle:
      return triangle(cycles);
    case Shape::saw:
      return 2 * fraction(cycles + 0.5) - 1;
    case Shape::square:
      return fraction(cycles) < 0.5 ? 1 : -1;
    case Shape::noise:
      return noise(cycles, stream);
    case Shape::walk:
      return walk(cycles, stream);
    case Shape::sine:
      break;
  }
  return std::sin(radians(360 * fraction(cycles)));
}

}  // namespace animac
