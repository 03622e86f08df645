#include "core/control/control_engine.hpp"

#include <cmath>
#include <utility>

#include "core/base/machine_control.hpp"

namespace animac {
namespace {

constexpr ParamId blackout = param_id("beam.blackout");
constexpr double release_smooth_s = 0.05;
constexpr float fast_forward_s = 5;

// Counts from 1, and wraps.
int stepped(int number, int steps, int count) noexcept {
  return count > 0 ? ((number - 1 + steps) % count + count) % count + 1 : number;
}

// A jog wheel steps by frames. A speed knob spans -2 to 2, with a detent at 1.
ControlCommand turned(CommandType type, const Binding& binding,
                      const ControlInput& input) noexcept {
  if (binding.control().is_encoder()) {
    const int ticks = binding.ticks_of(input);
    if (ticks == 0) return {CommandType::skip};
    if (type == CommandType::fader) return {type, ticks};
    if (type == CommandType::scrub) return {CommandType::next_frame, ticks};
    return {ticks > 0 ? CommandType::faster : CommandType::slower};
  }
  const auto normalized = static_cast<float>(binding.normalized_input(input));
  if (type != CommandType::speed) return {.type = type, .amount = normalized};
  const float speed = 4 * normalized - 2;
  return {.type = type, .amount = std::abs(speed - 1) < 0.08F ? 1 : speed};
}

}  // namespace

ControlEngine::ControlEngine(const Rig& rig, std::vector<Control> controls,
                             const std::vector<Scene>& scenes, NotificationSender notifier)
    : rig_(rig),
      notifications_(notifier.queue),
      notifier_(notifier),
      patch_(std::move(controls)),
      overrides_(rig),
      scenes_(rig, scenes) {
  selection_.banks = patch_.banks();
}

void ControlEngine::receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING {
  const auto is_valid_target = [&](ParamId id, float number = 0) {
    return id < rig_.params().size() && std::isfinite(number);
  };
  if (const auto* message = std::get_if<MidiMessage>(&action)) handle_midi(*message, time_s);
  if (const auto* input = std::get_if<ControlInput>(&action)) play({input, 1});
  if (const auto* command = std::get_if<ControlCommand>(&action)) execute(*command, time_s);
  if (const auto* set = std::get_if<SetValue>(&action);
      set != nullptr && is_valid_target(set->id, set->value)) {
    overrides_.replace(set->id, set->value, set->smooth_s);
  }
  if (const auto* nudge = std::get_if<Nudge>(&action);
      nudge != nullptr && is_valid_target(nudge->id, nudge->amount)) {
    overrides_.nudge(nudge->id, nudge->amount);
  }
  if (const auto* release = std::get_if<Release>(&action);
      release != nullptr && is_valid_target(release->id)) {
    overrides_.glide(release->id, std::nullopt, release_smooth_s);
  }
}

void ControlEngine::process_audio(const AudioBlock& block) noexcept ANIMAC_NONBLOCKING {
  play(cv_inputs_.process_audio(block, patch_.cv_inputs()));
}

void ControlEngine::handle_midi(const MidiMessage& message, double time_s) noexcept {
  switch (message.kind()) {
    case midi::clock:
      // Two clocks at once would double the tempo, so the first is used until it stops.
      if (message.port != clock_.command.number && std::abs(time_s - clock_.time_s) < 1) return;
      clock_ = {{.number = message.port}, time_s};
      return execute(ControlCommand::midi_clock(), time_s);
    case midi::start:
      return execute({CommandType::start}, time_s);
    case midi::stop:
      return execute({CommandType::stop}, time_s);
    case midi::resume:
      return execute({CommandType::resume}, time_s);
    case midi::time_code:
      return execute(ControlCommand::time_code(message.data1, message.data2), time_s);
    case midi::song_position:  // in semiquavers
      return execute({.type = CommandType::locate,
                      .amount = static_cast<float>(128 * message.data2 + message.data1) / 4},
                     time_s);
    case midi::machine_control:
      return handle_machine_control(message, time_s);
    default:
      if (MidiDecoder::is_reset(message)) return handle_reset(message, time_s);
      return play(decoder_.decode(message, time_s));
  }
}

// Sequencers send these whenever they stop, so nothing is learned from them. Where a map binds the
// number, it is a knob like any other.
void ControlEngine::handle_reset(const MidiMessage& message, double time_s) noexcept {
  const bool was_learning = std::exchange(learning_, false);
  const std::span<const ControlInput> inputs = decoder_.decode(message, time_s);
  bool is_bound = false;
  patch_.for_each_binding(inputs.front(), [&](const Binding&) { is_bound = true; });
  play(is_bound ? inputs : decoder_.release(message, time_s));
  learning_ = was_learning;
}

void ControlEngine::handle_machine_control(const MidiMessage& message, double time_s) noexcept {
  const auto record = [&](bool on) {
    punched_in_ = on;
    execute(ControlCommand::switched(CommandType::record, on), time_s);
  };
  switch (static_cast<MachineCommand>(message.data1)) {
    case MachineCommand::stop:
      if (punched_in_) record(false);
      [[fallthrough]];
    case MachineCommand::pause:
      return execute(ControlCommand::switched(CommandType::play, false), time_s);
    case MachineCommand::record_strobe:
      record(true);
      [[fallthrough]];
    case MachineCommand::play:
    case MachineCommand::deferred_play:
      // Not `play`, which would wrap to the start when the sender is past the tape's end.
      return execute({CommandType::resume}, time_s);
    case MachineCommand::record_exit:
      return record(false);
    case MachineCommand::rewind:
      return execute({CommandType::rewind}, time_s);
    case MachineCommand::fast_forward:
      return execute({.type = CommandType::skip, .amount = fast_forward_s}, time_s);
    case MachineCommand::step:
      if (const int frames = message.data2 % 64; frames > 0)
        execute({CommandType::next_frame, message.data2 < 64 ? frames : -frames}, time_s);
      return;
    default:
      return;
  }
}

void ControlEngine::play(std::span<const ControlInput> inputs) noexcept {
  for (const ControlInput& input : inputs) {
    const bool is_learning = learning_ && !is_cv_input(input.source);
    if (is_learning) notifier_.post(input);
    const Selection selection =
        selection_;  // a button that changes the bank does not then act in that one too
    patch_.for_each_binding(input, [&](Binding& binding) {
      const Control& control = binding.control();
      if ((is_learning || !selection.enables(control)) && !binding.is_release(input))
        return binding.observe(input);
      if (!control.command) return binding.play(input, overrides_);
      press(binding, *control.command, input);
      binding.observe(input);
    });
  }
}

int ControlEngine::count_of(CommandType type) const noexcept {
  if (type == CommandType::bank) return selection_.banks;
  return type == CommandType::bone ? static_cast<int>(rig_.bones().size()) : scenes_.highest();
}

// A command with no number takes one from its knob.
void ControlEngine::press(Binding& binding, ControlCommand command,
                          const ControlInput& input) noexcept {
  if (command.type == CommandType::morph) {
    command.amount =
        static_cast<float>(binding.control().output_at(binding.normalized_input(input)));
    // After the scene at one end has been recalled, the fader must pick up at that end.
    const bool is_at_an_end =
        selection_.scene == command.number || selection_.scene == command.to_scene();
    const float end = selection_.scene == command.to_scene() ? 1 : 0;
    if (binding.control().takeover != Takeover::jump && is_at_an_end &&
        std::abs(command.amount - end) > pickup_tolerance)
      return;
  } else if (is_continuous(command.type)) {
    command = turned(command.type, binding, input);
  } else if (!takes_number(command.type) || command.number > 0) {
    if (!binding.is_press(input)) return;
  } else if (input.source == Source::any_program) {
    command.number = input.position + 1;
  } else {
    const int count = count_of(command.type);
    const int now = selection_.number_of(command.type);
    command.number =
        binding.control().is_encoder()
            ? stepped(now, binding.ticks_of(input), count)
            : std::min(1 + static_cast<int>(binding.normalized_input(input) * count), count);
    if (command.number == now) return;
  }
  execute(command, input.time_s);
}

void ControlEngine::execute(const ControlCommand& command, double time_s) noexcept {
  const auto pick = [&](int& number, CommandType type) {
    if (command.number >= 1 && command.number <= count_of(type)) number = command.number;
  };
  const auto morph_time_s = [&] { return std::max(overrides_.total(param_id("morph.time")), 0.0); };
  switch (command.type) {
    case CommandType::scene:
      if (!scenes_.has(command.number)) break;
      scenes_.recall(selection_.scene = command.number, morph_time_s(), overrides_);
      fader_.reset();
      break;
    case CommandType::store:
      if (is_leaving_) break;
      scenes_.store(command.number, overrides_, notifier_);
      pick(selection_.scene, CommandType::scene);
      break;
    case CommandType::morph:
      if (!(command.amount >= 0 && command.amount <= 1)) break;
      fader_ = command;
      selection_.scene = 0;
      break;
    case CommandType::neutral:
      scenes_.neutral(morph_time_s(), overrides_);
      selection_.scene = 0;
      fader_.reset();
      break;
      // clang-format off
    case CommandType::blackout:      overrides_.glide(blackout, command.switch_state(overrides_.total(blackout) >= 0.5) ? 1 : 0, 0); break;
    case CommandType::bank:          pick(selection_.bank, CommandType::bank); break;
    case CommandType::next_bank:     selection_.bank = stepped(selection_.bank, 1, selection_.banks); break;
    case CommandType::previous_bank: selection_.bank = stepped(selection_.bank, -1, selection_.banks); break;
    case CommandType::bone:          pick(selection_.bone, CommandType::bone); break;
    case CommandType::next_bone:     selection_.bone = stepped(selection_.bone, 1, count_of(CommandType::bone)); break;
    case CommandType::previous_bone: selection_.bone = stepped(selection_.bone, -1, count_of(CommandType::bone)); break;
    case CommandType::learn:         learning_ = command.number != 0; break;
    case CommandType::none:          break;
    // clang-format on
    case CommandType::rig:
    case CommandType::next_rig:
    case CommandType::previous_rig:
      if (!overrides_.from_file) notifier_.post(command);  // the show player reads a file ahead
      break;
    default:
      transport_.push_back({command, time_s});
      break;
  }
}

double ControlEngine::led_value(const Binding& binding) const noexcept {
  const std::optional<ControlCommand>& command = binding.control().command;
  if (!command) return binding.normalized(overrides_);
  if (command->type == CommandType::blackout) return overrides_.total(blackout) < 0.5 ? 0 : 1;
  if (command->type == CommandType::arm) {
    const std::size_t bone = (command->number > 0 ? command->number : selection_.bone) - 1;
    return bone < armed_.size() ? armed_[bone] : 0;
  }
  if (led_states_[static_cast<std::size_t>(command->type)]) return 1;
  return command->number > 0 && command->number == selection_.number_of(command->type) ? 1 : 0;
}

void ControlEngine::apply(Values& values, double time_s, double step_s) noexcept
    ANIMAC_NONBLOCKING {
  play(decoder_.flush_expired(time_s));
  play(cv_inputs_.changes(time_s));
  if (const auto fader = std::exchange(fader_, std::nullopt))
    scenes_.blend(fader->number, fader->to_scene(), fader->amount, overrides_);
  overrides_.apply(values, step_s);
  patch_.update_leds(selection_, notifier_,
                     [this](const Binding& binding) { return led_value(binding); });
}

void ControlEngine::set_leaving(bool is_leaving) noexcept {
  is_leaving_ = is_leaving;
  notifier_.queue = is_leaving ? nullptr : notifications_;
}

void ControlEngine::take_state_from(ControlEngine& old, bool same_figure) noexcept {
  std::swap(decoder_, old.decoder_);
  clock_ = old.clock_;
  learning_ = old.learning_;
  punched_in_ = old.punched_in_;
  led_states_ = old.led_states_;
  cv_inputs_.migrate_from(old.cv_inputs_, same_figure);
  if (!same_figure) return;
  selection_.bank = std::min(old.selection_.bank, selection_.banks);
  selection_.bone = std::max(std::min(old.selection_.bone, count_of(CommandType::bone)), 1);
  selection_.scene = old.selection_.scene;
  fader_ = old.fader_;
}

void ControlEngine::archive(StateArchive& state) {
  overrides_.archive(state);
  patch_.archive(state);
  if (!state.open("selection")) return;
  state.bounded(selection_.bank, 1, selection_.banks);
  state.bounded(selection_.bone, 1, std::max(count_of(CommandType::bone), 1));
  state.bounded(selection_.scene, 0, max_scenes);
}

}  // namespace animac
