#include "load/adl/rig_scene.hpp"

#include <fmt/format.h>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/motion/solve/skeleton.hpp"
#include "core/rig/angles.hpp"
#include "core/rig/rotation.hpp"

namespace animac::adl {
namespace {

using RigTarget = RigScene::RigTarget;

constexpr double default_eye_distance = 4;  // for a rig that has no perspective

glm::dmat3 axes_at(const Values& values, std::size_t bone) noexcept {
  return glm::mat3_cast(quaternion_of(angles_of(values, bone)));
}

// The family may be left out of a path: "arm.phi" is "bone.arm.phi".
std::vector<ParamId> match_loosely(const ParamTable& params, const std::string& path) {
  std::vector<ParamId> ids = params.match(path);
  for (const auto& rows : spec::families) {
    if (ids.empty()) ids = params.match(fmt::format("{}.{}", rows.front().group(), path));
  }
  return ids;
}

[[noreturn]] void fail_unknown(const ParamTable& params, const Component& component) {
  std::vector<std::string> known;
  if (component.moves) known = {"navel", "camera"};
  for (ParamId id = 0; id < params.size(); ++id) {
    std::string path = params.path(id);
    if (component.moves && !path.ends_with(".x")) continue;
    if (component.moves) path.resize(path.size() - 2);
    if (id >= spec::rig_rows.size()) known.push_back(path.substr(path.find('.') + 1));
    known.push_back(path);
  }
  const std::optional<std::string> meant = closest(component.name(), known);
  component.location.fail(
      fmt::format("the rig has {} {}",
                  component.moves ? "nothing to move that is named" : "no value",
                  in_quotes(component.name())),
      meant ? did_you_mean(*meant)
      : component.moves
          ? "name the navel, the camera, a bone or a reach"
          : "name one that \"animac params\" lists, as in arm { phi { change { ... } } }");
}

RigTarget resolve_camera(Component& component, std::size_t index, const Values& rest) {
  if (component.center || component.front || component.up)
    component.location.fail("the camera always looks at the origin",
                            "leave out center, front and up");
  const double perspective = rest[param_id("camera.perspective")];
  component.rest = rotation(Axis::y, -rest[param_id("camera.yaw")]) *
                   rotation(Axis::x, -rest[param_id("camera.pitch")]) *
                   Vector(0, 0, perspective > 0 ? 1 / perspective : default_eye_distance);
  return {index,
          RigTarget::Kind::camera,
          {param_id("camera.yaw"), param_id("camera.pitch"), param_id("camera.zoom"),
           param_id("camera.perspective")}};
}

RigTarget resolve_target(Component& component, std::size_t index, const Rig& rig) {
  const ParamTable& params = rig.params();
  if (component.moves && component.name() == "camera")
    return resolve_camera(component, index, rig.rest());
  const std::vector<ParamId> ids =
      match_loosely(params, component.name() + (component.moves ? ".x" : ""));
  if (ids.empty()) fail_unknown(params, component);
  const ParamId first = ids.front();
  if (!component.moves) {
    component.rest.x = rig.rest()[first];
    return {index, RigTarget::Kind::value, ids};
  }
  if (ids.size() > 1)
    component.location.fail("this names several things", "give each a move of its own");
  if (first + 2 >= params.size() || params.spec(first + 2).field() != "z")
    fail_unknown(params, component);

  RigTarget target{index, RigTarget::Kind::point, {first, first + 1, first + 2}};
  component.rest = point_at(rig.rest(), first) + component.center.value_or(Vector(0));
  if (const std::optional<std::size_t> bone = params.bone_of(first)) {
    target.kind = RigTarget::Kind::bone;
    if (!component.front) component.front = axes_at(rig.rest(), *bone)[1];
  } else if (first == param_id("navel.x")) {
    target.kind = RigTarget::Kind::navel;
    component.autorotate = component.autorotate.value_or(component.front.has_value());
    if (!component.front) component.front = Vector(0, 0, 1);
    if (!component.up && !is_parallel(*component.front, {0, 1, 0})) component.up = Vector(0, 1, 0);
  }
  return target;
}

std::array<ParamId, 3> angle_ids(std::size_t bone) noexcept {
  return {param_id("bone.*.theta", bone), param_id("bone.*.phi", bone),
          param_id("bone.*.twist", bone)};
}

class RigScriptPlayer final : public ScriptPlayer {
 public:
  RigScriptPlayer(const Script& script, const Scene& scene, const Rig& rig,
                  std::span<const RigTarget> targets)
      : params_(rig.params()),
        rest_(rig.rest()),
        loop_s_(scene.loop_s),
        follows_keys_(scene.follows_keys) {
    // A change to one parameter wins over a move that also sets it.
    for (const bool moves : {true, false}) {
      for (const RigTarget& target : targets) {
        if (script.components[target.component].moves == moves)
          add(target, script.components[target.component], rig);
      }
    }
    length_s = loop_s_ > 0 ? loop_s_ : length_s;
  }

  double time_at(double show_s, double keys_s) const noexcept override {
    return looped(follows_keys_ ? keys_s : show_s, loop_s_);
  }

  void animate(double time_s, Values& values) const noexcept override {
    for (const Part& part : parts_) {
      if (part.target.kind == RigTarget::Kind::value) {
        const double value = part.curve.at(time_s).x;
        for (const ParamId id : part.target.ids) set(values, id, value);
        continue;
      }
      const Placement placed = part.curve.placement_at(time_s);
      if (part.target.kind == RigTarget::Kind::camera) {
        aim_camera(part, placed, values);
        continue;
      }
      place(values, part.target.ids.front(), placed.shift);
      if (part.target.kind == RigTarget::Kind::bone && part.turns) {
        const std::size_t bone = params_.member_of(part.target.ids.front());
        set_angles(values, bone,
                   angles_for(placed.turn * axes_at(rest_, bone), angles_of(rest_, bone)));
      }
    }
  }

  void apply_root_motion(double time_s, Values& values) const noexcept override {
    if (!figure_) return;
    const glm::dmat3 turn = parts_[*figure_].curve.placement_at(time_s).turn;
    for (std::size_t bone = 0; bone < is_root_.size(); ++bone) {
      if (!is_root_[bone] &&
          as_choice<Joint>(values[param_id("bone.*.joint", bone)]) == Joint::relative)
        continue;
      set_angles(values, bone, angles_for(turn * axes_at(values, bone), angles_of(values, bone)));
      place(values, param_id("bone.*.x", bone),
            turn * point_at(values, param_id("bone.*.x", bone)));
    }
  }

 private:
  struct Part {
    RigTarget target;
    Curve curve;
    bool turns;
  };

  void add(const RigTarget& target, const Component& component, const Rig& rig) {
    const Curve& curve = component.solved();
    const bool turns = curve.rotates() || (target.kind != RigTarget::Kind::camera &&
                                           component.autorotate.value_or(true));
    length_s = std::max(length_s, curve.end_s());
    animated.insert(animated.end(), target.ids.begin(), target.ids.end());
    if (turns && target.kind == RigTarget::Kind::bone)
      std::ranges::copy(angle_ids(params_.member_of(target.ids.front())),
                        std::back_inserter(animated));
    if (turns && target.kind == RigTarget::Kind::camera)
      animated.insert(animated.end(), {param_id("camera.roll"), param_id("camera.pan_x"),
                                       param_id("camera.pan_y")});
    if (turns && target.kind == RigTarget::Kind::navel) {
      figure_ = parts_.size();
      for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
        is_root_.push_back(rig.bones()[bone].parent == navel);
        std::ranges::copy(angle_ids(bone), std::back_inserter(root_motion_ids));
        for (ParamId axis = 0; axis < 3; ++axis)
          root_motion_ids.push_back(param_id("bone.*.x", bone) + axis);
      }
    }
    parts_.push_back({target, curve, turns});
  }

  void set(Values& values, ParamId id, double value) const noexcept {
    values[id] = params_.spec(id).constrain(value);
  }

  void place(Values& values, ParamId x, const Vector& position) const noexcept {
    for (int axis = 0; axis < 3; ++axis) set(values, x + axis, position[axis]);
  }

  // The focal length is constant, so nearer things are larger.
  void aim_camera(const Part& part, const Placement& placed, Values& values) const noexcept {
    constexpr double nearest = 1e-3;
    const Vector& eye = placed.position;
    const double distance = std::max(glm::length(eye), nearest);
    const double perspective = rest_[param_id("camera.perspective")];
    const double focal_length =
        rest_[param_id("camera.zoom")] *
        (perspective > 0 ? 1 / perspective
                         : std::max(glm::length(part.curve.at(-HUGE_VAL)), nearest));
    set(values, param_id("camera.yaw"), std::atan2(-eye.x, eye.z) / radians(1));
    set(values, param_id("camera.pitch"), std::atan2(eye.y, std::hypot(eye.x, eye.z)) / radians(1));
    set(values, param_id("camera.perspective"), 1 / distance);
    set(values, param_id("camera.zoom"), focal_length / distance);
    if (!part.turns) return;
    const auto add_to = [&](ParamId id, double more) { set(values, id, rest_[id] + more); };
    add_to(param_id("camera.roll"), placed.rotations_deg[0]);
    add_to(param_id("camera.pan_x"), focal_length * std::tan(radians(placed.rotations_deg[1])));
    add_to(param_id("camera.pan_y"), -focal_length * std::tan(radians(placed.rotations_deg[2])));
  }

  ParamTable params_;
  Values rest_;
  double loop_s_;
  bool follows_keys_;
  std::vector<Part> parts_;
  std::optional<std::size_t> figure_;  // the part that rotates the whole figure
  std::vector<bool> is_root_;
};

}  // namespace

RigScene::RigScene(Script& script, std::size_t scene, const Rig& rig) : scene_(scene), rig_(rig) {
  std::map<std::pair<ParamId, bool>, const Component*> taken;
  for (std::size_t index = 0; index < script.components.size(); ++index) {
    Component& component = script.components[index];
    if (component.scene != scene) continue;
    for (const ParamId id : targets_.emplace_back(resolve_target(component, index, rig)).ids) {
      const auto [entry, is_new] = taken.emplace(std::pair(id, component.moves), &component);
      if (is_new) continue;
      component.location.fail(
          fmt::format("{} is animated twice, here and on line {}", in_quotes(rig.params().path(id)),
                      entry->second->location.line),
          "put all its segments in one function");
    }
  }
}

std::shared_ptr<const ScriptPlayer> RigScene::script_player(const Script& script) const {
  return std::make_shared<RigScriptPlayer>(script, script.scenes[scene_], rig_, targets_);
}

}  // namespace animac::adl
