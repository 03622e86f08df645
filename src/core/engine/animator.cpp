#include "core/engine/animator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/diagnostic.hpp"
#include "core/engine/piece.hpp"
#include "core/engine/program_lanes.hpp"
#include "core/motion/live/body_player.hpp"
#include "core/voice/note_player.hpp"

namespace animac {
namespace {

constexpr ParamId bpm = param_id("tempo.bpm");
constexpr double max_beats = 1e9;
constexpr int max_pulses_per_beat = 96;
constexpr double rounding_s = 1e-9;  // absorbs rounding in a frame's start time

SyncSource sync_source_of(const ControlCommand& pulse) noexcept {
  if (pulse.type == CommandType::tap) return SyncSource::tap;
  return pulse.is_midi_clock() ? SyncSource::midi_clock : SyncSource::pulses;
}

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

void Animator::receive(const Action& action, double time_s, bool was_played) noexcept
    ANIMAC_NONBLOCKING {
  close_frame();
  if (!was_played) press_keys(action);
  if (const auto* arm = std::get_if<Arm>(&action); arm != nullptr && tape_)
    tape_->mixer().arm(arm->id, arm->on);
  control_engine_.overrides().force_pickup = ports_.deck != nullptr && ports_.deck->setup().live;
  control_engine_.overrides().from_file = false;
  control_engine_.receive(action, time_s);
  handle_transport();
}

void Animator::handle_transport() noexcept {
  for (const auto& [command, time_s] : control_engine_.transport()) {
    if (command.type == CommandType::tap) tempo_.resume(time_s);
    if (command.type == CommandType::tap || command.type == CommandType::clock)
      tempo_.pulse(time_s, std::clamp(command.number, 1, max_pulses_per_beat),
                   sync_source_of(command));
    if ((command.type == CommandType::start || command.type == CommandType::locate) &&
        std::abs(command.amount) < max_beats)
      tempo_.locate(time_s, command.amount);
    if (command.type == CommandType::start || command.type == CommandType::resume)
      tempo_.resume(time_s);
    if (command.type == CommandType::stop) tempo_.stop(time_s);
    if (command.type == CommandType::clock && !control_engine_.overrides().from_file)
      last_clock_s_ = time_s;
    if (command.type == CommandType::fader) fader_move_.add(command);
    if (is_leaving_) continue;
    if (command.type == CommandType::record && ports_.record != nullptr)
      ports_.record->set_on(command.switch_state(ports_.record->is_on()));
    if (command.type >= CommandType::key && command.type <= CommandType::key_seek)
      handle_key_command(command);
    if (tape_ && has_show_tape())
      tape_->execute(command, time_s, frame_, control_engine_.selection().bone);
  }
  control_engine_.transport().clear();
}

// The thread that writes a key into the rig then releases the overrides, and steps the key time.
void Animator::handle_key_command(const ControlCommand& command) noexcept {
  constexpr ParamId run = param_id("keys.run");
  constexpr ParamId at = param_id("keys.at");
  ParamOverrides& overrides = control_engine_.overrides();
  const bool ran = overrides.total(run) >= 0.5;
  double time = ran && has_keys_ ? motion_stack_.key_time() : overrides.total(at);
  const double step = overrides.total(param_id("keys.step"));
  if (command.type == CommandType::key_seek && std::isfinite(command.amount)) time = command.amount;
  if (command.type == CommandType::keys_on) time += step;
  if (command.type == CommandType::keys_back) time = std::max(time - step, 0.0);

  const bool runs = command.type == CommandType::run_keys
                        ? command.switch_state(ran)
                        : command.type == CommandType::key && ran && has_keys_;
  const auto is_moved = [&](ParamId id) {
    return overrides.spec(id).is_pose() && !overrides.is_released(id);
  };
  // A first key with nothing in it will be refused, and must leave everything as it was.
  if (command.type != CommandType::key || has_keys_ ||
      std::ranges::any_of(overrides.touched(), is_moved)) {
    overrides.glide(run, runs ? 1 : 0, 0);
    if (!runs) overrides.glide(at, time, 0);
  }
  if (command.type != CommandType::key || !notifier_.has_room(overrides.touched().size() + 1))
    return;
  for (const ParamId id : overrides.touched()) {
    const ParamSpec& row = overrides.spec(id);
    const auto value =
        static_cast<float>(std::clamp<double>(overrides.total(id), row.limits.min, row.limits.max));
    if (is_moved(id))
      notifier_.post(ParamValue{id, row.kind == Kind::choice ? row.constrain(value) : value});
  }
  ControlCommand key = ControlCommand::switched(CommandType::key, runs);
  key.amount = static_cast<float>(time);
  notifier_.post(key);
}

// A MIDI file's times do not include the count-in or the latency.
double Animator::file_delay_s() const noexcept {
  return file_origin_s() + (ports_.deck != nullptr ? to_seconds(ports_.deck->delay()) : 0);
}

// It needs no pickup.
void Animator::play_sequence() noexcept {
  if (ports_.sequence == nullptr) return;
  const double late_s = file_delay_s();
  notes_->catch_up(frame_.start_s - late_s);
  const std::vector<TimedMidiMessage>& messages = ports_.sequence->messages;
  control_engine_.overrides().force_pickup = false;
  control_engine_.overrides().from_file = true;
  for (; next_message_ < messages.size() &&
         messages[next_message_].time_s + late_s <= frame_.start_s + rounding_s;
       ++next_message_) {
    control_engine_.receive(messages[next_message_].message,
                            messages[next_message_].time_s + late_s);
    handle_transport();
  }
}

void Animator::take_state_from(Animator& old, const StateMigration& migration) noexcept
    ANIMAC_NONBLOCKING {
  frame_.number = old.frame_.number;
  frame_.start_s = old.frame_.start_s;
  frame_.end_s = old.frame_.end_s;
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

void Animator::cue(double time_s) noexcept {
  if (!tape_) return;
  frame_.start_s = frame_.end_s = time_s - tape_->cue();
  tempo_.locate(frame_.start_s, tape_->time_s() * rig_.rest()[bpm] / 60);
}

// What a tape gives needs no frames before it, but what is played over it may.
bool Animator::needs_preroll() const noexcept {
  if (ports_.preroll == nullptr || !ports_.while_seeking || !has_show_tape()) return false;
  const DeckSetup& deck = ports_.deck->setup();
  const auto is_pose = [this](ParamId id) { return rig_.params().spec(id).is_pose(); };
  if (program_.armed.empty() && !deck.touch && std::ranges::none_of(program_.pinned, is_pose))
    return false;
  // Live, a glide or an envelope has settled before anyone can tell, and is not worth the wait.
  const bool is_fed = !deck.live && (ports_.sequence != nullptr || !program_.followers.empty());
  return is_fed || motion_stack_.is_stateful() || oscillators_.affects_timing();
}

// Another animator plays the tape up to the cued frame, and this one goes on from there.
void Animator::preroll() {
  Animator earlier(program_, {.sequence = ports_.sequence, .deck = ports_.preroll});
  const Frame& last = earlier.frame_;
  constexpr double slack_s = 1e-6;
  ports_.while_seeking();
  earlier.cue(to_seconds(ports_.preroll->setup().start));
  while (tape_ && last.end_s < tape_->time_s() - slack_s) {
    ports_.while_seeking();
    earlier.advance();
  }
  if (last.end_s == last.start_s || !tape_ || !earlier.tape_) return;

  const StateMigration migration(program_, program_, ProgramChangeKind::edit);
  tape_->continue_from(*earlier.tape_, migration);
  inherit_motion(earlier, migration);
  if (std::abs(last.end_s - frame_.end_s) > slack_s) {  // by a count-in, or another speed
    frame_.start_s = frame_.end_s - (last.end_s - last.start_s);
    return;
  }
  frame_.number = last.number;
  frame_.start_s = last.start_s;
  frame_.end_s = last.end_s;
  refresh_clock_ = earlier.refresh_clock_;
  tempo_ = earlier.tempo_;
}

void Animator::seek(double time_s) {
  if (!(time_s >= 0 && time_s <= max_time_s)) {
    throw UsageError(fmt::format("cannot go to {} s", time_s),
                     fmt::format("give a time from 0 to {:.0f} seconds", max_time_s));
  }
  if (tape_) {
    if (has_own_tape() && ports_.sound != nullptr) ports_.sound->skip_to(time_s);
    cue(time_s);
    if (needs_preroll()) preroll();
    return advance();
  }
  time_s += rounding_s;
  if (frame_.number < 0) advance();
  const bool fed = ports_.sequence != nullptr || ports_.sound != nullptr || own_sound() != nullptr;
  if (!fed && control_engine_.untouched() && !oscillators_.affects_timing() &&
      !motion_stack_.is_stateful() && !frame_.has_voice) {
    const double leap_s = time_s - frame_.end_s - echo_history_.needed_s();
    const auto skipped = static_cast<std::int64_t>(leap_s * refresh_clock_.refresh_hz) - 1;
    if (skipped > 0) {
      frame_.number += skipped;
      frame_.start_s = refresh_clock_.start_s(frame_.number);
      frame_.end_s = refresh_clock_.start_s(frame_.number + 1);
    }
  }
  while (frame_.end_s <= time_s) {
    if (ports_.while_seeking) ports_.while_seeking();
    if (ports_.sound != nullptr) ports_.sound->prefetch();
    if (own_sound() != nullptr) own_sound()->prefetch();
    advance();
  }
}

void Animator::follow(const HostTransport& host, double time_s) noexcept ANIMAC_NONBLOCKING {
  if (!std::isfinite(host.bpm) || !(std::abs(host.beats) < max_beats)) return;
  const Range limits = rig_.params().spec(bpm).limits;
  tempo_.follow(time_s, host.beats, std::clamp<double>(host.bpm, limits.min, limits.max),
                host.playing);
}

void Animator::locate(double time_s) noexcept ANIMAC_NONBLOCKING {
  refresh_clock_ = {0, 0, frame_.values[param_id("clock.refresh")]};
  const auto number = static_cast<std::int64_t>((time_s + rounding_s) * refresh_clock_.refresh_hz);
  frame_.number = number - 1;
  frame_.start_s = frame_.end_s = refresh_clock_.start_s(number);
}

// A show's tape sets the time itself, so with one the clock is saved but not restored.
void Animator::archive_timeline(StateArchive& state) {
  if (!(has_show_tape() && state.restores()) && state.open("clock")) {
    state(frame_.end_s, frame_.start_s, refresh_clock_.since_s, refresh_clock_.refresh_hz);
    state.bounded(frame_.number, -1, std::int64_t{1} << 40);
    state.bounded(refresh_clock_.since_frame, 0, std::int64_t{1} << 40);
    if (state.restores()) repair_clock();
  }
  if ((origin_s_ != 0 || state.visits_all()) && state.open("piece")) state(origin_s_);
  if (state.restores() && !(origin_s_ > 0 && origin_s_ <= max_time_s)) origin_s_ = 0;
  tempo_.archive(state);
  oscillators_.archive(state);
  followers_.archive(state);
  motion_stack_.archive(state);
  if (!tape_ || !has_show_tape()) return;
  // An instance is measured on the control thread, while the audio thread has the deck.
  Transport stand_in({}, 0);
  (state.measures() ? stand_in : ports_.deck->transport()).archive(state);
  tape_->mixer().archive(state);
}

// Every buffer is sized for the longest frame, so a damaged clock must not make a longer one.
void Animator::repair_clock() noexcept {
  const double longest_s = 1 / double{rig_.params().spec(param_id("clock.refresh")).limits.min};
  frame_.end_s = std::clamp(frame_.end_s, 0.0, max_time_s);
  frame_.start_s = std::clamp(frame_.start_s, frame_.end_s - longest_s - rounding_s, frame_.end_s);
  const bool is_valid =
      refresh_clock_.refresh_hz > 0 && std::abs(refresh_clock_.since_s) <= max_time_s &&
      std::abs(refresh_clock_.start_s(frame_.number + 1) - frame_.end_s) < rounding_s;
  if (!is_valid) refresh_clock_ = {};
}

void Animator::skip_files() {
  if (ports_.sequence != nullptr && frame_.number >= 0) {
    const std::vector<TimedMidiMessage>& messages = ports_.sequence->messages;
    const double time_s = frame_.start_s - file_origin_s();
    next_message_ =
        std::ranges::upper_bound(messages, time_s + rounding_s, {}, &TimedMidiMessage::time_s) -
        messages.begin();
    notes_->catch_up(time_s);
  }
  if (ports_.sound != nullptr) ports_.sound->skip_to(frame_.start_s);
  if (own_sound() != nullptr) own_sound()->skip_to(frame_.start_s - origin_s_);
}

Frame frame_at(const Program& program, double time_s, const EnginePorts& ports) {
  Animator animator(program, ports);
  animator.seek(time_s);
  return animator.frame();
}

}  // namespace animac
