#include "load/import/model/skeleton.hpp"

#include <fmt/format.h>

#include <glm/matrix.hpp>
#include <utility>

#include "core/base/text.hpp"
#include "core/motion/clips/clip.hpp"
#include "core/motion/solve/skeleton.hpp"
#include "load/import/bone_name.hpp"
#include "load/import/polyline.hpp"

namespace animac {
namespace {

struct NodeTraits {
  bool is_pivot = false;  // assimp's, for a part of an FBX node's transform
  bool is_joint = false;  // of a skin
  bool is_keyed = false;
  bool is_in_skeleton = false;  // it is a joint or lies below one
  bool has_children = false;
  // These count its descendants.
  bool has_joint = false;
  bool has_rigid_mesh = false;
  bool has_weights = false;
};

std::vector<NodeTraits> traits_of(const ModelScene& scene) {
  std::vector<NodeTraits> all(scene.nodes.size());
  for (const ModelScene::Mesh& mesh : scene.meshes) {
    for (const ModelScene::Joint& joint : mesh.joints) {
      all[joint.node].is_joint = all[joint.node].has_joint = true;
      all[joint.node].has_weights |= !joint.influences.empty();
    }
  }
  for (const ModelScene::Animation& animation : scene.animations) {
    for (const ModelScene::Channel& channel : animation.channels)
      all[channel.node].is_keyed |= channel.property != ModelScene::Property::morph;
  }
  for (std::size_t i = 1; i < all.size(); ++i) {
    const ModelScene::Node& node = scene.nodes[i];
    const NodeTraits& parent = all[node.parent];
    all[i].is_pivot = node.name.find("$AssimpFbx$") != std::string::npos;
    all[i].is_keyed |= parent.is_pivot && parent.is_keyed;
    all[i].is_in_skeleton = all[i].is_joint || parent.is_in_skeleton;
    all[i].has_rigid_mesh = std::ranges::any_of(
        node.meshes, [&](std::uint32_t mesh) { return scene.meshes[mesh].joints.empty(); });
  }
  for (std::size_t i = all.size(); i-- > 1;) {
    NodeTraits& parent = all[scene.nodes[i].parent];
    parent.has_children = true;
    parent.has_joint |= all[i].has_joint;
    parent.has_rigid_mesh |= all[i].has_rigid_mesh;
    parent.has_weights |= all[i].has_weights;
  }
  return all;
}

bool descends_from(const Model& model, int joint, int above) {
  while (joint > above) joint = model.joints[joint].parent;
  return joint == above;
}

std::vector<Capture::Placed> start_of(const Capture& capture) {
  std::vector<Capture::Placed> placed(capture.joints.size());
  capture.sample(0, placed);
  return placed;
}

void place_at_rest(Model& model) {
  const std::vector<Capture::Placed> placed = start_of(capture_of(model));
  for (std::size_t i = 0; i < model.joints.size(); ++i) model.joints[i].rest = placed[i];
}

// Zero unless the vector is clearly nearest to one.
glm::dvec3 clear_axis(const glm::dvec3& vector) {
  const glm::dvec3 unit = unit_or_zero(vector);
  return glm::step(0.85, glm::abs(unit)) * glm::sign(unit);
}

// The quarter turns that put the feet below the hips, and the left leg on the screen's right.
glm::dquat standing_turn(const Body& body, std::span<const Capture::Placed> placed) {
  constexpr glm::dvec3 vertical(0, 1, 0);
  const auto place = [&](int side, int part) { return placed[body.legs[side][part]].place; };
  const glm::dquat upright = rotation_between(
      clear_axis(place(0, 0) + place(1, 0) - place(0, 2) - place(1, 2)), vertical, {1, 0, 0});
  const glm::dvec3 left = clear_axis(upright * (place(0, 0) - place(1, 0)));
  return rotation_between(perpendicular_part(left, vertical), {1, 0, 0}, vertical) * upright;
}

// One pose may lie down or turn away on purpose, so the first animation must agree.
void stand_up(Model& model) {
  const Body body = body_of(model);
  if (!body.has_legs() || body.legs[0][2] == Body::none || body.legs[1][2] == Body::none) return;
  const glm::dquat turn = standing_turn(body, start_of(capture_of(model)));
  if (!model.animations.empty() &&
      std::abs(glm::dot(turn, standing_turn(body, start_of(capture_of(model, 0))))) < 0.99)
    return;
  NodeTransform& root = model.still.nodes.front().rest;
  root.turn = turn * root.turn;
  place_at_rest(model);
}

void find_sliding_joints(Model& model) {
  Bounds bounds;
  for (const Model::Joint& joint : model.joints) bounds.add(joint.rest.place);
  const double unseen = 1e-3 * bounds.greatest();
  const auto offset = [](const Capture::Placed& parent, const Capture::Placed& child) {
    return glm::inverse(glm::dmat3(parent.stretch)) *
           (glm::conjugate(parent.turn) * (child.place - parent.place));
  };
  std::vector<Capture::Placed> placed(model.joints.size());
  for (std::size_t animation = 0; animation < std::min(model.animations.size(), max_clips);
       ++animation) {
    const Capture capture = capture_of(model, animation);
    for (std::size_t frame = 0; frame <= capture.frames; frame += 1 + capture.frames / 100) {
      capture.sample(static_cast<double>(frame), placed);
      for (std::size_t i = 0; i < placed.size(); ++i) {
        Model::Joint& joint = model.joints[i];
        if (joint.parent == Model::none) continue;
        const Capture::Placed& parent = model.joints[joint.parent].rest;
        const glm::dvec3 slide =
            offset(placed[joint.parent], placed[i]) - offset(parent, joint.rest);
        joint.slides |= glm::length(glm::dmat3(parent.stretch) * slide) > unseen;
      }
    }
  }
}

}  // namespace

std::vector<int> choose_joints(const ModelScene& scene, Model& model, const std::string& file) {
  constexpr std::size_t deepest_path = 256;
  const std::vector<NodeTraits> traits = traits_of(scene);
  const bool is_only_motion = scene.meshes.empty();
  const bool names_parts =
      std::ranges::any_of(scene.nodes, [](const auto& node) { return !node.part.empty(); });
  std::vector<int> joint_of(scene.nodes.size(), Model::none);
  model.still.nodes.push_back({scene.nodes.front().transform});
  for (std::uint32_t i = 1; i < scene.nodes.size(); ++i) {
    const ModelScene::Node& node = scene.nodes[i];
    const NodeTraits& is = traits[i];
    model.still.nodes.push_back({node.transform});
    const int parent = joint_of[i] = joint_of[node.parent];
    const bool is_end = is.is_in_skeleton && !is.has_weights && !is.has_rigid_mesh &&
                        node.meshes.empty() && lower_case(node.name).ends_with("end");
    const bool matters = (is.is_keyed && (is.has_rigid_mesh || is.has_joint)) ||
                         (is.is_in_skeleton && is.has_joint) || (is_end && !is.has_children);
    if (is.is_pivot || !(matters || (is_only_motion && i > 1))) continue;

    std::vector<std::uint32_t> path;
    for (int above = static_cast<int>(i); above >= 0; above = scene.nodes[above].parent) {
      if (parent != Model::none && std::cmp_equal(above, model.still.paths[parent].back())) break;
      path.insert(path.begin(), above);
      if (path.size() > deepest_path)
        throw Error({file}, "this model's groups are nested too deep", "flatten some of them");
    }
    if (model.joints.size() == max_model_joints) {
      throw Error({file},
                  fmt::format("this model has over {} joints and moving parts", max_model_joints),
                  "export only the bones that deform it");
    }
    // An animator's controls are named after the parts that they move, but are none.
    const bool is_flesh = is.has_weights || is.has_rigid_mesh || is_only_motion;
    joint_of[i] = static_cast<int>(model.joints.size());
    model.still.paths.push_back(std::move(path));
    model.joints.push_back({.name = node.name,
                            .part = names_parts ? node.part
                                    : is_flesh  ? node.name
                                                : "",
                            .parent = parent,
                            .hangs_from = parent,
                            .is_end = is_end});
  }

  std::set<std::string> taken;
  for (Model::Joint& joint : model.joints) joint.name = make_bone_name(joint.name, taken);
  for (Model::Joint& joint : model.joints)
    joint.tip_name = make_bone_name(joint.name + "_end", taken);
  return joint_of;
}

void settle_joints(Model& model) {
  if (model.joints.empty()) return;
  place_at_rest(model);
  stand_up(model);
  find_sliding_joints(model);

  // Other motion may move the hips, even if the model's own does not.
  const Body body = body_of(model);
  for (int joint = body.pelvis; joint != Model::none; joint = model.joints[joint].parent)
    model.joints[joint].slides = true;
  const auto hangs_below = [&](int joint, int above) {
    while (joint != Model::none && joint != above) joint = model.joints[joint].hangs_from;
    return joint == above;
  };
  for (const auto& [thigh, shin, foot, toes] : body.legs) {
    if (shin == Body::none || foot == Body::none || descends_from(model, foot, shin) ||
        hangs_below(shin, foot))
      continue;
    model.joints[foot].hangs_from = shin;
    model.joints[foot].slides = true;
  }
}

Body body_of(const Model& model) {
  std::vector<Body::Node> nodes;
  nodes.reserve(model.joints.size());
  for (const Model::Joint& joint : model.joints) {
    const Model::Joint& parent = joint.parent != Model::none ? model.joints[joint.parent] : joint;
    nodes.push_back({joint.part, joint.parent, glm::distance(parent.rest.place, joint.rest.place)});
  }
  Body body(nodes);
  if (body.pelvis != Body::none && model.joints[body.pelvis].rest.stretch[0][0] < 0) {
    std::swap(body.arms[0], body.arms[1]);
    std::swap(body.legs[0], body.legs[1]);
  }
  return body;
}

}  // namespace animac
