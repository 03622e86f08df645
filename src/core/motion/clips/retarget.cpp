#include <fmt/format.h>

#include <glm/matrix.hpp>
#include <map>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "core/motion/clips/character.hpp"
#include "core/motion/solve/skeleton.hpp"

namespace animac {
namespace {

constexpr int no_joint = Body::none;

class Retargeter {
 public:
  Retargeter(const Rig& rig, const Clip& clip, std::shared_ptr<const CaptureAnalysis> analysis)
      : rig_(rig),
        clip_(clip),
        analysis_(*analysis),
        joints_(analysis->capture->joints),
        start_(joints_.size()),
        rest_(rig.bones().size()),
        fit_{std::move(analysis)} {
    analysis_.sample(0, start_);
    for (std::size_t i = 0; i < joints_.size(); ++i) numbers_.emplace(joints_[i].name, i);
    for (const std::size_t bone : rig.parents_first()) {
      if (!is_ours(static_cast<int>(bone))) continue;
      order_.push_back(bone);
      if (const int parent = rig.bones()[bone].parent; !is_ours(parent)) {
        fit_.roots.push_back(bone);
        if (parent != navel) rest_[parent].end = {glm::dvec3(0), glm::dmat3(1)};
      }
    }
    pose(rig, rig.rest(), order_, rest_);
  }

  Retarget fit(const Character* character, bool is_its_own) && {
    const auto has_named_joint = [this](std::size_t bone) {
      return joint_named_like(bone) != no_joint;
    };
    const auto namesakes = static_cast<std::size_t>(std::ranges::count_if(order_, has_named_joint));
    if (character != nullptr) {
      fit_ = is_its_own ? fit_own_animation(rig_, *character, fit_.analysis)
                        : fit_to_character(*character, rest_, fit_.analysis);
      for (const Retarget::BoneMap& each : std::exchange(fit_.bone_maps, {}))
        bone_maps_[each.bone] = each;
    } else {
      4 * namesakes > 3 * std::min(order_.size(), joints_.size()) ? by_names() : by_body_parts();
    }
    for (const auto& [bone, joint] : clip_.map) by_map(bone, joint);
    if (bone_maps_.empty() && !is_its_own) {
      throw Error(clip_.file.place, "no bone of the rig answers to any joint of this clip",
                  "name them like thigh_l and forearm_r, or add map = { BONE = \"JOINT\" }");
    }
    for (const auto& [bone, map_bone] : bone_maps_) fit_.bone_maps.push_back(map_bone);
    return std::move(fit_);
  }

 private:
  bool is_ours(int bone) const {
    return static_cast<std::size_t>(bone) - clip_.first_bone < clip_.bones;
  }
  std::string name_of(std::size_t bone) const {
    return rig_.bones()[bone].name.substr(clip_.prefix);
  }
  double length_of(std::size_t bone) const { return rig_.rest()[param_id("bone.*.length", bone)]; }

  // The joint with the bone's name, if their parents' names match too.
  int joint_named_like(std::size_t bone) const {
    const auto found = numbers_.find(name_of(bone));
    if (found == numbers_.end()) return no_joint;
    const int ours = rig_.bones()[bone].parent;
    const int theirs = joints_[found->second].parent;
    const bool agree =
        is_ours(ours) ? theirs >= 0 && joints_[theirs].name == name_of(ours) : theirs < 0;
    return agree ? static_cast<int>(found->second) : no_joint;
  }

  bool can_slide(std::size_t joint) const {
    return analysis_.lengths[joint] > 0 &&
           std::ranges::any_of(joints_[joint].channels,
                               [](auto channel) { return channel < Capture::Channel::about_x; });
  }

  void stand_on_floor(const glm::dvec3& anchor, std::size_t first_counted) {
    double lowest = HUGE_VAL;
    for (const std::size_t bone : std::span(order_).subspan(first_counted))
      lowest = std::min(lowest, rest_[bone].end.position.y);
    fit_.rise = lowest - anchor.y;
  }

  void by_names() {
    double ours = 0;
    double theirs = 0;
    std::size_t pelvis = 0;
    for (std::size_t i = 0; i < order_.size(); ++i) {
      const std::size_t bone = order_[i];
      const int found = joint_named_like(bone);
      if (found == no_joint) continue;
      if (found == analysis_.body.pelvis) pelvis = i;
      const auto joint = static_cast<std::size_t>(found);
      const std::size_t from = joints_[joint].parent >= 0 ? joints_[joint].parent : joint;
      const double usual = analysis_.lengths[joint];
      const bool slides = can_slide(joint);
      bone_maps_[bone] = {bone,
                          from,
                          slides ? from : joint,
                          joint,
                          analysis_.basis(joint),
                          slides ? length_of(bone) / usual : 0};
      ours += length_of(bone);
      theirs += usual;
    }
    fit_.scale = theirs > 0 ? ours / theirs : 1;
    const std::size_t root = fit_.roots.front();
    fit_.anchor.fill(std::max(joint_named_like(root), 0));
    stand_on_floor(rest_[root].end.position, pelvis);
  }

  // Maps a bone to joints. Its rest pose is rotated like the body in the first frame, and then by
  // the shortest rotation that points it the right way.
  void map_bone(std::size_t bone, int frame, int from, int to, const glm::dquat& body) {
    if (frame == no_joint) return;
    if (from == no_joint || to == no_joint) from = to = frame;
    glm::dquat turn = body * glm::quat_cast(rest_[bone].start.axes);
    turn =
        rotation_between(turn * glm::dvec3(0, 1, 0), start_[to].place - start_[from].place) * turn;
    bone_maps_[bone] = {bone, static_cast<std::size_t>(frame), static_cast<std::size_t>(from),
                        static_cast<std::size_t>(to), glm::conjugate(start_[frame].turn) * turn};
  }

  void by_map(std::size_t bone, const AssetRef& name) {
    const auto found = numbers_.find(name.text);
    if (found == numbers_.end()) {
      std::vector<std::string> names(joints_.size());
      std::ranges::transform(joints_, names.begin(), &Capture::Joint::name);
      const auto meant = closest(name.text, names);
      throw Error(name.place, fmt::format("the clip has no joint named \"{}\"", name.text),
                  meant ? did_you_mean(*meant) : "look at its JOINT lines");
    }
    const auto joint = static_cast<int>(found->second);
    const int parent = joints_[joint].parent;
    map_bone(bone, parent >= 0 ? parent : joint, parent, joint, {1, 0, 0, 0});
    if (can_slide(found->second))
      bone_maps_[bone].length = length_of(bone) / analysis_.lengths[joint];
  }

  void by_body_parts();
  void map_trunk(const std::vector<std::size_t>& trunk, const glm::dquat& hips,
                 const glm::dquat& chest);

  const Rig& rig_;
  const Clip& clip_;
  const CaptureAnalysis& analysis_;
  const std::vector<Capture::Joint>& joints_;
  std::map<std::string, std::size_t> numbers_;
  std::vector<Capture::Placed> start_;
  std::vector<std::size_t> order_;  // of the figure's bones
  std::vector<PosedBone> rest_;
  std::map<std::size_t, Retarget::BoneMap> bone_maps_;
  Retarget fit_;
};

// Divides the capture's spine among the figure's trunk bones, from the bottom up.
void Retargeter::map_trunk(const std::vector<std::size_t>& trunk, const glm::dquat& hips,
                           const glm::dquat& chest) {
  const Body& body = analysis_.body;
  if (body.chest == no_joint) return;
  const int neck = body.head != no_joint ? joints_[body.head].parent : body.chest;
  std::vector<int> spine;
  for (int joint = std::max(neck, body.chest); joint >= std::max(body.pelvis, 0);
       joint = joints_[joint].parent)
    spine.insert(spine.begin(), joint);
  for (std::size_t i = 0; i < trunk.size() && !spine.empty(); ++i) {
    const int from = spine[i * (spine.size() - 1) / trunk.size()];
    const int to = spine[(i + 1) * (spine.size() - 1) / trunk.size()];
    const bool is_top = i + 1 == trunk.size();
    map_bone(trunk[i], is_top ? body.chest : from, from, to, is_top ? chest : hips);
  }
}

void Retargeter::by_body_parts() {
  // An imported figure's bones are named for where they end, and any other's for what they are.
  const bool is_imported = std::ranges::any_of(
      order_, [this](std::size_t bone) { return name_of(bone).ends_with("_end"); });
  std::vector<Body::Node> nodes;
  std::map<int, int> node_of;
  for (const std::size_t bone : order_) {
    const auto parent = node_of.find(rig_.bones()[bone].parent);
    nodes.push_back(
        {name_of(bone), parent != node_of.end() ? parent->second : no_joint, length_of(bone)});
    node_of[static_cast<int>(bone)] = static_cast<int>(nodes.size()) - 1;
  }
  const Body ours(nodes);
  const Body& theirs = analysis_.body;
  const auto our_place = [&](int node) {
    return (is_imported ? rest_[order_[node]].end : rest_[order_[node]].start).position;
  };
  const auto their_place = [&](int joint) { return start_[joint].place; };

  const bool both_have_legs = ours.has_legs() && theirs.has_legs();
  const auto turn_of_girdle = [&](Body::Girdle limbs) {
    if (!ours.has_limbs() || !theirs.has_limbs()) return glm::dquat(1, 0, 0, 0);
    return theirs.bearing(limbs, their_place) * glm::conjugate(ours.bearing(limbs, our_place));
  };
  const glm::dquat hips = turn_of_girdle(&Body::legs);
  const glm::dquat chest = turn_of_girdle(&Body::arms);

  for (int node = ours.pelvis; node != no_joint; node = nodes[node].parent)
    map_bone(order_[node], theirs.pelvis, no_joint, no_joint, hips);
  std::vector<std::size_t> trunk;
  const int waist = ours.pelvis != no_joint && ours.chest != ours.pelvis ? ours.pelvis : no_joint;
  for (int node = ours.chest; node != no_joint && node != waist; node = nodes[node].parent)
    trunk.insert(trunk.begin(), order_[node]);
  map_trunk(trunk, hips, chest);
  if (const int head = is_imported ? ours.crown : ours.head; head != no_joint)
    map_bone(order_[head], theirs.head, no_joint, no_joint, chest);

  double our_legs = 0;
  double their_legs = 0;
  for (const auto limbs : {&Body::arms, &Body::legs}) {
    for (std::size_t i = 0; i < 6; ++i) {
      const Body::Limb& limb = (theirs.*limbs)[i / 3];
      const std::size_t part = i % 3;
      const int node = (ours.*limbs)[i / 3][part + (is_imported ? 1 : 0)];
      if (node == no_joint || limb[part] == no_joint || limb[part + 1] == no_joint) continue;
      map_bone(order_[node], limb[part], limb[part], limb[part + 1],
               limbs == &Body::arms ? chest : hips);
      if (limbs == &Body::arms || part == 2) continue;
      our_legs += length_of(order_[node]);
      their_legs += glm::distance(their_place(limb[part]), their_place(limb[part + 1]));
    }
  }

  if (!both_have_legs || their_legs == 0) return fit_.roots.clear();
  fit_.scale = our_legs / their_legs;
  fit_.anchor = {static_cast<std::size_t>(theirs.legs[0][0]),
                 static_cast<std::size_t>(theirs.legs[1][0])};
  stand_on_floor((our_place(ours.legs[0][0]) + our_place(ours.legs[1][0])) / 2.0,
                 std::max(ours.pelvis, 0));
}

}  // namespace

Retarget retarget_clip(const Rig& rig, const Clip& clip,
                       std::shared_ptr<const CaptureAnalysis> analysis, const Character* character,
                       bool is_its_own) {
  const double length_s =
      static_cast<double>(analysis->capture->frames) * analysis->capture->frame_s;
  if (clip.from_s >= length_s) {
    throw Error(clip.file.place, fmt::format("this clip is over by {:.3g} s", length_s),
                "make `from` earlier");
  }
  if (clip.bones == 0) throw Error(clip.file.place, "there is no bone to move", "add a [[bone]]");
  return Retargeter(rig, clip, std::move(analysis)).fit(character, is_its_own);
}

}  // namespace animac
