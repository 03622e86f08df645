#include "core/voice/chord_display.hpp"

#include <glm/common.hpp>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/base/hot.hpp"
#include "core/base/paced_yield.hpp"

namespace animac {
namespace {

constexpr double most_rounds_per_s = 135;
constexpr double least_tuned_rounds_per_s = 36;  // any slower would flicker, and have no pitch
constexpr double slide_s = 0.04;

// A figure that shrinks gathers its light, so below half size it dims to match.
float brightness_at(float size) noexcept { return std::min(2 * size, 1.0F); }

// Below this share of the loudest, a note is dying away.
constexpr float faint_share = 0.25F;

// Rows are centred, since the last may be short.
glm::vec3 grid_place(int rank, int count) noexcept {
  const int columns = count <= 1 ? 1 : count <= 4 ? 2 : 3;
  const int rows = (count + columns - 1) / columns;
  const int row = rank / columns;
  const int in_row = std::min(columns, count - row * columns);
  return glm::vec3(2 * (rank % columns) + 1 - in_row, rows - 1 - 2 * row, 1) /
         static_cast<float>(columns);
}

}  // namespace

ANIMAC_HOT void sum_chord(const Chord& chord, const TickPart& part, VoiceSamples& out,
                          std::size_t first) noexcept {
  const std::size_t count = part.count;
  glm::vec4* const points = &out.point[first];
  glm::vec4* const tints = &out.tint[first];
  float* const sizes = &out.size[first];
  std::fill_n(points, count, glm::vec4(0));
  std::fill_n(tints, count, glm::vec4(0));
  std::fill_n(sizes, count, 0.0F);
  for (std::size_t voice = 0; voice < max_voices; ++voice) {
    if (!chord.oscillators[voice].is_active()) continue;
    const VoiceTrace& trace = chord.traces[voice];
    for (std::size_t i = 0; i < count; ++i) {
      const glm::vec4 sum = points[i] + trace.point[i] * trace.gain[i];
      points[i] = sum;
    }
    for (std::size_t i = 0; i < count; ++i) sizes[i] += trace.gain[i];
    for (std::size_t i = 0; chord.has_tints && i < count; ++i)
      tints[i] += trace.tint[i] * trace.gain[i];
  }
  for (std::size_t i = 0; i < count; ++i) {
    const float mean = 1 / std::max(sizes[i], 1e-9F);
    const float scale = chord.level.at(part.share(i)) * std::min(mean, 1.0F);
    sizes[i] *= scale;
    points[i] *= glm::vec4(scale, scale, mean * brightness_at(sizes[i]), scale);
    tints[i] *= glm::vec4(mean, mean, mean, scale);
  }
}

void add_chord(const VoiceSamples& other, std::size_t count, VoiceSamples& out,
               Yield yield) noexcept {
  each_sample(count, yield, [&](std::size_t i) {
    const float size = out.size[i] + other.size[i];
    const float share = other.size[i] / std::max(size, 1e-9F);
    const auto undimmed = [i](const VoiceSamples& chord) {
      return chord.point[i].z / std::max(brightness_at(chord.size[i]), 1e-9F);
    };
    const float light = saturate(mix(undimmed(out), undimmed(other), share)) * brightness_at(size);
    out.point[i] += other.point[i];
    out.point[i].z = light;
    out.tint[i] = {animac::mix(glm::vec3(out.tint[i]), glm::vec3(other.tint[i]), share),
                   out.tint[i].w + other.tint[i].w};
    out.size[i] = size;
    for (const std::size_t side : {0, 1}) out.sound[i][side] += other.sound[i][side];
  });
}

ChordGrid::ChordGrid(double rate_hz, bool can_blank) noexcept
    : rate_hz_(rate_hz), move_samples_(can_blank ? 6 : 2), wait_samples_(can_blank ? 2 : 0) {}

void ChordGrid::arrange(std::span<const FigureOscillator, max_voices> oscillators,
                        double tick_s) noexcept {
  // A note that is dying away stays where it is, and the next may take its place.
  float faint = 0;
  for (const FigureOscillator& each : oscillators) {
    const VoiceReading& note = each.reading();
    const float struck = note.gain / std::max(note.envelope, 1e-6F);
    faint = std::max(faint, faint_share * (note.is_held ? struck : note.gain));
  }
  std::bitset<max_voices> has_place;
  for (std::size_t voice = 0; voice < max_voices; ++voice) {
    const VoiceReading& note = oscillators[voice].reading();
    has_place[voice] = oscillators[voice].is_active() && !note.is_stolen &&
                       (note.is_held || note.gain >= faint || places_[voice].z == 0);
  }
  const auto count = static_cast<int>(has_place.count());
  for (std::size_t voice = 0; voice < max_voices; ++voice) {
    glm::vec3& place = places_[voice];
    if (!oscillators[voice].is_active()) place = glm::vec3(0);
    if (!has_place[voice]) continue;
    const auto order = [&](std::size_t each) {
      return std::pair(oscillators[each].reading().key, each);
    };
    int rank = 0;
    for (std::size_t other = 0; other < max_voices; ++other)
      rank += has_place[other] && order(other) < order(voice) ? 1 : 0;
    const glm::vec3 goal = grid_place(rank, count);
    const glm::vec3 gap = glm::abs(goal - place);
    const bool arrives = place.z == 0 || gap.x + gap.y + gap.z < 1e-3F;
    place = arrives ? goal : animac::mix(place, goal, static_cast<float>(tick_s / slide_s));
  }
}

// Each note gets whole cycles, so that it is lit evenly. One that is dying away gives up its time,
// or with no Z it would end as a bright dot.
void ChordGrid::plan_round(std::span<const FigureOscillator, max_voices> oscillators) noexcept {
  float faint = 0;
  for (const FigureOscillator& each : oscillators)
    faint = std::max(faint, faint_share * each.reading().gain);
  std::iota(order_.begin(), order_.end(), std::size_t{0});
  std::ranges::sort(order_, {}, [&](std::size_t voice) {
    return std::pair(oscillators[voice].reading().key, voice);
  });
  std::array<double, max_voices> cycles{};  // of the notes that are not dying away
  double needed = 0;
  for (std::size_t voice = 0; voice < max_voices; ++voice) {
    turns_[voice] = 0;
    if (!oscillators[voice].is_active()) continue;
    const double cycle = oscillators[voice].cycle_samples();
    const float share = oscillators[voice].reading().gain / faint;
    if (share >= 1) cycles[voice] = cycle;
    needed += turns_[voice] = std::min(share, 1.0F) * cycle + jump_samples();
  }

  const auto bass = std::ranges::min_element(oscillators, {}, [&](const FigureOscillator& each) {
    const VoiceReading& note = each.reading();
    return std::tuple(!each.is_active(), !note.is_held, note.gain < faint, note.key);
  });
  double round = bass->cycle_samples();
  while (round < std::max(needed, rate_hz_ / most_rounds_per_s)) round *= 2;
  if (round > rate_hz_ / least_tuned_rounds_per_s) return;

  // The shortest turn that can take a cycle gets it, and the highest note has what is left.
  for (double spare = round - needed; spare > 0;) {
    const auto claim = [&](std::size_t voice) {
      const bool fits = cycles[voice] <= spare;
      return std::tuple(cycles[voice] == 0, !fits, fits ? turns_[voice] : cycles[voice]);
    };
    std::size_t best = 0;
    for (std::size_t voice = 1; voice < max_voices; ++voice)
      best = claim(voice) < claim(best) ? voice : best;
    const double given = std::min(cycles[best], spare);
    turns_[best] += given;
    spare -= given;
  }
}

// Turns end between samples, which keeps the rounds in tune.
void ChordGrid::next_turn(std::span<const FigureOscillator, max_voices> oscillators) noexcept {
  const std::size_t last = turn_;
  do {
    rank_ = (rank_ + 1) % max_voices;
    if (rank_ == 0) plan_round(oscillators);
    turn_ = order_[rank_];
  } while (turns_[turn_] == 0 || !oscillators[turn_].is_active());
  const double late = std::max(-turn_left_, 0.0);
  turn_left_ = turns_[turn_] - late;
  if (turn_ == last || !was_drawing_) return;
  jump_from_ = last_;
  jump_left_ = jump_samples() - static_cast<float>(late);
}

void ChordGrid::process(const Chord& chord, const TickPart& part, VoiceSamples& out,
                        std::size_t first) noexcept {
  const auto stride = static_cast<float>(part.stride);
  const bool is_drawing = std::ranges::any_of(chord.oscillators, &FigureOscillator::is_active);
  if (!is_drawing) {
    was_drawing_ = false;
    rank_ = max_voices - 1;
    turn_left_ = jump_left_ = 0;
    return sum_chord(chord, part, out, first);
  }
  for (std::size_t i = 0; i < part.count; ++i) {
    if (turn_left_ <= 0 || !chord.oscillators[turn_].is_active()) next_turn(chord.oscillators);
    turn_left_ -= stride;
    const VoiceTrace& trace = chord.traces[turn_];
    const float level = chord.level.at(part.share(i));
    const glm::vec3 place = places_[turn_] * level;
    const float size = trace.gain[i] * place.z;
    glm::vec4 point =
        trace.point[i] * glm::vec4(size, size, brightness_at(trace.gain[i] * level), size) +
        glm::vec4(place.x, place.y, 0, 0);
    if (jump_left_ > 0) {
      point = animac::mix(point, jump_from_,
                          smoothstep((jump_left_ - wait_samples_) / (move_samples_ + 1)));
      point.z = 0;
      jump_left_ = std::max(jump_left_ - stride, 0.0F);
    }
    out.point[first + i] = last_ = point;
    out.tint[first + i] = chord.has_tints ? trace.tint[i] * glm::vec4(1, 1, 1, size) : glm::vec4(0);
    out.size[first + i] = size;
    was_drawing_ = true;
  }
}

}  // namespace animac
