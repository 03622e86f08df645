#include "core/beam/effects/splicer.hpp"

#include <array>
#include <glm/common.hpp>

#include "core/base/maths.hpp"

namespace animac::effects {
namespace {

constexpr std::size_t loop_padding = 6;  // at each end, for the overlap and the interpolator
constexpr std::size_t spare_points = 512;
constexpr std::size_t most_legs = 4096;

// Lagrange's, through the samples from 2 before to 3 after. At a quarter of the sample rate, where
// skin is scanned, it loses 3% at most. A cubic would lose 12%, and the lines would shimmer.
std::array<float, 6> interpolator(float t) noexcept {
  const float before = (t + 2) * (t + 1);
  const float middle = t * (t - 1);
  const float after = (t - 2) * (t - 3);
  return {(t + 1) * middle * after * (-1.0F / 120), (t + 2) * middle * after * (1.0F / 24),
          before * (t - 1) * after / -12,           before * t * after / 12,
          before * middle * (t - 3) * (-1.0F / 24), before * middle * (t - 2) * (1.0F / 120)};
}

}  // namespace

Splicer::Splicer(std::size_t max_samples, bool can_blank)
    : can_blank_(can_blank),
      points_(max_samples + spare_points),
      legs_(std::min(max_samples, most_legs)) {}

void Splicer::clear() noexcept {
  points_.clear();
  legs_.clear();
  tinted_ = false;
}

Splicer::Loop Splicer::store(const Samples& samples, std::size_t size) noexcept {
  const std::size_t first = points_.size() + loop_padding;
  const std::span<Point> stored = points_.append(size + 2 * loop_padding);
  if (stored.size() < size + 2 * loop_padding) return {};
  tinted_ = tinted_ || samples.tinted;
  std::size_t i = (size - 1) * loop_padding % size;
  for (Point& point : stored) {
    point = {{samples.x[i], samples.y[i], samples.depth[i], samples.z[i]},
             samples.tinted ? glm::vec3(samples.red[i], samples.green[i], samples.blue[i])
                            : glm::vec3(1)};
    if (++i == size) i = 0;
  }
  return {first, static_cast<float>(size)};
}

void Splicer::add(const Piece& piece) noexcept {
  if (piece.duration > 1e-6F && piece.loop.length > 0) legs_.push_back({piece});
}

// Z and colour stay between their neighbours, so that what was dark is exactly dark.
Splicer::Point Splicer::point_at(const Piece& piece, float position) const noexcept {
  const float below = std::floor(position);
  const float t = position - below;
  const Point* around = &points_[piece.loop.first] + static_cast<std::ptrdiff_t>(below);
  const std::array<float, 6> weights = interpolator(t);
  glm::vec4 place(0);
  for (int i = 0; i < 6; ++i) place += weights[i] * around[i - 2].place;
  const auto [least, most] = std::minmax(around[0].place.w, around[1].place.w);
  return {{piece.placement.apply(place), piece.level * std::clamp(place.w, least, most)},
          tinted_ ? glm::mix(around[0].colour, around[1].colour, t) : glm::vec3(1)};
}

void Splicer::write(const Point& point, std::size_t sample, Samples& samples) const noexcept {
  samples.x[sample] = point.place.x;
  samples.y[sample] = point.place.y;
  samples.depth[sample] = point.place.z;
  samples.z[sample] = point.place.w;
  if (!tinted_) return;
  samples.red[sample] = point.colour.r;
  samples.green[sample] = point.colour.g;
  samples.blue[sample] = point.colour.b;
}

// Jumps are paced as the planner's are. Returns their time.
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
    const float distance =
        std::min(glm::length(glm::vec3(leg.start.place - last->end.place)), 2.0F);
    leg.darkness = saturate(distance / 0.01F);
    leg.move = (can_blank_ ? 6.0F : 3.0F) * std::cbrt(distance) * leg.darkness;
    leg.wait = can_blank_ ? saturate(distance / 0.03F) : 0;
    total += leg.move + 2 * leg.wait;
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
  const auto elapsed = [&] { return static_cast<float>(timing.time_of(sample) - time); };
  const auto jump = [&](const Leg& from, const Leg& to, std::size_t end) {
    for (; sample < end; ++sample) {
      const float moved = smoothstep((elapsed() - to.wait) / std::max(to.move, 1e-3F));
      Point point{glm::mix(from.end.place, to.start.place, moved),
                  glm::mix(from.end.colour, to.start.colour, moved)};
      point.place.w *= 1 - to.darkness;
      write(point, sample, samples);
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
    for (const std::size_t end = timing.sample_from(static_cast<float>(time + duration));
         sample < end; ++sample) {
      const float since = std::clamp(elapsed(), 0.0F, duration);
      Point point = point_at(piece, piece.from + speed * since);
      if (since < fade_samples)
        point.place.w *= 1 - leg.darkness * smoothstep(1 - since / fade_samples);
      if (duration - since < fade_samples)
        point.place.w *= 1 - next.darkness * smoothstep(1 - (duration - since) / fade_samples);
      write(point, sample, samples);
    }
    time += duration;
  }
  jump(*last, legs_[0], timing.samples);
  samples.tinted = tinted_;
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
