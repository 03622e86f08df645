#include "load/import/model/bones.hpp"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <ranges>

#include "core/base/message_format.hpp"
#include "core/motion/solve/skeleton.hpp"
#include "load/import/polyline.hpp"

namespace animac {
namespace {

// In the joint's axes: from it to the joint `aim`, or else to its tip.
glm::dvec3 carrier_way(const Model& model, int joint, int aim) {
  const Model::Joint& from = model.joints[joint];
  if (aim == Model::none) return from.tip;
  return glm::conjugate(from.rest.turn) * (model.joints[aim].rest.place - from.rest.place);
}

// In the bind pose a bone's v faces the front, as a look expects, unless the bone itself does.
glm::dquat carrier_basis(const Model& model, int joint, int aim) {
  const glm::dquat& bind = model.joints[joint].bind_turn;
  const glm::dvec3 along = unit_or_zero(bind * carrier_way(model, joint, aim));
  const glm::dvec3 facing =
      std::abs(along.z) < 0.95 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -along.z, 0);
  const glm::dvec3 v = unit_or_zero(perpendicular_part(facing, along));
  return glm::conjugate(bind) *
         glm::normalize(glm::quat_cast(glm::dmat3(glm::cross(along, v), along, v)));
}

bool can_aim(const Model& model, int joint, int child) {
  return glm::length(carrier_way(model, joint, child)) > 1e-4 * model.size;
}

class BonePlanner {
 public:
  explicit BonePlanner(const Model& model)
      : model_(model),
        body_(body_of(model)),
        children_(model.joints.size()),
        merits_(children_.size()) {
    // The bone should run up the spine, down a limb, or else along the longest branch.
    for (int i = static_cast<int>(merits_.size()); i-- > 0;) {
      const Model::Joint& joint = model.joints[i];
      if (joint.hangs_from != Model::none) children_[joint.hangs_from].push_back(i);
      if (joint.parent == Model::none) continue;
      merits_[i] += glm::length(carrier_way(model, joint.parent, i));
      merits_[joint.parent] = std::max(merits_[joint.parent], merits_[i]);
    }
    const double decisive = 1e3 * model.size;
    for (std::size_t i = 0; i < merits_.size(); ++i)
      merits_[i] += model.joints[i].is_end ? decisive : 0;
    for (int joint = body_.head; joint != Model::none; joint = model.joints[joint].parent)
      merits_[joint] += 4 * decisive;
    for (const Body::Limb& limb : {body_.arms[0], body_.arms[1], body_.legs[0], body_.legs[1]}) {
      for (int joint = limb[2]; joint > limb[0]; joint = model.joints[joint].parent)
        merits_[joint] += 2 * decisive;
    }
    for (int i = 0; i < std::ssize(merits_); ++i) {
      if (model.joints[i].hangs_from == Model::none) add_limb(i, navel, glm::dvec3(0), false);
    }
  }

  std::vector<ModelBone> bones;

 private:
  int aim_of(int joint) const {
    int best = Model::none;
    for (const int child : children_[joint]) {
      const Model::Joint& end = model_.joints[child];
      if (end.slides || !can_aim(model_, joint, child) || (joint == body_.head && !end.is_end))
        continue;
      if (best == Model::none || merits_[child] >= merits_[best]) best = child;
    }
    return best;
  }

  int add(ModelBone bone) {
    bones.push_back(std::move(bone));
    return static_cast<int>(bones.size()) - 1;
  }

  // `base` is the carrier of the joint's parent. It ends at `end`, which may be the joint itself.
  void add_limb(int index, int base, glm::dvec3 end, bool ends_here) {
    const Model::Joint& joint = model_.joints[index];
    const int aim = aim_of(index);
    const bool has_carrier =
        aim != Model::none || joint.has_skin || (ends_here && !children_[index].empty());
    if (!ends_here) {
      const glm::dquat axes = base != navel ? bones[base].turn : glm::dquat(1, 0, 0, 0);
      base =
          add({joint.name, base, glm::conjugate(axes) * (joint.rest.place - end), 0,
               base != navel && has_carrier ? axes
                                            : joint.rest.turn * glm::conjugate(joint.bind_turn)});
    }
    end = joint.rest.place;
    if (has_carrier) {
      const glm::dvec3 way = carrier_way(model_, index, aim);
      base =
          add({aim != Model::none ? model_.joints[aim].name : joint.tip_name, base, glm::dvec3(0),
               glm::length(way), joint.rest.turn * carrier_basis(model_, index, aim), index});
      end += joint.rest.turn * way;
    }
    if (aim != Model::none) add_limb(aim, base, end, true);
    for (const int child : std::views::reverse(children_[index])) {
      if (child != aim) add_limb(child, base, end, false);
    }
  }

  const Model& model_;
  const Body body_;
  std::vector<std::vector<int>> children_;  // the last first
  std::vector<double> merits_;              // of each joint, as the end of its parent's bone
};

double rest_length(const Rig& rig, std::size_t bone) {
  return rig.rest()[param_id("bone.*.length", bone)];
}

// The median, so that neither a bone edited in the rig nor one moved in the model resizes the skin.
double character_scale(const Model& model, const Character& character, const Rig& rig,
                       std::size_t bone) {
  std::vector<double> ratios;
  for (int i = 0; i < std::ssize(character.joints); ++i) {
    const Character::Joint& joint = character.joints[i];
    if (joint.aim != Model::none && rest_length(rig, joint.carrier) > 0)
      ratios.push_back(rest_length(rig, joint.carrier) /
                       glm::length(carrier_way(model, i, joint.aim)));
  }
  std::ranges::sort(ratios);
  if (!ratios.empty()) return ratios[ratios.size() / 2];
  const float height = bounds_of(model.mesh.points).extent().y;
  return std::max(rest_length(rig, bone), 1e-6) / (model.size * (height > 1e-3F ? height : 1));
}

// A new twig of the skeleton can move with its parent, but a gap within it cannot be bridged.
void check_carriers(const Model& model, const Character& character, const std::string& file,
                    std::vector<Diagnostic>& warnings) {
  std::vector<bool> has_bones(model.joints.size());
  std::vector<Diagnostic> last;
  for (std::size_t i = has_bones.size(); i-- > 0;) {
    const Model::Joint& joint = model.joints[i];
    const Character::Joint& found = character.joints[i];
    has_bones[i] = has_bones[i] || found.bone != Model::none;
    if (has_bones[i] && joint.parent != Model::none) has_bones[joint.parent] = true;
    if (!joint.has_skin || found.carrier != Model::none) continue;
    last = {
        {SourceLocation{file},
         fmt::format(
             "no bone of the rig moves the joint {}, since joints were added, removed or renamed",
             in_quotes(joint.name)),
         "run `animac import` on it again, and copy the new [[bone]] tables into this rig"}};
    if (has_bones[i] || found.parent == Model::none) throw Error(last);
  }
  for (Diagnostic& warning : last) {
    warning.remedy += "; until then it moves with its parent";
    warnings.push_back(std::move(warning));
  }
}

}  // namespace

std::vector<ModelBone> bones_of(const Model& model) { return BonePlanner(model).bones; }

glm::dvec3 home_of(const Model& model) {
  if (model.joints.empty()) return glm::dvec3(0);
  return model.joints[std::max(body_of(model).pelvis, 0)].rest.place * glm::dvec3(1, 0, 1);
}

Character find_character(const Model& model, const Rig& rig, std::size_t bone,
                         const std::string& file, std::vector<Diagnostic>& warnings) {
  const std::string& wearer = rig.bones()[bone].name;
  const std::string scope = wearer.substr(0, wearer.rfind('.') + 1);  // of its part
  std::map<std::string_view, int> numbers;
  for (int i = 0; const std::string& name : rig.bone_names()) numbers.emplace(name, i++);
  const auto bone_named = [&](const std::string& name) {
    const auto found = numbers.find(scope + name);
    return found != numbers.end() ? found->second : Model::none;
  };

  Character character{.body = body_of(model), .home = home_of(model)};
  std::vector<Character::Joint>& joints = character.joints;
  for (const Model::Joint& joint : model.joints) {
    joints.push_back({.name = joint.name,
                      .bone = bone_named(joint.name),
                      .carrier = bone_named(joint.tip_name),
                      .bind_place = joint.bind_place,
                      .bind_turn = joint.bind_turn,
                      .stretch = joint.rest.stretch});
  }
  for (int i = 0; i < std::ssize(joints); ++i) {
    const int above = joints[i].parent = model.joints[i].hangs_from;
    while (joints[i].parent != Model::none && joints[joints[i].parent].bone == Model::none)
      joints[i].parent = model.joints[joints[i].parent].hangs_from;
    if (above == Model::none || joints[i].bone == Model::none) continue;
    Character::Joint& parent = joints[above];
    if (parent.carrier == Model::none && parent.bone != Model::none &&
        rig.bones()[joints[i].bone].parent == parent.bone && rest_length(rig, joints[i].bone) > 0 &&
        can_aim(model, above, i)) {
      parent.carrier = joints[i].bone;
      parent.aim = i;
    }
  }
  for (int i = 0; i < std::ssize(joints); ++i) {
    Character::Joint& joint = joints[i];
    if (joint.carrier != Model::none) {
      joint.basis = carrier_basis(model, i, joint.aim);
    } else if (joint.bone != Model::none && rest_length(rig, joint.bone) == 0 &&
               !model.joints[i].has_skin) {
      joint.carrier = joint.bone;
      joint.basis = glm::conjugate(joint.bind_turn);
    }
  }
  check_carriers(model, character, file, warnings);
  character.scale = character_scale(model, character, rig, bone);
  return character;
}

std::vector<LineArt::Bind> binds_of(const Model& model, const Character& character, const Rig& rig,
                                    std::size_t bone) {
  const auto r_of = [&](std::size_t each) { return rig.rest()[param_id("bone.*.r", each)]; };
  const glm::dmat4 from_art =
      glm::scale(glm::translate(glm::dmat4(1), model.centre), glm::dvec3(model.size));
  const glm::dmat4 to_rig = glm::scale(glm::dmat4(1), glm::dvec3(character.scale));
  std::vector<LineArt::Bind> binds;
  for (int index : model.bound_joints) {
    while (index != Model::none &&
           (character.joints[index].carrier == Model::none ||
            character.joints[index].carrier == character.joints[index].bone))
      index = model.joints[index].parent;
    if (index == Model::none) {
      const glm::dvec3 start = point_at(rig.rest(), row_id(bone, x_row));
      binds.push_back(
          {bone, glm::mat4x3(glm::mat4(glm::translate(glm::dmat4(1), -start) * to_rig * from_art)),
           static_cast<float>(std::max(rest_length(rig, bone), 1e-6))});
      continue;
    }
    const Character::Joint& joint = character.joints[index];
    const auto carrier = static_cast<std::size_t>(joint.carrier);
    const double length = joint.aim != Model::none
                              ? character.scale * glm::length(carrier_way(model, index, joint.aim))
                              : rest_length(rig, carrier);
    const glm::dmat4 to_bone = to_rig * glm::mat4_cast(glm::conjugate(joint.basis)) *
                               model.joints[index].from_bind * from_art;
    binds.push_back({carrier, glm::mat4x3(glm::mat4(to_bone)),
                     static_cast<float>(std::max(length, 1e-6)),
                     r_of(carrier) > 0 ? r_of(bone) : 0});
  }
  return binds;
}

}  // namespace animac
