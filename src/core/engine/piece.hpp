#pragma once

#include <optional>

#include "core/deck/tape_audio_player.hpp"
#include "core/engine/sidechain.hpp"

namespace animac {

// The files and tempo of one piece of a show. They start when it does, stand in for the show's own,
// and play on through any edit of its rig. Functions are [audio] unless marked.
class Piece {
 public:
  // [control] Of `files`, the MIDI file, the sound and the deck count. They outlive this, and have
  // been opened `start_s` into the piece.
  Piece(const EnginePorts& files, bool has_tempo, double rate_hz, double start_s = 0);
  // [control] One that a recorded show plays, and that began at this time of the tape.
  Piece(double taped_begin_s, double rate_hz) : Piece({}, false, rate_hz) {
    taped_begin_s_ = taped_begin_s;
  }

  // [any] These never change.
  const EnginePorts& files() const noexcept { return files_; }
  bool has_tempo() const noexcept { return has_tempo_; }
  double taped_begin_s() const noexcept { return taped_begin_s_; }
  bool has_song() const noexcept {
    return files_.sound != nullptr ||
           (files_.deck != nullptr && files_.deck->setup().sound_tracks > 0);
  }

  // The song for the audience. `stereo` starts `first` samples after the frame does.
  void play(std::span<float> stereo, double first) noexcept;
  // The song at the tape's rate. Times are the piece's own.
  FrameAudio read_frame(Flicks start, Flicks end) noexcept {
    return sidechain_.read_frame(start, end);
  }

 private:
  const EnginePorts files_;
  const bool has_tempo_;
  double taped_begin_s_ = 0;
  Sidechain sidechain_;
  std::optional<TapeAudioPlayer> tape_;
  Declicker declicker_;
};

// Fills `stereo` from a song's queue, which the disk may have let run dry.
void read_song(Queue<float>& song, Declicker& declicker, std::span<float> stereo) noexcept;

}  // namespace animac
