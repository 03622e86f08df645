#include "core/voice/wavetable.hpp"

#include <algorithm>

#include "core/base/maths.hpp"

namespace animac {

// With a Blackman window of 32 taps this is 74 dB down from 0.55 of the sample rate. At 44.1 kHz,
// what lies below that folds back only to 20 kHz.
Upsampler::Upsampler(std::size_t drawn_samples, double cycle_samples) {
  const double stretch = std::max(static_cast<double>(drawn_samples) / cycle_samples, 1.0);
  const double cutoff = 0.46 / stretch;
  const double half = std::ceil(16 * stretch);
  weights_.resize(static_cast<std::size_t>(2 * half));
  glm::vec4 sums(0);
  for (std::size_t tap = 0; tap < weights_.size(); ++tap) {
    for (int point = 0; point < static_cast<int>(factor); ++point) {
      const double x =
          std::numbers::pi * (static_cast<double>(tap) + 1 - half - point / double{factor});
      const double window = 0.42 + 0.5 * std::cos(x / half) + 0.08 * std::cos(2 * x / half);
      weights_[tap][point] =
          static_cast<float>(window * (x == 0 ? 2 * cutoff : std::sin(2 * cutoff * x) / x));
    }
    sums += weights_[tap];
  }
  for (glm::vec4& weights : weights_) weights /= sums;
}

void Upsampler::process(std::span<const glm::vec4> samples,
                        std::span<glm::vec4> points) const noexcept {
  for (std::size_t i = 0; i < points.size() / factor; ++i) {
    glm::vec4 a(0), b(0), c(0), d(0);
    const glm::vec4* sample = &samples[i];
    for (const glm::vec4& weights : weights_) {
      a += *sample * weights.x;
      b += *sample * weights.y;
      c += *sample * weights.z;
      d += *sample++ * weights.w;
    }
    points[factor * i] = a;
    points[factor * i + 1] = b;
    points[factor * i + 2] = c;
    points[factor * i + 3] = d;
  }
}

Wavetable::Wavetable(std::size_t drawn_samples, bool has_tints)
    : size_(Upsampler::factor * drawn_samples),
      points_(std::make_unique_for_overwrite<glm::vec4[]>(size_ + overlap)),
      tints_(has_tints ? std::make_unique_for_overwrite<glm::vec4[]>(size_ + overlap) : nullptr) {}

void Wavetable::fill(const Samples& drawing, const Upsampler& filter,
                     std::span<glm::vec4> scratch) noexcept {
  const std::size_t count = size_ / Upsampler::factor;
  const bool is_blank = drawing.resting_pace > 0;
  static constexpr float farthest = 1024;  // only so that the filter's sums stay finite
  const auto fill_plane = [&](glm::vec4* plane, const auto& sample_at) {
    // It starts early by the filter's delay.
    std::size_t from = (count - filter.taps() / 2 % count) % count;
    for (glm::vec4& sample : scratch.first(count + filter.taps())) {
      sample = is_blank ? glm::vec4(0) : sample_at(from);
      if (++from == count) from = 0;
    }
    filter.process(scratch, {plane, size_});
    std::copy_n(plane, overlap, plane + size_);
  };
  fill_plane(points_.get(), [&](std::size_t i) {
    return glm::vec4(safe_sample(drawing.x[i]), safe_sample(drawing.y[i]), saturate(drawing.z[i]),
                     farthest * safe_sample(drawing.depth[i] / farthest));
  });
  glm::dvec4 sum(0);
  for (const glm::vec4& sample : scratch.first(count)) sum += sample;
  sum /= static_cast<double>(count);
  centre_ = glm::vec4(sum.x, sum.y, is_blank ? 0 : 1, 0);
  if (!tints_) return;
  fill_plane(tints_.get(), [&](std::size_t i) {
    const float parallax =
        drawing.paired ? safe_sample((drawing.x_right[i] - drawing.x_left[i]) / 2) : 0;
    if (!drawing.tinted) return glm::vec4(1, 1, 1, parallax);
    return glm::vec4(saturate(drawing.red[i]), saturate(drawing.green[i]),
                     saturate(drawing.blue[i]), parallax);
  });
}

void Wavetable::copy(const Wavetable& other) noexcept {
  std::copy_n(other.points_.get(), size_ + overlap, points_.get());
  if (tints_) std::copy_n(other.tints_.get(), size_ + overlap, tints_.get());
  centre_ = other.centre_;
}

Phase Wavetable::rotate(Phase turn) noexcept {
  const std::uint64_t points = ((std::uint64_t{turn} * size_ + (1U << 31U)) >> 32U) % size_;
  for (glm::vec4* plane : {points_.get(), tints_.get()}) {
    if (plane == nullptr || points == 0) continue;
    std::rotate(plane, plane + points, plane + size_);
    std::copy_n(plane, overlap, plane + size_);
  }
  return static_cast<Phase>((points << 32U) / size_);
}

float Wavetable::distance_to(const Wavetable& other) const noexcept {
  constexpr unsigned probes = 256;
  return std::sqrt(mismatch(other, 0, probes) / probes);
}

// The sum of squared distances, at phases that no regular hatching can be in step with.
float Wavetable::mismatch(const Wavetable& other, Phase turn, unsigned probes) const noexcept {
  constexpr Phase golden_turn = 0x9e3779b9;
  float sum = 0;
  for (Phase phase = 0; probes-- > 0; phase += golden_turn) {
    const glm::vec4 gap = points_[std::uint64_t{phase + turn} * size_ >> 32U] -
                          other.points_[std::uint64_t{phase} * other.size_ >> 32U];
    sum += gap.x * gap.x + gap.y * gap.y;
  }
  return sum;
}

Phase Wavetable::turn_to_match(const Wavetable& other) const noexcept {
  constexpr unsigned probes = 192;
  constexpr Phase coarse_step = 1U << 27U;
  constexpr float worthwhile = 0.8F;  // every turn bends the pitch a little
  const float unturned = mismatch(other, 0, probes);
  if (unturned == 0 || centre_.z == 0 || other.centre_.z == 0) return 0;

  Phase best = 0;
  float least = unturned;
  const auto consider = [&](Phase turn) {
    // Most are so far out that a few probes tell.
    if (mismatch(other, turn, probes / 8) > least / 4) return;
    if (const float sum = mismatch(other, turn, probes); sum < least) {
      least = sum;
      best = turn;
    }
  };
  for (Phase turn = coarse_step; turn != 0; turn += coarse_step) consider(turn);
  for (Phase step = coarse_step / 2; std::uint64_t{step} * size_ >> 31U != 0; step /= 2) {
    const Phase middle = best;
    consider(middle + step);
    consider(middle - step);
  }
  return least < worthwhile * unturned ? best : 0;
}

}  // namespace animac
