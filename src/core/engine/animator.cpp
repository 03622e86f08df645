#include "core/engine/animator.hpp"

#include <algorithm>

#include "core/engine/piece.hpp"
#include "core/engine/program_lanes.hpp"
#include "core/motion/live/body_player.hpp"
#include "core/voice/note_player.hpp"

namespace animac {
namespace {

constexpr ParamId bpm = param_id("tempo.bpm");

EnginePorts with_piece(EnginePorts ports, const Piece* piece) {
  if (piece == nullptr) return ports;
  if (piece->files().sequence != nullptr) ports.sequence = piece->files().sequence;
  if (ports.deck == nullptr) ports.deck = piece->files().deck;
  return ports;
}

}  // namespace

Animator::Animator(const Program& program, const EnginePorts& ports, std::uint32_t generation,
                   const Piece* piece)
    : program_(program),
      rig_(program.rig),
      piece_(piece),
      ports_(with_piece(ports, piece)),
      control_engine_(rig_, program.controls, program.scenes, {ports.notifications, generation}),
      tempo_(rig_.rest()[bpm]),
      followers_(rig_.params(), program.followers),
      oscillators_(rig_.params(), program.oscillators),
      notes_(std::make_unique<NotePlayer>(ports_.sequence)),
      automated_(automated_ids(program)),
      motion_stack_(rig_, program.motion, automated_),
      notifier_{ports.notifications, generation},
      has_keys_(!program.motion.keys.empty()) {
  frame_.values = controller_values_ = rig_.rest();
  frame_.armed.resize(rig_.bones().size());
  for (const ParamId id : automated_) frame_.unmodulated.push_back({id, rig_.rest()[id]});
  if (ports_.deck != nullptr) tape_.emplace(program, ports_, generation);
  if (ports_.bodies != nullptr)
    bodies_ =
        std::make_unique<BodyPlayer>(*ports_.bodies, rig_, program.motion, program.characters);
}

Animator::~Animator() = default;

void Animator::take_state_from(Animator& old, const StateMigration& migration) noexcept
    ANIMAC_NONBLOCKING {
  frame_.number = old.frame_.number;
  frame_.start_s = old.frame_.start_s;
  frame_.end_s = old.frame_.end_s;
  if (migration.change == ProgramChangeKind::edit) frame_.beat_position = old.frame_.beat_position;
  refresh_clock_ = old.refresh_clock_;
  tempo_ = old.tempo_;
  origin_s_ = old.origin_s_;
  last_clock_s_ = old.last_clock_s_;
  own_refresh_hz_ = old.own_refresh_hz_;
  if (tape_ && old.tape_ && ports_.deck == old.ports_.deck)
    tape_->migrate_from(*old.tape_, migration);
  echo_history_.migrate_from(old.echo_history_, migration);
  inherit_motion(old, migration);
  if (migration.change == ProgramChangeKind::next_figure || piece_ != old.piece_) start_piece(old);
}

void Animator::inherit_motion(Animator& old, const StateMigration& migration) noexcept {
  next_message_ = old.next_message_;
  old.close_frame();
  *notes_ = *old.notes_;
  control_engine_.take_state_from(old.control_engine_, migration.change == ProgramChangeKind::edit);
  scenes().migrate_from(old.scenes(), migration.unchanged_scenes, migration.new_ids);
  const bool has_new_tempo = piece_ != old.piece_ && piece_ != nullptr && piece_->has_tempo();
  for (ParamId id = 0; id < migration.new_ids.size(); ++id) {
    if (id == bpm && has_new_tempo) continue;
    if (const auto new_index = migration.new_ids[id])
      control_engine_.overrides().migrate_from(*new_index, old.control_engine_.overrides(), id);
  }
  for (const auto& [new_index, i] : migration.controls)
    control_engine_.patch().binding(new_index).migrate_from(old.control_engine_.patch().binding(i));
  for (const auto& [new_index, i] : migration.oscillators)
    oscillators_.migrate_from(new_index, old.oscillators_, i);
  for (const auto& [new_index, i] : migration.followers)
    followers_.migrate_from(new_index, old.followers_, i);
  motion_stack_.migrate_from(old.motion_stack_, migration.new_ids,
                             migration.change == ProgramChangeKind::edit);
}

void Animator::advance(Animator* leaving, float progress, Yield yield) noexcept ANIMAC_NONBLOCKING {
  close_frame();
  const double step_s = frame_.end_s - frame_.start_s;
  ++frame_.number;
  frame_.start_s = frame_.end_s;

  play_sequence();
  const std::optional<FrameSpan> frame_span =
      tape_ ? tape_->begin_frame(frame_.start_s, true) : std::nullopt;
  read_audio(step_s, leaving);
  if (bodies_) bodies_->advance(step_s);
  latch(step_s, yield);
  own_refresh_hz_ = frame_.values[param_id("clock.refresh")];
  if (leaving != nullptr && !tape_) glide_from(*leaving, progress);
  end_frame(frame_span);
  finish_frame();
}

void Animator::finish_frame() noexcept {
  start_notes();
  if (tape_ && (!is_leaving_ || has_own_tape())) tape_->finish(frame_, control_engine_);
  if (has_own_tape()) frame_.tape = {};
  echo_history_.add(frame_.values, frame_.end_s - frame_.start_s);
  frame_.piece.time_s = std::max(frame_.start_s - origin_s_, 0.0);
  frame_.recording = ports_.record != nullptr && ports_.record->is_on();
  control_engine_.set_led(CommandType::record, frame_.recording);
}

// With a tape the oscillators follow the tape's time, so that their phase is the same on every
// pass. Only the solvers yield, since a pacer reads the voice's values and the refresh meanwhile.
void Animator::latch(double step_s, Yield yield) noexcept {
  Values& values = frame_.values;
  const double time_s =
      tape_ && !ports_.deck->setup().from_input ? tape_->time_s() : frame_.start_s;
  // The beat counts real time, which a tape that is paused or at another speed does not keep to.
  const bool is_off_speed = tape_ && !ports_.deck->setup().from_input && step_s > 0 &&
                            std::abs(ports_.deck->heard().speed - 1) > 0.1;
  if (is_off_speed || (tape_ && tape_->has_jumped()))
    tempo_.locate(frame_.start_s, time_s * frame_.beat_position.bpm / 60);
  // When a pass starts part way in, glides from earlier events should already have finished.
  const double glide_s = tape_ && step_s == 0 ? std::max(frame_.start_s, 0.0) : step_s;

  std::ranges::copy(rig_.rest(), values.begin());
  // Physics keeps the tape's pace, so that a pass at half speed is right at full speed.
  const double speed = tape_ ? std::abs(ports_.deck->heard().speed) : 0;
  const double moved_s = tape_ && tape_->has_jumped() ? 0 : step_s * (speed > 0 ? speed : 1);
  motion_stack_.animate({time_s, moved_s, tempo_.beat_position_at(frame_.start_s)}, values);
  frame_.key_time = motion_stack_.key_time();
  control_engine_.overrides().set_underlying(motion_stack_.animated(), values);
  control_engine_.apply(values, frame_.start_s, glide_s);
  handle_transport();
  if (tape_) std::ranges::copy(values, controller_values_.begin());
  add_automation(program_.automation, ports_.automation, rig_.params(), values);
  frame_.selection = control_engine_.selection();
  frame_.beat_position =
      tempo_.advance(frame_.start_s, rig_.params().spec(bpm).constrain(values[bpm]));
  if (frame_.beat_position.measured)
    control_engine_.overrides().glide(bpm, frame_.beat_position.bpm, 0);
  for (auto& [id, value] : frame_.unmodulated) value = values[id];
  followers_.add_to(values, note_signals(), step_s);
  oscillators_.add_to(values, time_s, frame_.beat_position);
  values[bpm] = static_cast<float>(frame_.beat_position.bpm);
  // Most parameters stay at their rest values, and need no check.
  const auto constrain = [&](ParamId id) {
    if (values[id] != rig_.rest()[id]) values[id] = rig_.params().spec(id).constrain(values[id]);
  };
  constrain(bpm);
  std::ranges::for_each(control_engine_.overrides().touched(), constrain);
  std::ranges::for_each(automated_, constrain);
  motion_stack_.stabilise(values);
  if (bodies_) bodies_->play(tape_.has_value(), frame_.unmodulated, values);
  motion_stack_.shape(values);
  notes_->add_to(values);
  if (!tape_)
    return motion_stack_.solve(moved_s, bodies_ ? bodies_->solver_weights() : SolverWeights(),
                               values, yield);

  TapeMixer& mixer = tape_->mixer();
  mixer.play(values, controller_values_, control_engine_.overrides(), step_s);
  if (bodies_) bodies_->play_over_tape(values);
  motion_stack_.solve(moved_s, mixer.solver_weights(), values, yield);
  mixer.accept(values);
}

void Animator::end_frame(const std::optional<FrameSpan>& frame_span) noexcept {
  if (frame_span) {
    frame_.number = frame_span->count;
    frame_.end_s = to_seconds(to_flicks(frame_.start_s) + frame_span->end - frame_span->start);
    refresh_clock_ = {};
    return;
  }
  if (const double refresh_hz = frame_.values[param_id("clock.refresh")];
      refresh_hz != refresh_clock_.refresh_hz)
    refresh_clock_ = {frame_.number, frame_.start_s, refresh_hz};
  frame_.end_s = refresh_clock_.start_s(frame_.number + 1);
}

}  // namespace animac
