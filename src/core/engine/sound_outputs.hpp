#pragma once

#include <array>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "core/deck/tape_audio_player.hpp"
#include "core/engine/engine_ports.hpp"
#include "core/scope/routing.hpp"

namespace animac {

// What the audience hears: onto the sound channels, and to any loudspeakers. It has no DC, and each
// source fades where it starts, jumps or stops.
class SoundOutputs {
 public:
  SoundOutputs(const Routing& routing, const EnginePorts& ports, double rate_hz);

  // `out` is interleaved, and starts `first` samples after the frame does.
  void write(double first, std::span<float> out) noexcept;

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

  void read_file(std::span<float> stereo) noexcept;
  void fill(std::span<float> stereo, double first) noexcept;

  std::size_t width_;
  std::vector<Channel> channels_;
  EnginePorts ports_;
  std::optional<TapeAudioPlayer> tape_;
  Declicker file_declicker_;
  std::array<DcBlocker, 2> dc_blockers_{};
  double dc_share_;
  std::int64_t fade_samples_;
  std::int64_t left_ = std::numeric_limits<std::int64_t>::max();
  std::array<float, 512> stereo_{};
};

}  // namespace animac
