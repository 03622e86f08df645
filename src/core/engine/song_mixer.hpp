#pragma once

#include "core/engine/piece.hpp"

namespace animac {

// Cross-fades the songs of the pieces on stage at equal power. A piece with no song of its own has
// the show's sound, which therefore runs on unheard beneath the others.
class SongMixer {
 public:
  struct Source {
    Piece* piece = nullptr;
    double origin_s = 0;  // when it began
  };

  // A gain, at the two ends of the frame.
  struct Slope {
    float from = 1, to = 1;

    float at(float share) const noexcept { return animac::mix(from, to, saturate(share)); }
  };

  explicit SongMixer(double rate_hz);

  // The pieces last for the frame. With no transition, `progress` is 1.
  void start_frame(const Source& arriving, const Source& leaving, float progress,
                   std::size_t samples) noexcept;
  const Slope& show_gain() const noexcept { return show_gain_; }

  // For the audience: turns the show's sound down, and adds the songs. `stereo` starts `first`
  // samples after the frame does.
  void mix(std::span<float> stereo, double first) noexcept;

  // The same for modulators, once a frame. Valid until the next call.
  FrameAudio read_frame(const FrameAudio& show, Flicks start, Flicks end) noexcept;
  // For a take: that frame's songs alone, in stereo at the tape's rate, or nothing.
  std::span<const float> frame_songs() const noexcept {
    return std::span(songs_).first(2 * frames_);
  }

 private:
  struct Channel {
    Piece* piece = nullptr;  // null unless it has a song
    Flicks origin = 0;
    Slope gain;
    StereoSample last_played{}, last_read{};
  };

  // The last sample of a song that was cut off, on its way to silence.
  struct Tail {
    float step;
    StereoSample level{};
    float left = 0;

    void add(const StereoSample& last) noexcept;
    void add_to(std::span<float> stereo) noexcept;
  };

  bool is_on_ = false;
  bool has_started_ = false;
  std::array<Channel, 2> channels_;
  Slope show_gain_;
  float share_per_sample_ = 0;
  Tail played_tail_, read_tail_;
  std::array<float, 512> block_{};
  std::vector<float> songs_, mixed_;
  std::size_t frames_ = 0;
};

}  // namespace animac
