#pragma once

#include "core/engine/frame.hpp"
#include "core/engine/tape_mixer.hpp"

namespace animac {

// An animator's dealings with a tape: its transport, its frames, and an overdub's way to the disk.
class TapePlayer {
 public:
  // The feeds have a deck. They and the act outlive the player.
  TapePlayer(const Program& program, const EnginePorts& engine_ports, std::uint32_t generation);

  void migrate_from(const TapePlayer& old, const StateMigration& migration) noexcept;

  // Ignores an order that is not for a tape. `frame` is the last one.
  void execute(const ControlCommand& command, double time_s, const Frame& frame, int bone) noexcept;
  TapeMixer& mixer() noexcept { return mixer_; }

  // [stopped] How long before the deck's start its first frame begins.
  double cue() noexcept;
  // [stopped] After that. The other has played the same tape, on a deck of its own, up to there.
  void continue_from(const TapePlayer& earlier, const StateMigration& migration) noexcept;

  // The steps of a frame, in order. `turn` gives the frame's length and number if the tape sets
  // them.
  std::optional<FrameSpan> begin_frame(double time_s) noexcept;
  bool has_jumped() const noexcept { return heard_.pass != before_.pass; }
  // The tape's time that the hands are answering, and what has been heard since the last frame.
  double time_s() const noexcept { return to_seconds(heard_.time); }
  TapeRange heard() const noexcept;
  void finish(Frame& frame, ControlEngine& control_engine) noexcept;

 private:
  void move(const ControlCommand& command, const Frame& frame) noexcept;
  void record() noexcept;

  const Rig& rig_;
  Deck& deck_;
  RecordFeed* overdub_;
  std::uint32_t generation_;
  TapeMixer mixer_;
  TapePosition heard_, before_;
  unsigned undos_ = 0;
  std::optional<Flicks> written_;  // last, since the tape went back
};

}  // namespace animac
