#include "core/motion/motion_spec.hpp"

#include "core/motion/clips/clip_player.hpp"
#include "core/motion/locomotion/learned_gait.hpp"

namespace animac {
namespace {

std::vector<ParamId> each_once(std::vector<ParamId> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace

Cycle cycle_of(const Keyframes& keys, const Values& values) noexcept {
  if (values[param_id("keys.loop")] == 0) return {};
  const double length = values[param_id("keys.length")];
  return length > 0 ? Cycle{length, true} : Cycle{keys.last_time(), false};
}

std::optional<double> length_s(const Rig& rig, const MotionSpec& motion) {
  const Values& rest = rig.rest();
  const double beat_s = 60.0 / rest[param_id("tempo.bpm")];
  double longest = motion.script_player ? motion.script_player->length_s : 0;
  const auto count = [&](double length, double speed) {
    if (speed != 0) longest = std::max(longest, length / std::abs(speed));
  };
  const double unit_s = rest[param_id("keys.tempo")] != 0 ? beat_s : 1;
  const double speed = rest[param_id("keys.speed")] * rest[param_id("keys.run")] / unit_s;
  count(std::max(motion.keys.last_time(), cycle_of(motion.keys, rest).length), speed);
  for (const PartKeys& part : motion.part_keys) count(part.keys.last_time(), speed * part.speed);
  for (std::size_t i = 0; i < motion.clips.size(); ++i) {
    const auto ids = rig.params().ids<spec::clip_rows>(i);
    const double beats = rest[ids["clip.*.beats"]];
    if (motion.clips[i].fit.analysis && motion.steers.empty()) {
      count(beats > 0 ? beats * beat_s : motion.clips[i].length_s(),
            rest[ids["clip.*.speed"]] * rest[ids["clip.*.run"]]);
    }
  }
  return longest > 0 ? std::optional(longest) : std::nullopt;
}

std::vector<ParamId> animated_ids(const Rig& rig, const MotionSpec& motion) {
  std::vector<ParamId> ids = ClipPlayer(rig, motion.clips).ids();
  const auto add = [&](const Keyframes& keys) {
    std::ranges::copy(keys.ids(), std::back_inserter(ids));
  };
  add(motion.keys);
  std::ranges::for_each(motion.part_keys, add, &PartKeys::keys);
  for (const Steer& steer : motion.steers) {
    std::ranges::for_each(steer.gaits, add, &Gait::keys);
    if (steer.learned) std::ranges::copy(posed_ids(rig, *steer.learned), std::back_inserter(ids));
  }
  if (motion.script_player)
    std::ranges::copy(motion.script_player->animated, std::back_inserter(ids));
  return each_once(std::move(ids));
}

std::vector<ParamId> moved_ids(const Rig& rig, const MotionSpec& motion) {
  std::vector<ParamId> ids = animated_ids(rig, motion);
  if (motion.script_player)
    std::ranges::copy(motion.script_player->root_motion_ids, std::back_inserter(ids));
  for (const std::vector<ParamValue>& pose : motion.poses)
    std::ranges::transform(pose, std::back_inserter(ids), &ParamValue::id);
  for (const Spring& spring : motion.springs) {
    ids.insert(ids.end(), spring.targets.begin(), spring.targets.end());
    for (const std::size_t ball : spring.balls) ids.push_back(param_id("bone.*.stretch", ball));
  }
  return each_once(std::move(ids));
}

}  // namespace animac
