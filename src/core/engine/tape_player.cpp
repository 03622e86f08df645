#include "core/engine/tape_player.hpp"

#include <utility>

#include "core/base/maths.hpp"
#include "core/voice/note_slot.hpp"

namespace animac {

TapePlayer::TapePlayer(const Program& program, const EnginePorts& ports, std::uint32_t generation)
    : rig_(program.rig),
      deck_(*ports.deck),
      overdub_(ports.record != nullptr && ports.record->setup().overdubs ? ports.record : nullptr),
      generation_(generation),
      mixer_(program, deck_) {}

void TapePlayer::migrate_from(const TapePlayer& old, const StateMigration& migration) noexcept {
  mixer_.migrate_from(old.mixer_, migration);
  heard_ = old.heard_;
  undos_ = old.undos_;
  written_ = old.written_;
}

void TapePlayer::execute(const ControlCommand& command, double time_s, const Frame& frame,
                         int bone) noexcept {
  if (command.type == CommandType::arm) {
    const std::size_t limb = (command.number > 0 ? command.number : bone) - 1;
    if (limb < rig_.bones().size())
      mixer_.arm_limb(limb, command.switch_state(mixer_.is_armed(limb)));
  } else if (command.type == CommandType::disarm) {
    for (ParamId id = 0; id < rig_.params().size(); ++id) mixer_.arm(id, false);
  } else if (command.type == CommandType::touch) {
    mixer_.touch() = command.switch_state(mixer_.touch());
  } else if (command.type == CommandType::undo && overdub_ != nullptr) {
    mixer_.release_armed();
    overdub_->send({.is_undo = true});
    ++undos_;
  } else if (command.type == CommandType::time_code) {
    deck_.receive_time_code(command.number, command.is_quarter_frame(), to_flicks(time_s));
  } else {
    move(command, frame);
  }
}

void TapePlayer::move(const ControlCommand& command, const Frame& frame) noexcept {
  Transport& transport = deck_.transport();
  const TapeRange tape = transport.tape();
  const double amount = std::isnan(command.amount) ? 0 : std::clamp(command.amount, -1e7F, 1e7F);
  const Flicks mark = command.has_time() ? to_flicks(amount) : deck_.heard().time;
  // Use a MIDI clock's tempo if there is one. Otherwise the tape has the song's tempo.
  const ParamId bpm = param_id("tempo.bpm");
  const double song_bpm = frame.beat_position.bpm > 0 && frame.beat_position.bpm != rig_.rest()[bpm]
                              ? frame.beat_position.bpm
                              : frame.values[bpm];
  // clang-format off
  switch (command.type) {
    case CommandType::play:           return command.switch_state(transport.rolling()) ? transport.play() : transport.roll(false);
    case CommandType::stop:           return transport.roll(false);
    case CommandType::resume:         return transport.roll(true);
    case CommandType::start:          transport.roll(true); [[fallthrough]];
    case CommandType::rewind:         return transport.locate(transport.looping() ? transport.loop().from : tape.from);
    case CommandType::locate:         return transport.locate(to_flicks(amount * 60 / song_bpm) - deck_.setup().stamp);
    case CommandType::seek:           return transport.locate(to_flicks(amount));
    case CommandType::skip:           return transport.locate(transport.position() + to_flicks(amount));
    case CommandType::scrub:          return transport.locate(tape.from + to_flicks(saturate(command.amount) * to_seconds(tape.to - tape.from)));
    case CommandType::next_frame:     return deck_.step(command.number != 0 ? command.number : 1);
    case CommandType::previous_frame: return deck_.step(-1);
    case CommandType::speed:          return transport.set_speed(amount);
    case CommandType::faster:         return transport.set_speed(transport.speed() * 2);
    case CommandType::slower:         return transport.set_speed(transport.speed() / 2);
    case CommandType::reverse:        return transport.set_speed(std::abs(transport.speed()) * (command.switch_state(transport.speed() < 0) ? -1 : 1));
    case CommandType::loop:           return transport.set_looping(command.switch_state(transport.looping()));
    case CommandType::loop_start:     return transport.mark_loop_start(mark);
    case CommandType::loop_end:       transport.mark_loop_end(mark); return transport.set_looping(true);
    default:                   return;
  }
  // clang-format on
}

double TapePlayer::cue() noexcept {
  const double refresh_hz = rig_.rest()[param_id("clock.refresh")];
  const Flicks position = deck_.transport().position();
  const Flicks early =
      deck_.cue(mixer_.keeps_own_refresh() ? std::optional(refresh_hz) : std::nullopt);
  heard_ = {position - early, 0, deck_.transport().jump_count()};
  return to_seconds(early);
}

// Real knobs, and an overdub's blend, take the values over only now.
void TapePlayer::continue_from(const TapePlayer& earlier,
                               const StateMigration& migration) noexcept {
  if (!deck_.setup().live && !deck_.setup().blends_in)
    mixer_.migrate_from(earlier.mixer_, migration);
  heard_.time = earlier.heard_.time;
  heard_.speed = earlier.heard_.speed;
}

std::optional<FrameSpan> TapePlayer::begin_frame(double time_s, bool may_set_span) noexcept {
  const std::optional<FrameSpan> frame_span =
      deck_.begin_frame(to_flicks(time_s), !may_set_span || mixer_.keeps_own_refresh());
  follow_deck();
  // After a jump back, a knob that is not moving must not overwrite what was just recorded.
  if (written_ && heard_.time < *written_ - flicks_per_s / 12) {
    mixer_.release_armed();
    written_.reset();
  }
  return frame_span;
}

void TapePlayer::follow_deck() noexcept { before_ = std::exchange(heard_, deck_.heard()); }

TapeRange TapePlayer::heard() const noexcept {
  const bool moved_on = !has_jumped() && before_.speed > 0;
  return {moved_on ? before_.time : heard_.time, heard_.time};
}

void TapePlayer::record() noexcept {
  if (overdub_ == nullptr) return;
  const unsigned pass = heard_.pass + undos_ + overdub_->starts();
  const bool writes = overdub_->is_on() && heard_.is_writable();
  overdub_->set_pass(writes ? std::optional(pass) : std::nullopt);
  if (!writes) return;
  written_ = heard_.time;
  overdub_->send({{heard_.time}, pass, generation_}, mixer_.live(), mixer_.weights());
}

void TapePlayer::finish(Frame& frame, ControlEngine& control_engine) noexcept {
  if (!frame.has_voice) record();
  deck_.advance(to_flicks(frame.end_s) - to_flicks(frame.start_s));

  const Transport& transport = deck_.transport();
  frame.tape = {.present = true,
                .from_input = deck_.setup().from_input,
                .time_s = to_seconds(deck_.current().time),
                .begin_s = to_seconds(transport.tape().from),
                .end_s = to_seconds(transport.tape().to),
                .speed = transport.speed(),
                .rolling = transport.rolling(),
                .looping = transport.looping(),
                .loop_from_s = to_seconds(transport.loop().from),
                .loop_to_s = to_seconds(transport.loop().to),
                .touch = mixer_.touch(),
                .camera_armed = mixer_.has_armed(param_id("camera.yaw")),
                .notes_armed = mixer_.has_armed(first_of_slot(rig_.params(), 0)),
                .beats_left = deck_.current().beats_left};
  for (std::size_t bone = 0; bone < frame.armed.size(); ++bone)
    frame.armed[bone] = mixer_.is_armed(bone) ? 1 : 0;

  control_engine.set_led(CommandType::play, transport.rolling());
  control_engine.set_led(CommandType::reverse, transport.speed() < 0);
  control_engine.set_led(CommandType::loop, transport.looping());
  control_engine.set_led(CommandType::touch, mixer_.touch());
  control_engine.show_armed(frame.armed);
}

}  // namespace animac
