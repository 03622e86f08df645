// What the animator is told between frames: by controllers, clocks and a host's transport.

#include <algorithm>

#include "core/engine/animator.hpp"

namespace animac {
namespace {

constexpr double max_beats = 1e9;
constexpr int max_pulses_per_beat = 96;

SyncSource sync_source_of(const ControlCommand& pulse) noexcept {
  if (pulse.type == CommandType::tap) return SyncSource::tap;
  return pulse.is_midi_clock() ? SyncSource::midi_clock : SyncSource::pulses;
}

}  // namespace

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

void Animator::follow(const HostTransport& host, double time_s) noexcept ANIMAC_NONBLOCKING {
  if (!std::isfinite(host.bpm) || !(std::abs(host.beats) < max_beats)) return;
  const Range limits = rig_.params().spec(param_id("tempo.bpm")).limits;
  tempo_.follow(time_s, host.beats, std::clamp<double>(host.bpm, limits.min, limits.max),
                host.playing);
}

}  // namespace animac
