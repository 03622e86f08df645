#pragma once

#include <bitset>

#include "core/base/maths.hpp"
#include "core/beam/beam.hpp"
#include "core/voice/wavetable.hpp"

namespace animac {

// What draws this frame's figure, in any number of samples.
struct FigureSource {
  Beam* beam = nullptr;
  const Values* values = nullptr;
  LiveInputs live;
  unsigned number = 0;  // as in FrameTiming
  float level = 1;      // of its sound, while its piece comes or goes
};

// The figure in as much detail as the highest note of one half octave has time for. Each new
// drawing fades into the next.
class DetailLevel {
 public:
  DetailLevel(double cycle_samples, bool has_tints);

  std::size_t scratch_size() const noexcept { return 4 * (drawn_samples_ + filter_.taps()); }

  // The first drawing is there at once. A later one takes at least this many frames to arrive, and
  // another may come only after those.
  void draw_first(const FigureSource& source, std::span<float> scratch) noexcept;
  void draw_next(const FigureSource& source, std::span<float> scratch, int frames) noexcept;
  // In place of the first drawing, and far quicker: another level's, resampled.
  void stand_in(const DetailLevel& other, std::span<float> scratch, Yield yield) noexcept;
  bool is_stand_in() const noexcept { return is_stand_in_; }
  void count_frame() noexcept { ++age_; }
  void time_fade(std::size_t frame_samples) noexcept;
  // How many frames ago it could have been drawn again. Negative while it fades.
  int overdue() const noexcept { return age_ - fade_frames_; }

  const Wavetable& newer() const noexcept { return newer_; }

  // The figure from this phase on. The trace's gain is 1, or less as far as it is blank.
  void read(Phase phase, Phase step, const TickPart& part, bool has_tints,
            VoiceTrace& trace) const noexcept;

 private:
  // The newer one's share, at a sample of the frame.
  float share(int sample) const noexcept {
    const float time = std::min(first_share_ + share_step_ * static_cast<float>(sample), 1.0F);
    return time + ease_ * time * (1 - time) * (2 * time - 1);
  }

  void draw(const FigureSource& source, std::span<float> scratch) noexcept;
  void show_at_once(Yield yield) noexcept;
  void shape_fade() noexcept;

  std::size_t drawn_samples_;
  Upsampler filter_;
  Wavetable older_, newer_;
  Phase turn_ = 0;        // from the beam's drawings to the tables
  float usual_step_ = 0;  // from one drawing to the next
  bool is_stand_in_ = false;
  int age_ = 0;
  int fade_frames_ = 0;
  float blend_ = 1;
  float ease_ = 0;  // from a straight fade to a smooth step
  float first_share_ = 1;
  float share_step_ = 0;
};

// The levels for every pitch, from the finest. Voices share them, and only those in use are drawn.
class DetailLevels {
 public:
  static constexpr int count = 18;
  static constexpr double highest_key = 129;
  using Set = std::bitset<count>;

  // The finest that does not alias.
  static int for_key(double key) noexcept;

  DetailLevels(double rate_hz, bool has_tints);

  void reset() noexcept { first_drawings_ = 0; }
  // Forgets the others, and draws a few of these again.
  void start_frame(Set in_use, const FigureSource& source, std::size_t samples) noexcept;

  // Makes a level ready. It is a stand-in if there have been too many drawings of late.
  void acquire(int level, const FigureSource& source) noexcept;

  const DetailLevel& operator[](int level) const noexcept { return levels_[level]; }

 private:
  std::vector<DetailLevel> levels_;
  std::vector<float> scratch_;
  Set ready_;
  int first_drawings_ = 0;   // in this frame
  int recent_drawings_ = 0;  // all in this frame, and the first ones in the last
};

}  // namespace animac
