#pragma once

#include <cstdint>
#include <utility>

#include "core/base/realtime.hpp"
#include "core/control/control_engine.hpp"
#include "core/engine/crossfader.hpp"
#include "core/engine/echo_history.hpp"
#include "core/engine/engine_ports.hpp"
#include "core/engine/frame.hpp"
#include "core/engine/host_transport.hpp"
#include "core/engine/state_migration.hpp"
#include "core/engine/tape_player.hpp"
#include "core/motion/motion_stack.hpp"

namespace animac {

class BodyPlayer;
class NotePlayer;
class Piece;

inline constexpr double max_time_s = 1e6;  // how far one may seek: eleven days

// Absorbs rounding in a frame's start time, so that what happens then is in that frame.
inline constexpr double frame_rounding_s = 1e-9;

// The stateful half of the engine: receives actions, and computes each frame's parameter values.
class Animator {
 public:
  // `program` and any `piece` outlive the animator.
  explicit Animator(const Program& program, const EnginePorts& ports = {},
                    std::uint32_t generation = 0, const Piece* piece = nullptr);
  ~Animator();

  // Takes effect from the next frame. It plays any note too, unless `play_note` has had it.
  void receive(const Action& action, double time_s, bool was_played = false) noexcept
      ANIMAC_NONBLOCKING;

  // Plays any note, this long after the frame's start.
  void play_note(const Action& action, double offset_s) noexcept ANIMAC_NONBLOCKING;
  NotePlayer& notes() noexcept { return *notes_; }
  // Plays the frame's remaining notes, after which its values are complete. `advance` does this
  // too.
  void close_frame() noexcept ANIMAC_NONBLOCKING;

  // Takes over another animator's state. That one can go on, as the piece that is leaving.
  void take_state_from(Animator& old, const StateMigration& migration) noexcept ANIMAC_NONBLOCKING;

  // Latches the next frame's values.
  void advance() noexcept ANIMAC_NONBLOCKING { advance(nullptr, 1, {}); }

  // In a transition, the piece that is arriving keeps the time and runs the show's ports. It
  // advances first, and passes the show's sound on to the other, which then follows it.
  void advance(Animator* leaving, float progress, Yield yield) noexcept ANIMAC_NONBLOCKING;
  void advance_behind(const Animator& arriving, Yield yield) noexcept ANIMAC_NONBLOCKING;
  void set_leaving(bool is_leaving) noexcept;
  bool shares_notes_with(const Animator& other) const noexcept {
    return ports_.sequence == other.ports_.sequence && ports_.deck == other.ports_.deck;
  }

  double origin_s() const noexcept { return origin_s_; }  // when its piece began
  bool next_frame_starts_bar() const noexcept;            // or else the beat has stopped
  FaderMove take_fader_move() noexcept { return std::exchange(fader_move_, {}); }
  PieceStatus& piece_status() noexcept { return frame_.piece; }

  // Goes on to the frame that holds `time_s`, as if every frame before it had been played. Throws
  // UsageError outside 0 to `max_time_s`, and whatever `EnginePorts::while_seeking` does. With a
  // tape this is the deck's start, and comes first.
  void seek(double time_s);

  // Instead of `seek`: makes the next frame the one that contains the deck's start.
  void cue(double time_s) noexcept;

  // Keeps to a host's tempo and bar, as they are at this time.
  void follow(const HostTransport& host, double time_s) noexcept ANIMAC_NONBLOCKING;

  // Has the next frame be the one that holds `time_s`, and plays none in between. Not with a tape.
  void locate(double time_s) noexcept ANIMAC_NONBLOCKING;
  // After that: counts every phase from time 0 again. The tails are those of echoes and followers.
  void reset_motion(bool with_tails) noexcept ANIMAC_NONBLOCKING;

  const Frame& frame() const noexcept { return frame_; }
  // For that frame's echoes.
  std::span<const Values> earlier_values() noexcept { return echo_history_.taps(); }

  // The two halves of a ProcessorState, but for the scenes.
  void archive_controls(StateArchive& state) { control_engine_.archive(state); }
  void archive_timeline(StateArchive& state);
  SceneStore& scenes() noexcept { return control_engine_.scenes(); }

  // [stopped] After the clock has been restored: passes over what files hold before that time.
  void skip_files();

 private:
  // Frames are counted from the last change of refresh, so that no rounding builds up.
  struct RefreshClock {
    std::int64_t since_frame = 0;
    double since_s = 0;
    double refresh_hz = 0;

    double start_s(std::int64_t frame) const noexcept {
      return since_s + static_cast<double>(frame - since_frame) / refresh_hz;
    }
  };

  void inherit_motion(Animator& old, const StateMigration& migration) noexcept;
  bool needs_preroll() const noexcept;
  void preroll();
  void play_sequence() noexcept;
  void read_audio(double step_s, Animator* leaving) noexcept;
  void read_own_audio(double step_s) noexcept;
  void hear(const AudioBlock& block) noexcept;
  void finish_frame() noexcept;
  void glide_from(const Animator& leaving, float progress) noexcept;
  void start_piece(const Animator& old) noexcept;
  bool has_own_song() const noexcept;
  bool has_own_tape() const noexcept;
  bool has_show_tape() const noexcept { return tape_ && !has_own_tape(); }
  AudioFeed* own_sound() const noexcept;
  double file_origin_s() const noexcept;
  void handle_transport() noexcept;
  void handle_key_command(const ControlCommand& command) noexcept;
  void repair_clock() noexcept;
  double file_delay_s() const noexcept;
  bool press_keys(const Action& action) noexcept;
  NoteSignals note_signals() const noexcept;
  void start_notes() noexcept;
  void write_slots() noexcept;
  void latch(double step_s, Yield yield) noexcept;
  void end_frame(const std::optional<FrameSpan>& frame_span) noexcept;

  const Program& program_;
  const Rig& rig_;
  const Piece* piece_;
  EnginePorts ports_;  // with the piece's MIDI file and deck
  double origin_s_ = 0;
  bool is_leaving_ = false;
  FaderMove fader_move_;
  double own_refresh_hz_ = 0;          // whatever a transition makes of it
  double last_clock_s_ = -max_time_s;  // when a clock from outside last ticked
  std::size_t next_message_ = 0;
  ControlEngine control_engine_;
  Tempo tempo_;
  FollowerBank followers_;
  OscillatorBank oscillators_;
  std::unique_ptr<NotePlayer> notes_;
  bool is_frame_open_ = false;  // to notes
  std::optional<TapePlayer> tape_;
  std::vector<ParamId> automated_;  // parameters moved by anything but a controller
  MotionStack motion_stack_;
  std::unique_ptr<BodyPlayer> bodies_;  // only with that port
  EchoHistory echo_history_{rig_};
  NotificationSender notifier_;
  bool has_keys_;
  Values controller_values_;
  RefreshClock refresh_clock_;
  Frame frame_;
};

// The frame that contains `time_s`, with no control input except from the ports.
Frame frame_at(const Program& program, double time_s, const EnginePorts& ports = {});

}  // namespace animac
