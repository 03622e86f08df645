#include "load/import/model/model.hpp"

#include <fmt/format.h>

#include "core/rig/rig.hpp"
#include "load/import/bone_name.hpp"
#include "load/import/model/skeleton.hpp"
#include "load/import/model/skin.hpp"

namespace animac {
namespace {

using ChannelProperty = ModelScene::Property;

// A mesh counts once for each node that shows it.
void check_model_size(const ModelScene& scene, const std::string& file) {
  const auto limit = [&](std::size_t count, std::size_t most, const char* things) {
    if (count <= most) return;
    throw Error({file}, fmt::format("this model is over the limit of {} {}", most, things),
                "decimate it, or export less of it");
  };
  limit(scene.nodes.size(), max_model_nodes, "nodes");
  std::size_t triangles = 0, points = 0, extras = 0;
  for (const ModelScene::Node& node : scene.nodes) {
    for (const std::uint32_t index : node.meshes) {
      const ModelScene::Mesh& mesh = scene.meshes[index];
      for (const ModelScene::Joint& joint : mesh.joints) extras += 1 + joint.influences.size();
      for (const ModelScene::Morph& morph : mesh.morphs) extras += 1 + morph.shifts.size();
      limit(triangles += mesh.triangles.size() + mesh.wires.size(), max_model_triangles,
            "triangles");
      limit(points += mesh.points.size(), 3 * max_model_triangles, "vertices");
      limit(extras, 2 * max_morph_points, "weights and morphed vertices");
    }
  }
}

// A part that grows from nothing must be bound at some size.
void grow_vanished_nodes(ModelScene& scene) {
  const auto volume = [](const glm::dvec3& scale) { return std::abs(scale.x * scale.y * scale.z); };
  for (const ModelScene::Animation& animation : scene.animations) {
    for (const ModelScene::Channel& channel : animation.channels) {
      if (channel.property != ChannelProperty::scale) continue;
      glm::dvec3& rest = scene.nodes[channel.node].transform.scale;
      const glm::dvec3 largest = std::ranges::max(channel.curve.values, {}, volume);
      if (volume(rest) < 1e-3 * volume(largest)) rest = largest;
    }
  }
}

// Exporters key every property of every joint, and most keys only repeat the rest pose.
bool changes_nothing(const ModelScene& scene, const ModelScene::Channel& channel) {
  const ModelScene::Node& node = scene.nodes[channel.node];
  const auto& [place, turn, scale] = node.transform;
  glm::dvec4 rest(channel.property == ChannelProperty::place ? place : scale, 0);
  if (channel.property == ChannelProperty::turn) rest = {turn.x, turn.y, turn.z, turn.w};
  if (channel.property == ChannelProperty::morph) {
    if (node.meshes.empty() || channel.morph >= scene.meshes[node.meshes[0]].morphs.size())
      return true;
    rest = {scene.meshes[node.meshes[0]].morphs[channel.morph].weight, 0, 0, 0};
  }
  const bool has_slopes = channel.curve.interpolation == KeyCurve::Interpolation::cubic;
  for (std::size_t i = 0; const glm::dvec4 value : channel.curve.values) {
    const glm::dvec4 same = has_slopes && i++ % 3 != 1 ? glm::dvec4(0) : rest;
    const bool is_opposite = channel.property == ChannelProperty::turn && glm::dot(value, same) < 0;
    if (glm::distance(is_opposite ? -value : value, same) > 1e-5 * glm::length(rest)) return false;
  }
  return true;
}

// Targets of one name on several meshes, as on a face and its teeth, are one morph unless they have
// keys of their own.
MorphNumbers choose_morphs(const ModelScene& scene, Model& model) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> keyed;
  for (const ModelScene::Animation& animation : scene.animations) {
    for (const ModelScene::Channel& channel : animation.channels) {
      if (channel.property == ChannelProperty::morph) keyed.emplace(channel.node, channel.morph);
    }
  }
  MorphNumbers numbers;
  std::map<std::string, std::uint32_t> shared;
  std::set<std::string> taken;
  for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
    for (const std::uint32_t mesh : scene.nodes[node].meshes) {
      const std::vector<ModelScene::Morph>& morphs = scene.meshes[mesh].morphs;
      for (std::uint32_t i = 0; i < morphs.size(); ++i) {
        if (numbers.contains({node, i}) || model.morphs.size() > max_blends) continue;
        const std::string& name = morphs[i].name;
        auto number = static_cast<std::uint32_t>(model.morphs.size());
        if (!name.empty() && !keyed.contains({node, i}))
          number = shared.try_emplace(name, number).first->second;
        numbers[{node, i}] = number;
        if (number < model.morphs.size()) continue;
        model.morphs.push_back(
            {make_bone_name(name.empty() ? fmt::format("morph{}", number + 1) : name, taken),
             morphs[i].weight});
      }
    }
  }
  return numbers;
}

void take_animations(ModelScene& scene, const MorphNumbers& morphs, Model& model) {
  constexpr std::size_t most = 1024;
  std::set<std::string> taken;
  for (ModelScene::Animation& animation : scene.animations) {
    std::erase_if(animation.channels, [&](const ModelScene::Channel& channel) {
      return channel.property == ChannelProperty::morph &&
             !morphs.contains({channel.node, channel.morph});
    });
    for (ModelScene::Channel& channel : animation.channels) {
      if (channel.property == ChannelProperty::morph)
        channel.morph = morphs.at({channel.node, channel.morph});
    }
    animation.name = make_bone_name(animation.name.empty() ? "clip" : animation.name, taken);
    model.animations.push_back(std::move(animation));
    if (model.animations.size() == most) break;
  }
}

}  // namespace

Model make_model(ModelScene scene, const std::string& file) {
  check_model_size(scene, file);
  grow_vanished_nodes(scene);
  for (ModelScene::Animation& animation : scene.animations)
    std::erase_if(animation.channels,
                  [&](const auto& each) { return changes_nothing(scene, each); });

  Model model{.files = scene.files};
  const std::vector<int> joint_of = choose_joints(scene, model, file);
  const MorphNumbers morphs = choose_morphs(scene, model);
  if (!model.joints.empty() || !morphs.empty()) take_animations(scene, morphs, model);
  model.still.morphs.resize(model.morphs.size());
  settle_joints(model);
  gather_skin(scene, joint_of, morphs, model, file);
  return model;
}

Capture capture_of(const Model& model, std::optional<std::size_t> animation) {
  constexpr double frame_s = 1.0 / 60;  // only for measuring it
  NodeAnimation keys = model.still;
  double length_s = frame_s;
  if (animation) {
    length_s = std::max(length_s, model.animations[*animation].length_s);
    for (const auto& [node, property, morph, curve] : model.animations[*animation].channels) {
      NodeAnimation::Node& keyed = keys.nodes[node];
      (property == ChannelProperty::morph   ? keys.morphs[morph]
       : property == ChannelProperty::place ? keyed.place
       : property == ChannelProperty::turn  ? keyed.turn
                                            : keyed.scale) = curve;
    }
  }

  Capture capture{.frames = static_cast<std::size_t>(std::lround(length_s / frame_s))};
  capture.frame_s = length_s / static_cast<double>(capture.frames);
  for (const Model::Joint& joint : model.joints)
    capture.joints.push_back({.name = joint.name, .parent = joint.parent, .part = joint.part});
  if (capture.joints.empty()) {  // it has only morphs
    capture.joints.emplace_back();
    keys.paths.emplace_back();
  }
  capture.keys = std::make_shared<const NodeAnimation>(std::move(keys));
  return capture;
}

}  // namespace animac
