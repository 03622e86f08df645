#include "app/playback/saved_state.hpp"

#include "core/deck/lanes.hpp"

namespace animac {
namespace {

int restore_scene(const SavedState& saved_state) {
  return std::clamp(saved_state.selection.scene, 1, max_scenes);
}

std::vector<ParamValue> overrides_to_restore(bool add, const SavedState& saved_state,
                                             const Rig& rig) {
  std::vector<ParamValue> settings;
  std::vector<bool> is_set(rig.params().size());
  for (const SavedState::Override& item : saved_state.overridden) {
    const std::vector<ParamId> ids = rig.params().match(item.path);
    if (item.adds != add || ids.size() != 1 || is_set[ids[0]]) continue;
    is_set[ids[0]] = true;
    settings.push_back({ids[0], static_cast<float>(item.value)});
  }
  return settings;
}

ControlCommand switched(CommandType type, bool on) { return {type, 0, on ? 1 : -1}; }
ControlCommand with_amount(CommandType type, double amount) {
  return {type, 0, 1, static_cast<float>(amount)};
}

void set_transport(const TapeStatus& tape, RestoreActions& actions) {
  actions.first.insert(actions.first.end(), {with_amount(CommandType::speed, tape.speed),
                                             with_amount(CommandType::loop_start, tape.loop_from_s),
                                             with_amount(CommandType::loop_end, tape.loop_to_s),
                                             switched(CommandType::loop, tape.looping),
                                             switched(CommandType::play, tape.rolling),
                                             with_amount(CommandType::seek, tape.time_s)});
}

// Changes only the bones whose arming differs, since the flags may have armed just part of a bone.
void set_arming(const Rig& rig, const SavedState& saved_state, const Frame& now,
                RestoreActions& actions) {
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const bool is_armed = std::ranges::count(saved_state.armed, rig.bones()[bone].name) > 0;
    if (is_armed == (now.armed[bone] != 0)) continue;
    for (const ParamId id : values_of_bone(bone)) actions.first.emplace_back(Arm{id, is_armed});
  }
  const TapeStatus& tape = saved_state.clock.tape;
  if (tape.camera_armed != now.tape.camera_armed) {
    for (const ParamId id : rig.params().match("camera.*"))
      actions.first.emplace_back(Arm{id, tape.camera_armed});
  }
  actions.first.emplace_back(
      switched(CommandType::touch, false));  // or the overrides would be armed
  actions.second.emplace_back(switched(CommandType::touch, tape.touch));
}

// Key time counts from the show's start, unless the keys were stopped or the rig was changed.
void set_keys(const Program& program, const SavedState::Clock& clock, const Frame& now,
              RestoreActions& actions) {
  constexpr ParamId run = param_id("keys.run");
  const bool runs_alike = clock.keys_run == (now.values[run] != 0);
  if (runs_alike && (program.motion.keys.empty() || std::abs(clock.key_time - now.key_time) < 1e-3))
    return;
  // Stopping and starting them takes three frames.
  const double rate = now.values[param_id("keys.speed")] *
                      (now.values[param_id("keys.tempo")] != 0 ? now.beat_position.bpm / 60 : 1);
  const double time = clock.key_time + (clock.keys_run ? 3 * (now.end_s - now.start_s) * rate : 0);
  actions.first.emplace_back(SetValue{run, 0});
  actions.first.emplace_back(SetValue{param_id("keys.at"), static_cast<float>(time)});
  if (clock.keys_run) actions.second.emplace_back(SetValue{run, 1});
}

}  // namespace

Program restore_program(Program program, const SavedState& saved_state) {
  program.scenes.push_back({.number = restore_scene(saved_state),
                            .settings = overrides_to_restore(false, saved_state, program.rig),
                            .time_s = 0});
  program.motion.springs.clear();
  program.motion.flocks.clear();
  program.motion.steers.clear();
  return program;
}

RestoreActions restore_actions(const Program& program, const SavedState& saved_state,
                               const Frame& now) {
  const SavedState::Clock& clock = saved_state.clock;
  RestoreActions actions;
  actions.first.emplace_back(ControlCommand{CommandType::scene, restore_scene(saved_state)});
  if (saved_state.selection.scene == 0)
    actions.first.emplace_back(ControlCommand{CommandType::morph});  // no scene
  for (const auto [id, amount] : overrides_to_restore(true, saved_state, program.rig))
    actions.first.emplace_back(Nudge{id, amount});
  actions.first.emplace_back(ControlCommand{CommandType::bone, saved_state.selection.bone});
  actions.second.emplace_back(
      ControlCommand{CommandType::bank, saved_state.selection.bank});  // maybe a controller's

  if (!clock.tape.present)
    actions.first.emplace_back(with_amount(CommandType::locate, clock.beats));
  if (!clock.beats_run) actions.first.emplace_back(ControlCommand{CommandType::stop});
  if (clock.tape.present) {
    set_transport(clock.tape, actions);
    set_arming(program.rig, saved_state, now, actions);
  } else {
    set_keys(program, clock, now, actions);
    if (clock.recording) actions.second.emplace_back(switched(CommandType::record, true));
  }
  return actions;
}

}  // namespace animac
