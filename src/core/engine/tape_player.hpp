#pragma once

#include "core/engine/frame.hpp"
#include "core/engine/tape_mixer.hpp"

namespace animac {

// Connects an animator to a tape: runs the transport, reads frames, and sends an overdub to the
// disk thread.
class TapePlayer {
 public:
  // The ports must have a deck. They and the program must outlive this.
  TapePlayer(const Program& program, const EnginePorts& ports, std::uint32_t generation);

  void migrate_from(const TapePlayer& old, const StateMigration& migration) noexcept;

  // Ignores a command that is not for a tape. `frame` is the previous frame.
  void execute(const ControlCommand& command, double time_s, const Frame& frame, int bone) noexcept;
  TapeMixer& mixer() noexcept { return mixer_; }

  // [stopped] How long before the deck's start its first frame begins.
  double cue() noexcept;
  // [stopped] After that. The other has played the same tape, on a deck of its own, up to there.
  void continue_from(const TapePlayer& earlier, const StateMigration& migration) noexcept;

  // The steps of a frame, in order. `begin_frame` returns the frame's span and number if the tape
  // sets them, which it cannot if another piece does.
  std::optional<FrameSpan> begin_frame(double time_s, bool may_set_span) noexcept;
  // In place of that and `finish`, where another player runs the deck.
  void follow_deck() noexcept;
  bool has_jumped() const noexcept { return heard_.pass != before_.pass; }
  // The tape time that the performer is responding to, and the range played since the last frame.
  double time_s() const noexcept { return to_seconds(heard_.time); }
  TapeRange heard() const noexcept;
  void finish(Frame& frame, ControlEngine& control_engine) noexcept;
  // Sends the frame to any overdub. `finish` does, unless the frame has notes still to come.
  void record() noexcept;

 private:
  void move(const ControlCommand& command, const Frame& frame) noexcept;

  const Rig& rig_;
  Deck& deck_;
  RecordFeed* overdub_;
  std::uint32_t generation_;
  TapeMixer mixer_;
  TapePosition heard_, before_;
  unsigned undos_ = 0;
  std::optional<Flicks> written_;  // the last time recorded since the tape jumped back
};

}  // namespace animac
