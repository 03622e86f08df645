#pragma once

#include <optional>
#include <vector>

#include "core/engine/engine_ports.hpp"
#include "core/engine/input_resampler.hpp"

namespace animac {

// One frame's audio, at the tape's rate.
struct FrameAudio {
  static constexpr std::size_t history = 16;
  static constexpr std::size_t most_frames = tape_rate_hz / 12 + 2;  // at the slowest refresh

  std::span<const float> samples;  // interleaved: `history` frames from before, and then its own
  std::size_t channels = 0;
  double early = 0;  // how long before its own first sample the frame starts: 0 up to 1
};

// The modulators' audio input, from a file, a device or the playing tape. These are exactly the
// samples that a tape would record under each frame, so playback matches. It is off, and costs
// nothing, until a program has a modulator. Functions are [audio] unless marked.
class Sidechain {
 public:
  // [stopped] What the ports point to must outlive this.
  explicit Sidechain(const EnginePorts& ports);

  void open() noexcept { is_open_ = channels_ > 0; }
  void open_for(const Rig& rig) noexcept;
  bool reads_device() const noexcept { return is_open_ && resampler_; }
  // [stopped] Prefetches a file's audio for a first frame that starts at this time.
  void cue(Flicks time);

  // Receives device input. True if a take gets its audio from the sidechain, and so must not record
  // this block directly.
  bool process_audio(const AudioBlock& block) noexcept;

  // Frames come in order, with no gaps. Valid until the next call.
  FrameAudio read_frame(Flicks start, Flicks end) noexcept;

  // Sends the last frame's audio to a take, if it came from a device.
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
  std::size_t frames_ = 0;  // in the last frame, without the history
};

}  // namespace animac
