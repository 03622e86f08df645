#include "core/beam/effects/splicer.hpp"

#include <glm/common.hpp>

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"
#include "core/beam/jump_effort.hpp"

namespace animac::effects {
namespace {

constexpr std::size_t loop_padding = 6;  // at each end, for the overlap and the interpolator
constexpr std::size_t spare_points = 512;
constexpr std::size_t most_legs = 4096;

// Lagrange's, through the samples from 2 before to 3 after. At a quarter of the sample rate, where
// skin is scanned, it loses 3% at most. A cubic would lose 12%, and the lines would shimmer.
inline std::array<float, 6> interpolator(float t) noexcept {
  const float before = (t + 2) * (t + 1);
  const float middle = t * (t - 1);
  const float after = (t - 2) * (t - 3);
  return {(t + 1) * middle * after * (-1.0F / 120), (t + 2) * middle * after * (1.0F / 24),
          before * (t - 1) * after * (-1.0F / 12),  before * t * after * (1.0F / 12),
          before * middle * (t - 3) * (-1.0F / 24), before * middle * (t - 2) * (1.0F / 120)};
}

void write_colour(const glm::vec3& colour, std::size_t sample, Samples& samples) noexcept {
  samples.red[sample] = colour.r;
  samples.green[sample] = colour.g;
  samples.blue[sample] = colour.b;
}

}  // namespace

Splicer::Splicer(std::size_t max_samples, bool can_blank)
    : can_blank_(can_blank),
      places_(max_samples + spare_points),
      colours_(max_samples + spare_points),
      legs_(std::min(max_samples, most_legs)) {}

// A dark one moves more slowly than the planner's, and waits less at its ends.
float Splicer::jump_samples(float distance, bool can_blank) noexcept {
  return (can_blank ? 6 : lit_jump_samples) * jump_effort(distance);
}

void Splicer::clear(Yield yield) noexcept {
  places_.clear();
  colours_.clear();
  legs_.clear();
  paced_ = PacedYield(yield);
}

Splicer::Loop Splicer::store(const Samples& samples, std::size_t size) noexcept {
  if (places_.room() < size + 2 * loop_padding) return {};
  const auto store_round = [&](auto& into, const auto& sample_at) {
    const auto stored = into.append(size + 2 * loop_padding);
    paced_.each(size, 2, [&](std::size_t i) { stored[loop_padding + i] = sample_at(i); });
    for (std::size_t i = 0; i < loop_padding; ++i) {
      stored[i] = sample_at(((size - 1) * loop_padding + i) % size);
      stored[loop_padding + size + i] = sample_at(i % size);
    }
  };
  if (samples.tinted || is_tinted()) {
    std::ranges::fill(colours_.append(places_.size() - colours_.size()), glm::vec3(1));
    store_round(colours_, [&](std::size_t i) {
      return samples.tinted ? glm::vec3(samples.red[i], samples.green[i], samples.blue[i])
                            : glm::vec3(1);
    });
  }
  const std::size_t first = places_.size() + loop_padding;
  store_round(places_, [&](std::size_t i) {
    return std::array{samples.x[i], samples.y[i], samples.depth[i], samples.z[i]};
  });
  return {first, static_cast<float>(size)};
}

void Splicer::add(const Piece& piece) noexcept {
  if (piece.duration > 1e-6F && piece.loop.length > 0) legs_.push_back({piece});
}

// Z and colour stay between their neighbours, so that what was dark is exactly dark. The work is in
// three short loops, so that each vectorises.
ANIMAC_HOT void Splicer::read(const Piece& piece, float start, float speed,
                              Run run) const noexcept {
  std::array<std::array<float, Run::most>, 6> weights;
  std::array<float, Run::most> fractions;
  std::array<int, Run::most> below;
  const float low = piece.from, high = piece.to;
  for (int i = 0; i < static_cast<int>(run.size); ++i) {
    const float position = std::min(std::max(start + speed * static_cast<float>(i), low), high);
    below[i] = static_cast<int>(position + loop_padding) - int{loop_padding};
    fractions[i] = position - static_cast<float>(below[i]);
    const std::array<float, 6> taps = interpolator(fractions[i]);
    for (std::size_t tap = 0; tap < taps.size(); ++tap) weights[tap][i] = taps[tap];
  }

  std::array<std::array<float, 4>, Run::most> sums;
  std::array<float, Run::most> darkest, brightest;
  for (std::size_t i = 0; i < run.size; ++i) {
    const std::array<float, 4>* const around = &places_[piece.loop.first] + below[i];
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
    for (std::size_t part = 0; part < 4; ++part) {
      float sum = weights[0][i] * around[-2][part];
      for (int tap = 1; tap < 6; ++tap) sum += weights[tap][i] * around[tap - 2][part];
      sums[i][part] = sum;
    }
    darkest[i] = std::min(around[0][3], around[1][3]);
    brightest[i] = std::max(around[0][3], around[1][3]);
  }

  const auto [matrix, shift, depth_scale] = piece.placement;
  const float level = piece.level;
  for (std::size_t i = 0; i < run.size; ++i) {
    const auto& [x, y, depth, z] = sums[i];
    run.x[i] = matrix[0].x * x + matrix[1].x * y + shift.x;
    run.y[i] = matrix[0].y * x + matrix[1].y * y + shift.y;
    run.depth[i] = depth_scale * depth + shift.z;
    run.z[i] = level * std::min(std::max(z, darkest[i]), brightest[i]);
  }
  for (std::size_t i = 0; is_tinted() && i < run.size; ++i) {
    const glm::vec3* const around = &colours_[piece.loop.first] + below[i];
    const glm::vec3 colour = glm::mix(around[0], around[1], fractions[i]);
    run.red[i] = colour.r;
    run.green[i] = colour.g;
    run.blue[i] = colour.b;
  }
}

Splicer::Point Splicer::point_at(const Piece& piece, float position) noexcept {
  Point point{{}, glm::vec3(1)};
  auto& [place, colour] = point;
  read(piece, position, 0,
       {&place.x, &place.y, &place.z, &place.w, &colour.r, &colour.g, &colour.b, 1});
  paced_.after(40);
  return point;
}

// Returns their time.
float Splicer::plan_jumps(float most_samples) noexcept {
  for (Leg& leg : legs_) {
    Piece& piece = leg.piece;
    if (piece.presence < 1 && legs_.size() > 1) {
      const Piece& second = legs_[1].piece;
      const Point beside = &leg == legs_.begin() ? point_at(second, second.from) : (&leg - 1)->end;
      const glm::vec3 way(beside.place - point_at(piece, piece.from).place);
      piece.placement.shift += (1 - piece.presence) * way;
    }
    leg.start = point_at(piece, piece.from);
    leg.end = point_at(piece, piece.to);
  }

  float total = 0;
  const Leg* last = &legs_.back();
  for (Leg& leg : legs_) {
    const float distance = glm::length(glm::vec3(leg.start.place - last->end.place));
    leg.darkness = saturate(distance / 0.01F);
    leg.move = jump_samples(distance, can_blank_) * leg.darkness;
    leg.wait = can_blank_ ? saturate(distance / 0.03F) : 0;
    total += leg.move + 2 * leg.wait;
    paced_.after(30);
    last = &leg;
  }
  if (total <= most_samples) return total;
  for (Leg& leg : legs_) {
    leg.move *= most_samples / total;
    leg.wait *= most_samples / total;
  }
  return most_samples;
}

bool Splicer::play(const FrameTiming& timing, float seam, Samples& samples) noexcept {
  if (legs_.empty()) return false;
  const float jumps = plan_jumps(0.4F * timing.length);
  double durations = 0;
  for (const Leg& leg : legs_) durations += leg.piece.duration;
  const double stretch = (timing.length - jumps) / durations;

  std::size_t sample = 0;
  double time = -seam * (legs_[0].move + 2 * legs_[0].wait);
  const auto since = [&](std::size_t i) { return static_cast<float>(timing.time_of(i) - time); };
  const auto jump = [&](const Leg& from, const Leg& to, std::size_t end) {
    for (; sample < end; ++sample) {
      const float moved = smoothstep((since(sample) - to.wait) / std::max(to.move, 1e-3F));
      const glm::vec4 place = glm::mix(from.end.place, to.start.place, moved);
      samples.x[sample] = place.x;
      samples.y[sample] = place.y;
      samples.depth[sample] = place.z;
      samples.z[sample] = place.w * (1 - to.darkness);
      if (is_tinted())
        write_colour(glm::mix(from.end.colour, to.start.colour, moved), sample, samples);
    }
  };

  const Leg* last = &legs_.back();
  for (const Leg& leg : legs_) {
    const double arrival = time + leg.move + 2 * leg.wait;
    jump(*last, leg, timing.sample_from(static_cast<float>(arrival)));
    time = arrival;
    last = &leg;

    const Piece& piece = leg.piece;
    const Leg& next = &leg == &legs_.back() ? legs_[0] : *(&leg + 1);
    const auto duration = static_cast<float>(stretch * piece.duration);
    const float speed = (piece.to - piece.from) / duration;
    const std::size_t first = sample;
    const std::size_t end = timing.sample_from(static_cast<float>(time + duration));
    while (sample < end) {
      const std::size_t size = std::min(end - sample, Run::most);
      read(piece, piece.from + speed * since(sample), speed,
           {&samples.x[sample], &samples.y[sample], &samples.depth[sample], &samples.z[sample],
            &samples.red[sample], &samples.green[sample], &samples.blue[sample], size});
      sample += size;
      paced_.after(5 * size);
    }
    for (std::size_t i = first; i < end && since(i) < fade_samples; ++i)
      samples.z[i] *= 1 - leg.darkness * smoothstep(1 - since(i) / fade_samples);
    for (std::size_t i = end; i > first && duration - since(i - 1) < fade_samples; --i)
      samples.z[i - 1] *=
          1 - next.darkness * smoothstep(1 - (duration - since(i - 1)) / fade_samples);
    time += duration;
    paced_.after(150);
  }
  jump(*last, legs_[0], timing.samples);
  samples.tinted = is_tinted();
  return true;
}

bool Splicer::play_cut(const FrameTiming& timing, Samples& samples) noexcept {
  if (legs_.empty()) return false;
  const std::size_t inward = legs_.size() > 1 ? 1 : 0;
  const Piece& first = legs_[0].piece;
  const Piece& last = legs_.back().piece;
  const float from = mix(legs_[inward].piece.from, first.from, first.presence);
  const float to = mix(legs_[legs_.size() - 1 - inward].piece.to, last.to, last.presence);
  const float before = last.loop.length - to;
  const float gap = before + from;
  return play(timing, gap > 0 ? saturate(before / gap) : 0.5F, samples);
}

}  // namespace animac::effects
