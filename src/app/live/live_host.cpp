#include "app/live/live_host.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/message_format.hpp"
#include "devices/device_names.hpp"

namespace animac {

namespace {

// Blacks out the one frame that an engine may draw before it receives any event.
Program blacked_out(Program program) {
  program.rig.set_rest(param_id("beam.blackout"), 1);
  program.pinned.push_back(param_id("beam.blackout"));
  return program;
}

Program first_program(const Program& program, const PlayPlan& plan) {
  if (plan.saved_state) return blacked_out(restore_program(program, *plan.saved_state));
  return plan.blackout ? blacked_out(program) : program;
}

}  // namespace

static_assert(MidiHub::slots == max_midi_ports);

LiveHost::LiveHost(const ProgramRequest& request, const LoadedProgram& first, const PlayPlan& plan,
                   Ended ended)
    : backing_(backing_for(plan.tape, plan.backing)),
      devices_(plan, first.program),
      machine_(plan.tape, first.program, machine_setup(plan, first.program), messages_),
      engine_(first_program(first.program, plan), devices_.output(), machine_.start_s(),
              engine_ports(plan)),
      tracker_(make_tracker(plan, first.program)),
      ui_sender_(add_sender()),
      joystick_sender_(add_sender()),
      periodic_sender_(add_sender()),
      programs_(request, first, engine_, messages_),
      midi_learn_(engine_, programs_, messages_, add_copies()),
      osc_dispatcher_(engine_, plan.tape.record.has_value(), add_copies()),
      osc_(open_osc(plan)),
      midi_(midi_hooks(plan)),
      beam_(record_beam(plan)),
      has_unheard_sound_((plan.backing.sound || machine_.has_sound()) && plan.slow == 1 &&
                         !devices_.playback_rate_hz()),
      inputs_decided_(plan.backing.sound || machine_.has_sound()),
      periodic_thread_(prepare(plan)),
      disk_thread_([this] { service_disk(); }),
      tracker_thread_([this] { follow(); }, std::chrono::milliseconds(10)),
      playback_(
          beam_ ? static_cast<AudioSource&>(*beam_) : engine_, devices_.output_target(),
          hooks(std::move(ended)),
          plan.seconds ? std::optional(*plan.seconds + machine_.count_in_s()) : std::nullopt) {
  // A control change waits half a frame, on average, for the next frame to start.
  const double wait_s = 0.5 / first.program.rig.rest()[param_id("clock.refresh")];
  machine_.set_latency(std::max(playback_.latency_s(), monitor_latency_s_) + wait_s);
  started_ = true;
}

TapeMachine::Setup LiveHost::machine_setup(const PlayPlan& plan, const Program& program) const {
  const int wanted = plan.tape.input ? 0 : std::max(inputs_used(program), 2);
  return {.start_s = plan.start_s,
          .seconds = plan.seconds ? std::optional(*plan.seconds / plan.slow) : std::nullopt,
          .sound = plan.backing.sound,
          .playback_rate_hz = devices_.playback_rate_hz(),
          .live = true,
          .inputs = devices_.input_count(),
          .input_rate_hz = devices_.input_rate_hz(),
          .sound_inputs = plan.slow > 1 ? 0 : std::min(wanted, devices_.input_count())};
}

EnginePorts LiveHost::engine_ports(const PlayPlan& plan) {
  EnginePorts engine_ports =
      machine_.add_ports(backing_.engine_ports(devices_.playback_rate_hz(), plan.start_s));
  if (engine_ports.sound == nullptr && !machine_.has_sound()) {
    engine_ports.sound = devices_.inputs();
    if (devices_.playback_rate_hz() && !plan.tape.input)
      engine_ports.live_sound = devices_.monitor_inputs();
  }
  if (MonitorOutput* monitor_output = devices_.monitor_output())
    engine_ports.monitor_output = &monitor_output->resampler();
  engine_ports.notifications = &notifications_;
  return engine_ports;
}

std::unique_ptr<StateTracker> LiveHost::make_tracker(const PlayPlan& plan, const Program& program) {
  if (!plan.tracks_state && !plan.saved_state) return nullptr;
  auto tracker = std::make_unique<StateTracker>(engine_);
  if (plan.saved_state) tracker->restore(*plan.saved_state, program);
  return tracker;
}

Frame LiveHost::frame_of(ProgramInstance& instance) {
  const std::scoped_lock lock(frames_mutex_);
  return instance.latest_frame();
}

void LiveHost::follow() {
  if (!tracker_) return;
  try {
    const std::shared_ptr<ProgramInstance> playing = instance();
    tracker_->follow(playing, frame_of(*playing));
  } catch (const std::exception& error) {
    messages_.warn(error.what());
  }
}

SavedState LiveHost::saved_state() {
  follow();
  return tracker_->saved_state();
}

std::unique_ptr<BeamRecorder> LiveHost::record_beam(const PlayPlan& plan) {
  if (!plan.record_beam) return nullptr;
  const RecordingFormat format{devices_.output_target().rate_hz, engine_.channels(),
                               machine_.start_s(), "animac beam: " + to_string(setup().routing)};
  return std::make_unique<BeamRecorder>(engine_, *plan.record_beam, format, plan.tape.overwrite,
                                        messages_);
}

std::unique_ptr<OscInput> LiveHost::open_osc(const PlayPlan& plan) {
  if (!plan.osc) return nullptr;
  return std::make_unique<OscInput>(
      *plan.osc, [this](const OscMessage& message) { return osc_dispatcher_.receive(message); });
}

MidiHub::Hooks LiveHost::midi_hooks(const PlayPlan& plan) {
  std::vector<EventSender> senders;
  std::generate_n(std::back_inserter(senders), MidiHub::slots, [this] { return add_sender(); });
  return {.wanted =
              [this, named = plan.midi](const MidiPort& port) {
                return programs_.knows(port.name) || is_port_wanted(port, named);
              },
          .on_connect = [this](int slot,
                               const std::string& name) { programs_.connect_port(slot, name); },
          .on_disconnect =
              [this](const std::string& name) {
                messages_.warn(name == "animac:in"
                                   ? "JACK has gone; its MIDI is joined again when it returns"
                                   : name + " has gone; plug it in again to go on");
              },
          .receive =
              [this, senders](int slot, MidiMessage message) {
                message.port = static_cast<std::uint8_t>(slot);
                return senders[slot].push(Event{engine_.now(), message});
              },
          .serial = plan.serial,
          .on_error = [this](const std::string& trouble) { messages_.warn(trouble); }};
}

// The last steps before the device opens. Returns the periodic thread's task.
std::function<void()> LiveHost::prepare(const PlayPlan& plan) {
  const std::vector<std::string> open = midi_.names();
  for (const std::string& part : plan.midi) {
    const auto fits = [&](const std::string& name) {
      return port_matches(stable_name(part), name);
    };
    if (open.empty() || std::ranges::any_of(open, fits)) continue;
    std::vector<std::string> others;
    std::ranges::transform(midi_ports(), std::back_inserter(others), &MidiPort::name);
    messages_.warn(fmt::format("no MIDI port has {} in its name yet, plug it in{}", in_quotes(part),
                               others.empty() ? "" : ", or choose " + quoted_choices(others)));
  }
  for (const std::string& learn_target : plan.learn) {
    if (!midi_learn_.can_learn(learn_target))
      throw UsageError(std::vector{
          no_match_error(instance()->program().rig.params(), learn_target, {"--learn"})});
  }
  midi_learn_.set_targets(plan.learn);
  if (plan.blackout) ui_sender_.push(Event{0, ControlCommand{CommandType::blackout, 0, 1}});
  const bool uses_inputs =
      devices_.input_count() > 0 && (devices_.playback_rate_hz() || plan.tape.record);
  if (plan.tape.input || (!inputs_decided_ && (plan.input_device || uses_inputs))) open_inputs();
  if (MonitorOutput* monitor_output = devices_.monitor_output())
    monitor_latency_s_ = monitor_output->open();
  housekeeping();
  return [this] { housekeeping(); };
}

void LiveHost::open_inputs() {
  inputs_decided_ = true;
  devices_.open_inputs([this](std::span<const float> samples) { machine_.receive(samples); });
}

void LiveHost::open_joysticks() {
  const auto receive = [this](const JoystickEvent& move) {
    const Source source = move.is_button ? Source::button : Source::axis;
    const std::int64_t now = engine_.now();
    joystick_sender_.push(Event{
        now, ControlInput{.source = source,
                          .channel = static_cast<std::uint8_t>(move.joystick),
                          .number = move.number,
                          .position = position_at(
                              move.is_button ? move.level : (move.level + 1) / 2, source),
                          .time_s = static_cast<double>(now) / setup().rate_hz / setup().slow}});
  };
  joysticks_ = std::make_unique<Joysticks>(
      Joysticks::Hooks{receive, [this](const std::string& payload) { messages_.info(payload); }});
}

void LiveHost::service_disk() {
  try {
    backing_.prefetch();
    machine_.feed_deck();
    if (const std::optional<double> time_s = machine_.next_rig_time())
      programs_.follow_tape(*time_s);
    if (started_) machine_.record(engine_);
  } catch (const std::exception& error) {
    messages_.warn(error.what());
  }
}

void LiveHost::housekeeping() {
  try {
    handle_notifications();
    midi_learn_.service();
    if (rounds_++ % 8 != 0) return;
    if (const std::optional<std::string> device = devices_.take_stopped_device())
      messages_.warn(fmt::format(
          "the sound on \"{}\" has stopped; to take it again, quit and `animac play --resume`",
          *device));
    programs_.reload_if_saved();
    const ProgramManager::Status status = programs_.status();
    if (!joysticks_ &&
        (status.has_joystick || (Joysticks::are_supported() && midi_learn_.waiting())))
      open_joysticks();
    if (!inputs_decided_ && (status.listens || machine_.wants_inputs())) open_inputs();
  } catch (const std::exception& error) {
    messages_.warn(error.what());
  }
}

void LiveHost::handle_notifications() {
  for (Notification notification; notifications_.pop({&notification, 1}) == 1;) {
    if (const auto* control_input = std::get_if<ControlInput>(&notification.payload))
      midi_learn_.receive(*control_input);
    if (const auto* setting = std::get_if<ParamValue>(&notification.payload))
      stored_.push_back(*setting);
    if (const auto* command = std::get_if<ControlCommand>(&notification.payload);
        command != nullptr && command->type == CommandType::store) {
      programs_.save_stored_scene(notification.generation, command->number,
                                  std::exchange(stored_, {}));
    } else if (command != nullptr && command->type == CommandType::key) {
      save_keyframe({engine_.program_of(notification.generation), notification.generation, *command,
                     std::exchange(stored_, {})});
    } else if (command != nullptr) {
      programs_.handle_command(*command);
    }
    if (const auto* feedback = std::get_if<Feedback>(&notification.payload)) {
      for (int slot = 0; slot < MidiHub::slots; ++slot) {
        if (PortSet(feedback->ports)[slot]) midi_.send(slot, feedback->message);
      }
    }
  }
}

void LiveHost::save_keyframe(KeyframeRequest press) {
  if (!press.program) return;
  if (const std::scoped_lock lock(keys_mutex_); keyframe_requests_)
    return keyframe_requests_->push_back(std::move(press));
  programs_.save_keyframe(press);
  for (const Action& action : press.follow_up_actions())
    periodic_sender_.push(Event{engine_.now(), action, press.generation});
}

std::vector<KeyframeRequest> LiveHost::take_keyframe_requests() {
  const std::scoped_lock lock(keys_mutex_);
  return std::exchange(keyframe_requests_, std::vector<KeyframeRequest>())
      .value_or(std::vector<KeyframeRequest>());
}

Playback::Hooks LiveHost::hooks(Ended ended) {
  const auto darken = [this] {
    engine_.fade_out();
    return engine_.is_dark();
  };
  // Not left to the destructor, which a stuck view may never reach: a JACK client that ends
  // without closing stalls the server for everyone else.
  const auto close = [this, ended = std::move(ended)](const std::string& error) {
    periodic_thread_.stop();
    tracker_thread_.stop();
    handle_notifications();  // a scene may have been stored at the last moment
    joysticks_.reset();
    disk_thread_.stop();
    if (beam_) beam_->finish();
    machine_.finish(engine_);
    midi_.close();
    devices_.close();
    programs_.close_videos();
    if (ended) ended(error);
  };
  return {darken, close};
}

}  // namespace animac
