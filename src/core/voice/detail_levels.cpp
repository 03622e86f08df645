#include "core/voice/detail_levels.hpp"

#include <utility>

#include "core/base/hot.hpp"
#include "core/beam/picture_mix.hpp"
#include "core/voice/voice_bank.hpp"

namespace animac {
namespace {

// Each level ends just above an A or a D sharp. Notes below the first share its drawing.
constexpr double first_top_key = 27.2;
constexpr double keys_per_level = 6;

// In fewer the beam finds no figure. Higher notes filter this one further.
constexpr std::size_t least_drawn_samples = 20;

// In one frame. Planning takes nearly as long for few samples as for many, and in a transition each
// drawing is of two pieces. Meshes take several times as long as bones.
int most_next_drawings(const FigureSource& source) noexcept {
  if (source.live.mix == nullptr) return 3;
  const Beam* const leaving = source.live.mix->leaving.beam;
  return leaving != nullptr && leaving->has_meshes() && source.beam->has_meshes() ? 1 : 2;
}

// A note may begin just before a frame, so its drawing counts in that one too. Then no stretch as
// long as a frame has more than this.
int most_recent_drawings(const FigureSource& source) noexcept {
  return most_next_drawings(source) + 1;
}

}  // namespace

DetailLevel::DetailLevel(double cycle_samples, bool has_tints)
    : drawn_samples_(std::max(static_cast<std::size_t>(cycle_samples), least_drawn_samples)),
      filter_(drawn_samples_, cycle_samples),
      older_(drawn_samples_, has_tints),
      newer_(drawn_samples_, has_tints) {}

void DetailLevel::draw(const FigureSource& source, std::span<float> scratch) noexcept {
  const FrameTiming timing{.length = static_cast<float>(drawn_samples_),
                           .samples = drawn_samples_,
                           .number = source.number};
  source.beam->draw_unfaded(*source.values, timing, source.live);
  newer_.fill(source.beam->samples(), filter_, scratch, source.live.yield);
  age_ = 0;
  is_stand_in_ = false;
}

void DetailLevel::draw_first(const FigureSource& source, std::span<float> scratch) noexcept {
  draw(source, scratch);
  show_at_once(source.live.yield);
}

void DetailLevel::stand_in(const DetailLevel& other, std::span<float> scratch,
                           Yield yield) noexcept {
  newer_.resample(other.newer_, filter_, scratch, yield);
  age_ = DetailLevels::count;  // more overdue than any drawing
  is_stand_in_ = true;
  show_at_once(yield);
}

void DetailLevel::show_at_once(Yield yield) noexcept {
  older_.copy(newer_, yield);
  turn_ = 0;
  usual_step_ = 0;
  fade_frames_ = 1;
  first_share_ = 1;
  share_step_ = 0;
}

// Where the route has come to start elsewhere, a fade would pass through a tangle, and a hole in
// the sound. So the new drawing is turned to lie on the old.
void DetailLevel::draw_next(const FigureSource& source, std::span<float> scratch,
                            int frames) noexcept {
  constexpr float least_blend = 0.01F;
  fade_frames_ = is_stand_in_ ? 1 : frames;
  std::swap(older_, newer_);
  draw(source, scratch);
  turn_ = newer_.rotate(turn_);
  turn_ += newer_.rotate(newer_.turn_to_match(older_, source.live.yield));
  blend_ = std::max((*source.values)[param_id("voice.blend")], least_blend);
  shape_fade();
  source.live.yield();
}

// Motion comes in even steps, which a straight fade joins without a kink. A sudden move or a change
// of route is a leap, which would tick, so its fade is rounded and takes two frames. Any longer,
// and the picture would spend too long between two routes.
void DetailLevel::shape_fade() noexcept {
  constexpr float faintest_step = 1e-3F;
  constexpr float most_growth = 1.2F;
  constexpr float longest_usual_step = 0.04F;  // or a run of leaps would pass for motion
  constexpr float least_leap = 2;              // usual steps
  const float step = std::max(newer_.distance_to(older_), faintest_step);
  const float usual = usual_step_ > 0 ? usual_step_ : step / least_leap;
  ease_ = 1 - blend_ * std::min(usual / step, 1.0F);
  if (step > least_leap * usual) fade_frames_ = std::max(fade_frames_, 2);
  usual_step_ = std::min({step, most_growth * usual, longest_usual_step});
}

void DetailLevel::time_fade(std::size_t frame_samples) noexcept {
  const float per_frame = 1 / (blend_ * static_cast<float>(fade_frames_));
  first_share_ = per_frame * static_cast<float>(age_);
  share_step_ = per_frame / static_cast<float>(std::max<std::size_t>(frame_samples, 1));
}

ANIMAC_HOT void DetailLevel::read(Phase phase, Phase step, const TickPart& part, bool has_tints,
                                  VoiceTrace& trace) const noexcept {
  const glm::vec4 from = older_.centre(), to = newer_.centre();
  const auto first = static_cast<int>(part.first), stride = static_cast<int>(part.stride);
  TickValues shares;
  for (int i = 0; i < static_cast<int>(part.count); ++i) shares[i] = share(first + i * stride);
  for (std::size_t i = 0; i < part.count; ++i) {
    trace.centre_x[i] = mix(from.x, to.x, shares[i]);
    trace.centre_y[i] = mix(from.y, to.y, shares[i]);
    trace.gain[i] = mix(from.z, to.z, shares[i]);
  }
  older_.read_toward(newer_, phase, step, part.count, shares, has_tints, trace);
}

int DetailLevels::for_key(double key) noexcept {
  return static_cast<int>(
      std::clamp(std::ceil((key - first_top_key) / keys_per_level), 0.0, count - 1.0));
}

DetailLevels::DetailLevels(double rate_hz, bool has_tints) {
  static_assert(highest_key <= first_top_key + keys_per_level * (count - 1));
  std::size_t scratch_size = 0;
  levels_.reserve(count);
  for (int level = 0; level < count; ++level) {
    levels_.emplace_back(rate_hz / hertz_of_key(first_top_key + keys_per_level * level), has_tints);
    scratch_size = std::max(scratch_size, levels_.back().scratch_size());
  }
  scratch_.resize(scratch_size);
}

void DetailLevels::start_frame(Set in_use, const FigureSource& source,
                               std::size_t samples) noexcept {
  ready_ &= in_use;
  recent_drawings_ = std::exchange(first_drawings_, 0);
  const auto each_ready = [this](const auto& visit) {
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      if (ready_[i]) visit(levels_[i]);
    }
  };
  each_ready([](DetailLevel& level) { level.count_frame(); });
  const int most = most_next_drawings(source);
  const int frames = (static_cast<int>(ready_.count()) + most - 1) / most;
  for (int left = std::min(most, most_recent_drawings(source) - recent_drawings_); left > 0;
       --left) {
    DetailLevel* stalest = nullptr;
    each_ready([&](DetailLevel& level) {
      if (level.overdue() > (stalest != nullptr ? stalest->overdue() : -1)) stalest = &level;
    });
    if (stalest == nullptr) break;
    stalest->draw_next(source, scratch_, frames);
    ++recent_drawings_;
  }
  each_ready([samples](DetailLevel& level) { level.time_fade(samples); });
}

void DetailLevels::acquire(int level, const FigureSource& source) noexcept {
  if (ready_[level]) return;
  const auto distance = [&](int other) {
    return std::pair(levels_[other].is_stand_in(), std::abs(other - level));
  };
  int nearest = -1;
  for (int other = 0; other < count; ++other) {
    if (ready_[other] && (nearest < 0 || distance(other) < distance(nearest))) nearest = other;
  }
  ready_[level] = true;
  if (nearest >= 0 && recent_drawings_ >= most_recent_drawings(source))
    return levels_[level].stand_in(levels_[nearest], scratch_, source.live.yield);
  ++first_drawings_;
  ++recent_drawings_;
  levels_[level].draw_first(source, scratch_);
}

}  // namespace animac
