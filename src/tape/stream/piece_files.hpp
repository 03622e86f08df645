#pragma once

#include "core/engine/piece.hpp"
#include "tape/stream/tape_machine.hpp"

namespace animac {

// Its `length`, or else that of its longest file. Opens them all, and throws Error.
std::optional<double> piece_length_s(const ShowFile::Entry& entry);

// The song, tape and MIDI file of one piece of a show, open and read ahead. Everything throws
// Error.
class PieceFiles {
 public:
  struct Setup {
    double rate_hz = 0;                   // samples in a second of show time
    std::optional<int> playback_rate_hz;  // if sound is output
    double start_s = 0;                   // into the piece
  };

  // `program` is the entry's. `messages` must outlive any call.
  PieceFiles(const ShowFile::Entry& entry, const Program& program, const Setup& setup,
             MessageQueue& messages);

  // [any]
  Piece& piece() noexcept { return piece_; }
  std::optional<double> length_s() const noexcept { return length_s_; }  // of the longest

  // [disk] At least twice in each second of play.
  void prefetch();

 private:
  EnginePorts ports(const Setup& setup);

  const std::optional<double> length_s_;
  BackingTracks backing_;
  std::unique_ptr<TapeMachine> machine_;  // or null
  Piece piece_;
};

}  // namespace animac
