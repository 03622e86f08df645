// `RigEditor`'s edits that add and shape [[bone]] tables.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/control/mirror.hpp"
#include "core/rig/angles.hpp"
#include "core/rig/rotation.hpp"
#include "load/formats/rig/rig_editor.hpp"

namespace animac {
namespace {

std::string format_profile(std::span<const float> profile) {
  std::vector<std::string> points;
  for (const float point : profile) points.push_back(format_rounded(point, 100));
  return fmt::format("[{}]", fmt::join(points, ", "));
}

// A bone table's lines other than its name, parent, parameters and profile.
std::vector<std::string> artwork_spec_lines(const TomlNode& table) {
  std::vector<std::string> lines;
  for (const TomlNode& item : table.items) {
    if (item.key == "name" || item.key == "from" || item.key == "profile" ||
        std::ranges::count(spec::bone_rows, item.key, &ParamSpec::field) > 0)
      continue;
    lines.push_back(fmt::format("{} = {}", item.key, format_node(item)));
  }
  return lines;
}

// The axis that phi turns about, at this theta.
glm::dvec3 hinge_at(double theta_deg) { return rotation(Axis::y, -theta_deg)[2]; }

// The normal of the plane through a parent's axis that separates left from right, or else near from
// far.
glm::dvec3 mirror_normal(const glm::dmat3& axes) {
  const int side = std::max(std::abs(axes[0].x), std::abs(axes[2].x)) >= 0.5 ? 0 : 2;
  return std::abs(axes[0][side]) >= std::abs(axes[2][side]) ? axes[0] : axes[2];
}

}  // namespace

std::string RigEditor::name_of(int bone) const {
  return bone == navel ? "navel" : rig().bones().at(bone).name;
}

void RigEditor::set_profile(std::size_t bone, std::span<const float> profile) {
  toml_.set(table_of("bone", bone), "profile", format_profile(profile));
  reparse();
}

void RigEditor::set_parent(std::size_t bone, int parent) {
  if (parent != navel && rig().is_in_limb(parent, bone)) {
    throw Error(
        fmt::format("{} cannot hang from its own limb", in_quotes(rig().bones()[bone].name)),
        "choose a bone outside it");
  }
  toml_.set(table_of("bone", bone), "from", toml_quoted(name_of(parent)));
  reparse();
}

void RigEditor::append(const std::vector<NewBone>& bones) {
  std::vector<std::vector<std::string>> tables;
  for (const NewBone& bone : bones) {
    std::vector<std::string> lines{"name = " + toml_quoted(bone.name),
                                   "from = " + toml_quoted(bone.from)};
    for (std::size_t i = 0; const ParamSpec& row : spec::bone_rows) {
      const std::string text = format_value(row, row.constrain(bone.values[i++]));
      if (row.field() == "length" || text != format_value(row, row.default_value))
        lines.push_back(fmt::format("{} = {}", row.field(), text));
    }
    if (bone.profile != std::vector<float>{1, 1})
      lines.push_back("profile = " + format_profile(bone.profile));
    lines.insert(lines.end(), bone.artwork_spec.begin(), bone.artwork_spec.end());
    tables.push_back(std::move(lines));
  }
  toml_.append("bone", tables);
  reparse();
}

// The new bone is sized from its parent, and leans a different way from each sibling.
void RigEditor::add_bone(int parent) {
  std::set<std::string> taken(rig().bone_names().begin(), rig().bone_names().end());
  NewBone bone{unused_name("limb", taken), name_of(parent), {}, {0.8F, 1, 0.9F, 0.6F}};
  for (const ParamSpec& row : spec::bone_rows) bone.values.push_back(row.default_value);
  const auto value = [&](BoneParam param) -> float& { return bone.values[param.index]; };
  const auto of_parent = [&](BoneParam param, float otherwise) {
    return parent == navel ? otherwise : rig().rest()[param_id(param, parent)];
  };
  constexpr std::array leans{40.0F, 125.0F, 80.0F, 0.0F, 160.0F};
  const std::size_t siblings = std::ranges::count(rig().bones(), parent, &Bone::parent);
  value("bone.*.phi") = parent == navel && siblings == 1 ? 160 : leans[siblings % leans.size()];
  value("bone.*.length") = std::clamp(0.75F * of_parent("bone.*.length", 0.45F), 0.08F, 0.35F);
  value("bone.*.r") = std::min(0.7F * of_parent("bone.*.r", 0.08F), 0.055F);
  value("bone.*.joint") = static_cast<float>(Joint::relative);
  append({bone});
}

// A limb in the mirror plane would hide its copy, so it is moved to the side of its parent.
void RigEditor::offset_from_mirror_plane(std::size_t root, const glm::dvec3& normal) {
  const Values& rest = rig().rest();
  const std::vector<PosedBone> posed = pose(rig(), rest);
  const int trunk = rig().bones()[root].parent;
  const glm::dvec3 centre = trunk == navel
                                ? glm::dvec3(rest[param_id("navel.x")], rest[param_id("navel.y")],
                                             rest[param_id("navel.z")])
                                : posed[trunk].end.position;
  for (std::size_t bone = 0; bone < posed.size(); ++bone) {
    if (rig().is_in_limb(bone, root) &&
        std::abs(glm::dot(posed[bone].end.position - centre, normal)) > 0.01)
      return;
  }
  const double width = std::max({0.03, 1.2 * rest[param_id("bone.*.r", root)],
                                 trunk == navel ? 0 : 0.6 * rest[param_id("bone.*.r", trunk)]});
  const glm::vec3 step = glm::transpose(joint_axes(rig(), rest, posed, root)) * normal * width;
  const auto moved = [&](BoneParam param, float by) {
    return ParamValue{param_id(param, root), rest[param_id(param, root)] + by};
  };
  set(std::array{moved("bone.*.x", step.x), moved("bone.*.y", step.y), moved("bone.*.z", step.z)});
}

void RigEditor::mirror(std::size_t root) {
  const int trunk = rig().bones().at(root).parent;
  const glm::dvec3 normal =
      mirror_normal(trunk == navel ? glm::dmat3(1) : pose(rig(), rig().rest())[trunk].end.axes);
  offset_from_mirror_plane(root, normal);
  const Values& rest = rig().rest();
  const std::vector<PosedBone> posed = pose(rig(), rest);
  const glm::dmat3 reflection = glm::dmat3(1) - 2.0 * glm::outerProduct(normal, normal);
  const auto reflected = [&](glm::dmat3 axes) {
    axes[0] *= -1;  // to stay right-handed
    return reflection * axes;
  };

  std::set<std::string> taken(rig().bone_names().begin(), rig().bone_names().end());
  std::map<int, std::string> names{{trunk, name_of(trunk)}};
  std::vector<NewBone> twins;
  for (const std::size_t bone : rig().parents_first()) {
    if (!rig().is_in_limb(bone, root)) continue;
    const Bone& old = rig().bones()[bone];
    const std::vector<std::string> candidates = twin_names(old.name);
    NewBone& twin = twins.emplace_back();
    twin.name = names[static_cast<int>(bone)] =
        unused_name(candidates.empty() ? old.name + "_twin" : candidates.front(), taken);
    twin.from = names.at(old.parent);
    twin.profile = old.profile;
    twin.artwork_spec = artwork_spec_lines(table_of("bone", bone));
    const auto first = rest.begin() + param_id("bone.*.theta", bone);
    twin.values.assign(first, first + spec::bone_rows.size());
    const auto value = [&](BoneParam param) -> float& { return twin.values[param.index]; };

    const glm::dmat3 joint = joint_axes(rig(), rest, posed, bone);
    const bool moves_with_parent =
        bone != root && as_choice<Joint>(value("bone.*.joint")) == Joint::relative;
    const glm::dmat3 into_joint = glm::transpose(moves_with_parent ? reflected(joint) : joint);
    const glm::dmat3 across = into_joint * reflection * joint;
    const glm::vec3 offset =
        across * glm::dvec3(value("bone.*.x"), value("bone.*.y"), value("bone.*.z"));
    const double theta_deg = value("bone.*.theta");
    const glm::dmat3 straight = bone_axes(theta_deg, value("bone.*.phi"), value("bone.*.twist"));

    // A reflection reverses each rotation about its reflected axis. Bends are exact when the mirror
    // is upright in the joint's axes, and otherwise as close as two angles allow.
    const glm::dvec3 hinge = across * hinge_at(theta_deg);
    const bool is_bent = value("bone.*.bend_theta") != 0 || value("bone.*.bend_phi") != 0;
    const double near_deg = is_bent ? glm::degrees(std::atan2(-hinge.x, hinge.z)) : -theta_deg;
    const Angles angles = angles_for(into_joint * reflected(joint * straight), {near_deg});
    if (across[1].y > 0) value("bone.*.bend_theta") *= -1;
    if (glm::dot(hinge, hinge_at(angles.theta_deg)) > 0) value("bone.*.bend_phi") *= -1;
    value("bone.*.wring") *= -1;
    value("bone.*.theta") = static_cast<float>(angles.theta_deg);
    value("bone.*.phi") = static_cast<float>(angles.phi_deg);
    value("bone.*.twist") = static_cast<float>(angles.twist_deg);
    value("bone.*.x") = offset.x;
    value("bone.*.y") = offset.y;
    value("bone.*.z") = offset.z;
  }
  append(twins);
}

}  // namespace animac
