#include "core/voice/wavetable.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"
#include "core/base/paced_yield.hpp"

namespace animac {

// With a Blackman window of 32 taps this is 74 dB down from 0.55 of the sample rate. At 44.1 kHz,
// what lies below that folds back only to 20 kHz.
Upsampler::Upsampler(std::size_t drawn_samples, double cycle_samples) {
  const double stretch = std::max(static_cast<double>(drawn_samples) / cycle_samples, 1.0);
  const double cutoff = 0.46 / stretch;
  const double half = std::ceil(32 * stretch / taps_at_once) * taps_at_once / 2;
  for (std::size_t point = 0; point < factor; ++point) {
    std::vector<float>& weights = weights_[point];
    weights.resize(static_cast<std::size_t>(2 * half));
    float sum = 0;
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
      const double x = std::numbers::pi *
                       (static_cast<double>(tap) + 1 - half - static_cast<double>(point) / factor);
      const double window = 0.42 + 0.5 * std::cos(x / half) + 0.08 * std::cos(2 * x / half);
      sum += weights[tap] =
          static_cast<float>(window * (x == 0 ? 2 * cutoff : std::sin(2 * cutoff * x) / x));
    }
    for (float& weight : weights) weight /= sum;
  }
}

// The inner loop goes along the samples and their signals, which fills the vectors.
ANIMAC_HOT void Upsampler::process(std::span<const float> samples, std::span<FourSignals> points,
                                   Yield yield) const noexcept {
  constexpr std::size_t run = 128;
  in_runs(points.size() / factor, run, yield, [&](std::size_t first, std::size_t end) {
    for (std::size_t point = 0; point < factor; ++point) {
      std::array<float, 4 * run> sums{};
      for (std::size_t tap = 0; tap < taps(); tap += taps_at_once) {
        const float* const weights = &weights_[point][tap];
        const float* const from = &samples[4 * (first + tap)];
        for (std::size_t i = 0; i < 4 * (end - first); ++i) {
          float sum = sums[i];
          for (std::size_t k = 0; k < taps_at_once; ++k) sum += weights[k] * from[i + 4 * k];
          sums[i] = sum;
        }
      }
      for (std::size_t i = first; i < end; ++i)
        std::memcpy(&points[factor * i + point], &sums[4 * (i - first)], sizeof(FourSignals));
    }
  });
}

Wavetable::Wavetable(std::size_t drawn_samples, bool has_tints)
    : size_(static_cast<std::uint32_t>(Upsampler::factor * drawn_samples)),
      points_(std::make_unique_for_overwrite<FourSignals[]>(size_ + overlap)),
      tints_(has_tints ? std::make_unique_for_overwrite<FourSignals[]>(size_ + overlap) : nullptr) {
}

template <class SampleAt>
void Wavetable::fill_plane(FourSignals* plane, const Upsampler& filter, std::span<float> scratch,
                           Yield yield, const SampleAt& sample_at) const noexcept {
  const std::size_t count = size_ / Upsampler::factor;
  const std::size_t delay = filter.taps() / 2;
  const auto put = [&](std::size_t to, std::size_t from) {
    const FourSignals sample = sample_at(from);
    for (std::size_t signal = 0; signal < 4; ++signal) scratch[4 * to + signal] = sample[signal];
  };
  each_sample(count, yield, [&](std::size_t i) { put(delay + i, i); });
  for (std::size_t i = 0; i < delay; ++i) {
    put(i, ((count - 1) * delay + i) % count);
    put(delay + count + i, i % count);
  }
  filter.process(scratch, {plane, size_}, yield);
  std::copy_n(plane, overlap, plane + size_);
}

ANIMAC_HOT void Wavetable::fill(const Samples& drawing, const Upsampler& filter,
                                std::span<float> scratch, Yield yield) noexcept {
  const std::size_t count = size_ / Upsampler::factor;
  const bool is_blank = drawing.resting_pace > 0;
  static constexpr float farthest = 1024;  // only so that the filter's sums stay finite
  start_ = 0;
  fill_plane(points_.get(), filter, scratch, yield, [&](std::size_t i) {
    if (is_blank) return FourSignals{};
    return FourSignals{safe_sample(drawing.x[i]), safe_sample(drawing.y[i]), saturate(drawing.z[i]),
                       farthest * safe_sample(drawing.depth[i] / farthest)};
  });
  glm::dvec2 sum(0);
  each_sample(count, yield,
              [&](std::size_t i) { sum += glm::dvec2(scratch[4 * i], scratch[4 * i + 1]); });
  centre_ = glm::vec4(sum / static_cast<double>(count), is_blank ? 0 : 1, 0);
  if (!tints_) return;
  fill_plane(tints_.get(), filter, scratch, yield, [&](std::size_t i) {
    if (is_blank) return FourSignals{};
    const float parallax =
        drawing.paired ? safe_sample((drawing.x_right[i] - drawing.x_left[i]) / 2) : 0;
    if (!drawing.tinted) return FourSignals{1, 1, 1, parallax};
    return FourSignals{saturate(drawing.red[i]), saturate(drawing.green[i]),
                       saturate(drawing.blue[i]), parallax};
  });
}

// Each sample is the mean of the stretch that it covers. Whatever that folds back is a harmonic.
void Wavetable::resample(const Wavetable& other, const Upsampler& filter, std::span<float> scratch,
                         Yield yield) noexcept {
  constexpr std::uint32_t most_probes = 16;
  const std::uint32_t probes = std::clamp<std::uint32_t>(other.size_ / size_, 1, most_probes);
  const double stretch = static_cast<double>(Upsampler::factor) * other.size_ / size_;
  const double step = stretch / probes;
  // A table's points are one sample late.
  const double first = static_cast<double>(Upsampler::factor + other.size_) - (stretch - step) / 2;
  const auto resample_plane = [&](FourSignals* plane, const FourSignals* from) {
    fill_plane(plane, filter, scratch, yield, [&](std::size_t i) {
      glm::vec4 sum(0);
      for (std::uint32_t probe = 0; probe < probes; ++probe) {
        const double place = first + stretch * static_cast<double>(i) + step * probe;
        const auto point = static_cast<std::uint32_t>(place);
        const FourSignals* const at = from + other.index_of(point % other.size_);
        sum += animac::mix(std::bit_cast<glm::vec4>(at[0]), std::bit_cast<glm::vec4>(at[1]),
                           static_cast<float>(place - point));
      }
      return std::bit_cast<FourSignals>(sum / static_cast<float>(probes));
    });
  };
  start_ = 0;
  centre_ = other.centre_;
  resample_plane(points_.get(), other.points_.get());
  if (tints_) resample_plane(tints_.get(), other.tints_.get());
}

void Wavetable::copy(const Wavetable& other, Yield yield) noexcept {
  in_runs(size_ + overlap, 2 * samples_between_yields, yield,
          [&](std::size_t first, std::size_t end) {
            std::copy_n(&other.points_[first], end - first, &points_[first]);
            if (tints_) std::copy_n(&other.tints_[first], end - first, &tints_[first]);
          });
  start_ = other.start_;
  centre_ = other.centre_;
}

Phase Wavetable::rotate(Phase turn) noexcept {
  const std::uint64_t points = ((std::uint64_t{turn} * size_ + (1U << 31U)) >> 32U) % size_;
  start_ = index_of(static_cast<std::uint32_t>(points));
  return static_cast<Phase>((points << 32U) / size_);
}

// The places are found first, in a loop that can be vectorised.
ANIMAC_HOT void Wavetable::read_toward(const Wavetable& other, Phase phase, Phase step,
                                       std::size_t count, const TickValues& shares, bool has_tints,
                                       VoiceTrace& trace) const noexcept {
  std::array<std::uint32_t, longest_tick> own_first, other_first;
  std::array<TickValues, 4> weights;
  for (std::size_t i = 0; i < count; ++i, phase += step) {
    own_first[i] = index_of(point_at(phase));
    other_first[i] = other.index_of(point_at(phase));
    const float t = static_cast<float>(static_cast<int>(phase * size_ >> 8U)) / 0x1000000;
    const float left = 1 - t;
    weights[0][i] = left * left * left * (1.0F / 6);
    weights[1][i] = 2.0F / 3 + t * t * (t / 2 - 1);
    weights[2][i] = 2.0F / 3 + left * left * (left / 2 - 1);
    weights[3][i] = t * t * t * (1.0F / 6);
  }

  const auto read_plane = [&](const FourSignals* from, const FourSignals* to, glm::vec4* out) {
    for (std::size_t i = 0; i < count; ++i) {
      FourSignals sum;
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
      for (std::size_t signal = 0; signal < 4; ++signal) {
        const auto spline = [&](const FourSignals* at) {
          const auto term = [&](std::size_t tap) { return at[tap][signal] * weights[tap][i]; };
          return term(0) + term(1) + term(2) + term(3);
        };
        sum[signal] = mix(spline(from + own_first[i]), spline(to + other_first[i]), shares[i]);
      }
      out[i] = std::bit_cast<glm::vec4>(sum);
    }
  };
  read_plane(points_.get(), other.points_.get(), trace.point.data());
  if (has_tints) read_plane(tints_.get(), other.tints_.get(), trace.tint.data());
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
    const FourSignals& here = points_[index_of(point_at(phase + turn))];
    const FourSignals& there = other.points_[other.index_of(other.point_at(phase))];
    const float x = here[0] - there[0], y = here[1] - there[1];
    sum += x * x + y * y;
  }
  return sum;
}

Phase Wavetable::turn_to_match(const Wavetable& other, Yield yield) const noexcept {
  constexpr unsigned probes = 192;
  constexpr Phase coarse_step = 1U << 27U;
  constexpr float worthwhile = 0.8F;  // every turn bends the pitch a little
  const float unturned = mismatch(other, 0, probes);
  if (unturned == 0 || centre_.z == 0 || other.centre_.z == 0) return 0;

  Phase best = 0;
  float least = unturned;
  PacedYield paced(yield);
  const auto consider = [&](Phase turn) {
    paced.after(probes / 4);
    // Most are so far out that a few probes tell.
    if (mismatch(other, turn, probes / 8) > least / 4) return;
    paced.after(std::size_t{2} * probes);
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
