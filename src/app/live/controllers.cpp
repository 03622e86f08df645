#include "app/live/controllers.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "devices/device_names.hpp"

namespace animac {

static_assert(MidiHub::slots == max_midi_ports);

Controllers::Controllers(const PlayPlan& plan, SharedProcessor& processor, ProgramManager& programs,
                         MessageQueue& messages)
    : processor_(processor),
      programs_(programs),
      messages_(messages),
      named_(plan.midi),
      port_sender_(processor.add_sender()),
      joystick_sender_(processor.add_sender()),
      midi_learn_(processor, programs, messages),
      osc_dispatcher_(processor, plan.tape.record.has_value()),
      osc_(plan.osc ? std::make_unique<OscInput>(
                          *plan.osc, std::bind_front(&OscDispatcher::receive, &osc_dispatcher_))
                    : nullptr),
      midi_(midi_hooks(plan)) {}

bool Controllers::is_wanted(const MidiPort& port) const {
  return programs_.knows(port.name) || is_port_wanted(port, named_);
}

void Controllers::mute_unwanted() {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const auto port = opened_.find(slots_[slot]);
    const bool is_muted = port != opened_.end() && !is_wanted(port->second);
    if (!is_muted_[slot].exchange(is_muted) && is_muted) end_notes_of(slot);
  }
}

// Their note offs will never come. A note may still be on its way.
void Controllers::end_notes_of(std::size_t slot) {
  const std::int64_t sample = std::max(processor_.now(), processor_.note_clock().latest());
  port_sender_.push(Event{sample, NotesOff{static_cast<int>(slot)}});
}

MidiHub::Hooks Controllers::midi_hooks(const PlayPlan& plan) {
  std::array<EventQueue*, MidiHub::slots> senders{};
  std::ranges::generate(senders, [this] { return &processor_.add_sender(); });
  return {.wanted =
              [this](const MidiPort& port) {
                const std::scoped_lock lock(ports_mutex_);
                if (is_wanted(port)) opened_[port.name] = port;
                return is_wanted(port);
              },
          .on_connect =
              [this](int slot, const std::string& name) {
                programs_.connect_port(slot, name);
                const std::scoped_lock lock(ports_mutex_);
                slots_.at(slot) = name;
                mute_unwanted();
              },
          .on_disconnect =
              [this](const std::string& name) {
                messages_.warn(name == "animac:in"
                                   ? "JACK has gone; its MIDI is joined again when it returns"
                                   : name + " has gone; plug it in again to go on");
                const std::scoped_lock lock(ports_mutex_);
                for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
                  if (slots_[slot] == name) end_notes_of(slot);
                }
              },
          .receive =
              [this, senders](int slot, MidiMessage message, double ahead_s) {
                message.port = static_cast<std::uint8_t>(slot);
                const bool is_note =
                    message.kind() == midi::note_on || message.kind() == midi::note_off;
                const std::int64_t sample =
                    is_note ? processor_.note_sample(ahead_s) : processor_.now();
                return is_muted_[slot] || senders[slot]->push(Event{sample, message});
              },
          .serial = plan.serial,
          .on_error = [this](const std::string& error) { messages_.warn(error); }};
}

void Controllers::configure(const PlayPlan& plan) {
  {
    const std::scoped_lock lock(ports_mutex_);
    named_ = plan.midi;
    mute_unwanted();
  }
  const std::vector<std::string> open = midi_.names();
  for (const std::string& part : plan.midi) {
    const auto fits = [&](const std::string& name) {
      return port_matches(stable_name(part), name);
    };
    if (open.empty() || std::ranges::any_of(open, fits)) continue;
    std::vector<std::string> others;
    std::ranges::transform(midi_ports(), std::back_inserter(others), &MidiPort::name);
    if (std::ranges::any_of(others, fits)) continue;  // the next scan opens it
    messages_.warn(fmt::format("no MIDI port has {} in its name yet, plug it in{}", in_quotes(part),
                               others.empty() ? "" : ", or choose " + quoted_choices(others)));
  }
  for (const std::string& learn_target : plan.learn) {
    if (!midi_learn_.can_learn(learn_target))
      throw UsageError(std::vector{no_match_error(processor_.instance()->program().rig.params(),
                                                  learn_target, {"--learn"})});
  }
  midi_learn_.set_targets(plan.learn);
}

void Controllers::open_joysticks(bool has_control) {
  if (joysticks_ || !(has_control || (Joysticks::are_supported() && midi_learn_.waiting()))) return;
  const auto receive = [this](const JoystickEvent& move) {
    const Source source = move.is_button ? Source::button : Source::axis;
    const float level = move.is_button ? move.level : (move.level + 1) / 2;
    joystick_sender_.push(
        Event{processor_.now(), ControlInput{.source = source,
                                             .channel = static_cast<std::uint8_t>(move.joystick),
                                             .number = move.number,
                                             .position = position_at(level, source)}});
  };
  joysticks_ = std::make_unique<Joysticks>(
      Joysticks::Hooks{receive, [this](const std::string& text) { messages_.info(text); }});
}

void Controllers::close() noexcept {
  joysticks_.reset();
  midi_.close();
}

}  // namespace animac
