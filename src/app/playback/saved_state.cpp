#include "app/playback/saved_state.hpp"

#include "core/deck/lanes.hpp"

namespace animac {
namespace {

int opening_scene(const Bookmark& bookmark) {
  return std::clamp(bookmark.cursor.scene, 1, max_scenes);
}

std::vector<Setting> hands_that(bool add, const Bookmark& bookmark, const Rig& rig) {
  std::vector<Setting> settings;
  std::vector<bool> is_set(rig.params().size());
  for (const Bookmark::Hand& hand : bookmark.hands) {
    const std::vector<ParamId> ids = rig.params().match(hand.path);
    if (hand.adds != add || ids.size() != 1 || is_set[ids[0]]) continue;
    is_set[ids[0]] = true;
    settings.push_back({ids[0], static_cast<float>(hand.value)});
  }
  return settings;
}

Order switched(Verb verb, bool on) { return {verb, 0, on ? 1 : -1}; }
Order dialled(Verb verb, double amount) { return {verb, 0, 1, static_cast<float>(amount)}; }

void set_transport(const TapeStatus& tape, OpeningActions& actions) {
  actions.first.insert(
      actions.first.end(),
      {dialled(Verb::speed, tape.speed), dialled(Verb::loop_start, tape.loop_from_s),
       dialled(Verb::loop_end, tape.loop_to_s), switched(Verb::loop, tape.looping),
       switched(Verb::play, tape.rolling), dialled(Verb::seek, tape.time_s)});
}

// Only where it differs, since the flags may have armed just a part of a bone.
void set_arming(const Rig& rig, const Bookmark& bookmark, const Frame& now,
                OpeningActions& actions) {
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    const bool is_armed = std::ranges::count(bookmark.armed, rig.bones()[bone].name) > 0;
    if (is_armed == (now.armed[bone] != 0)) continue;
    for (const ParamId id : values_of_bone(bone)) actions.first.emplace_back(Arm{id, is_armed});
  }
  const TapeStatus& tape = bookmark.clock.tape;
  if (tape.camera_armed != now.tape.camera_armed) {
    for (const ParamId id : rig.params().match("camera.*"))
      actions.first.emplace_back(Arm{id, tape.camera_armed});
  }
  actions.first.emplace_back(switched(Verb::touch, false));  // or the hands would arm their values
  actions.second.emplace_back(switched(Verb::touch, tape.touch));
}

// They count from the show's start, unless someone has stopped them or changed the rig.
void set_keys(const Act& act, const Bookmark::Clock& clock, const Frame& now,
              OpeningActions& actions) {
  constexpr ParamId run = param_id("keys.run");
  const bool runs_alike = clock.keys_run == (now.values[run] != 0);
  if (runs_alike && (act.moves.keys.empty() || std::abs(clock.key_time - now.key_time) < 1e-3))
    return;
  // Stopping and starting them takes three frames.
  const double rate = now.values[param_id("keys.speed")] *
                      (now.values[param_id("keys.tempo")] != 0 ? now.bar.bpm / 60 : 1);
  const double time = clock.key_time + (clock.keys_run ? 3 * (now.end_s - now.start_s) * rate : 0);
  actions.first.emplace_back(SetValue{run, 0});
  actions.first.emplace_back(SetValue{param_id("keys.at"), static_cast<float>(time)});
  if (clock.keys_run) actions.second.emplace_back(SetValue{run, 1});
}

}  // namespace

Act opening_act(Act act, const Bookmark& bookmark) {
  act.scenes.push_back({.number = opening_scene(bookmark),
                        .settings = hands_that(false, bookmark, act.rig),
                        .time_s = 0});
  act.moves.springs.clear();
  act.moves.flocks.clear();
  act.moves.steers.clear();
  return act;
}

OpeningActions opening_actions(const Act& act, const Bookmark& bookmark, const Frame& now) {
  const Bookmark::Clock& clock = bookmark.clock;
  OpeningActions actions;
  actions.first.emplace_back(Order{Verb::scene, opening_scene(bookmark)});
  if (bookmark.cursor.scene == 0) actions.first.emplace_back(Order{Verb::morph});  // between none
  for (const auto [id, amount] : hands_that(true, bookmark, act.rig))
    actions.first.emplace_back(Nudge{id, amount});
  actions.first.emplace_back(Order{Verb::bone, bookmark.cursor.bone});
  actions.second.emplace_back(Order{Verb::bank, bookmark.cursor.bank});  // a controller's, maybe

  if (!clock.tape.present) actions.first.emplace_back(dialled(Verb::locate, clock.beats));
  if (!clock.beats_run) actions.first.emplace_back(Order{Verb::stop});
  if (clock.tape.present) {
    set_transport(clock.tape, actions);
    set_arming(act.rig, bookmark, now, actions);
  } else {
    set_keys(act, clock, now, actions);
    if (clock.recording) actions.second.emplace_back(switched(Verb::record, true));
  }
  return actions;
}

}  // namespace animac
