#pragma once

#include <optional>
#include <vector>

#include "core/engine/engine_ports.hpp"
#include "core/engine/input_resampler.hpp"

namespace animac {

// One frame's sound, at the tape's rate.
struct FrameAudio {
  static constexpr std::size_t history = 16;

  std::span<const float> samples;  // interleaved: `history` frames from before, and then its own
  std::size_t channels = 0;
  double early = 0;  // how long before its own first sample the frame starts: 0 up to 1
};

// What the beam hears: the very samples that a tape of the show would hold under each frame, and
// so what that tape gives back. They come from a file, a card or the tape that is playing. It stays
// shut, and costs nothing, until an act has a modulator. It is the audio thread's, unless marked.
class Sidechain {
 public:
  // [stopped] What the feeds point to outlives the ear.
  explicit Sidechain(const EnginePorts& engine_ports);

  void open_for(const Rig& rig) noexcept;
  // [stopped] Has a file's sound ready for a first frame that starts at this time.
  void cue(Flicks time);

  // All that a card brings. True if a take gets it from here, and should not have it as it came.
  bool process_audio(const AudioBlock& block) noexcept;

  // Frames come in order, with no gaps. Valid until the next call.
  FrameAudio read_frame(Flicks start, Flicks end) noexcept;

  // Gives a take the last frame's sound, if that came from a card.
  void send_to_recorder(RecordFeed& record) const noexcept;

 private:
  void read_tape(double early, std::span<float> out) const noexcept;

  SidechainFeed* file_;
  const Deck* deck_;
  std::optional<InputResampler> resampler_;
  std::size_t channels_ = 0;
  std::size_t taped_channels_;
  bool is_open_ = false;
  std::vector<float> samples_;
  std::size_t frames_ = 0;  // of the last frame's own
};

}  // namespace animac
