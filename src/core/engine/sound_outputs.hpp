#pragma once

#include <array>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "core/deck/tape_audio_player.hpp"
#include "core/engine/engine_ports.hpp"
#include "core/engine/song_mixer.hpp"
#include "core/scope/routing.hpp"
#include "core/voice/limiter.hpp"

namespace animac {

// What the audience hears: onto the sound channels, and to any loudspeakers. It has no DC, and each
// source fades where it starts, jumps or stops.
class SoundOutputs {
 public:
  SoundOutputs(const Routing& routing, const EnginePorts& ports, double rate_hz);

  SongMixer& songs() noexcept { return songs_; }

  bool needs_beam() const noexcept { return needs_beam_; }
  // Unless it is null, this takes the samples for any loudspeakers, in their port's place.
  void divert_monitor(Queue<float>* queue) noexcept { diverted_monitor_ = queue; }

  // `out` is interleaved, and starts `first` samples after the frame does. `beam` is the picture's
  // own sound for those samples, or empty. It is mixed with a song only if a voice plays it.
  void write(double first, std::span<float> out, std::span<const StereoSample> beam = {},
             bool is_voice = false) noexcept;

  // Fades so as to be silent for good after so many more samples,
  void end_after(std::int64_t samples) noexcept { left_ = std::min(left_, samples); }
  // or as soon as it can.
  void fade_out() noexcept { end_after(fade_samples_); }

 private:
  // Subtracts what two poles of low-pass let through. A plain high-pass would turn the phase of the
  // bass, and so make a loud song clip.
  struct DcBlocker {
    double first = 0, second = 0;

    float process(float sample, double share) noexcept;
  };

  struct Channel {
    std::size_t number;
    Signal signal;
  };

  void fill(std::span<float> stereo, double first) noexcept;
  void mix_in(std::span<const StereoSample> beam, bool is_voice, std::size_t samples) noexcept;
  float sample_of(Signal signal, std::size_t i) const noexcept;

  std::size_t width_;
  std::vector<Channel> channels_;
  EnginePorts ports_;
  Queue<float>* diverted_monitor_ = nullptr;
  std::optional<TapeAudioPlayer> tape_;
  Declicker file_declicker_;
  SongMixer songs_;
  std::array<DcBlocker, 2> dc_blockers_{};
  double dc_share_;
  std::int64_t fade_samples_;
  std::int64_t left_ = std::numeric_limits<std::int64_t>::max();
  bool needs_beam_;
  bool has_song_;
  float beam_share_;  // in the mix
  Limiter limiter_;
  std::array<float, 256> gains_{};                    // of the last fade
  std::array<float, 512> stereo_{}, beam_{}, mix_{};  // interleaved
};

}  // namespace animac
