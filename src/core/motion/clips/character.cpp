#include "core/motion/clips/character.hpp"

#include <glm/matrix.hpp>
#include <map>
#include <numeric>

#include "core/motion/clips/node_animation.hpp"
#include "core/motion/solve/skeleton.hpp"

namespace animac {
namespace {

constexpr int missing = Character::none;
constexpr glm::dvec3 along_bone(0, 1, 0);
using Placements = std::vector<Capture::Placed>;

Placements placed_at(const CaptureAnalysis& analysis, double frame) {
  Placements placed(analysis.capture->joints.size());
  analysis.sample(frame, placed);
  return placed;
}

Retarget::BoneMap turning_with(int bone, int joint, const glm::dquat& basis) {
  const auto frame = static_cast<std::size_t>(joint);
  return {static_cast<std::size_t>(bone), frame, frame, frame, basis};
}

// Turns every bone with its joint's namesake. `follows` says which joints also take their places.
void map_joints(const Character& character, std::span<const int> namesakes, bool aims,
                const auto& follows, Retarget& fit) {
  const auto carrier_map = [&](int bone, int index) {
    const Character::Joint& joint = character.joints[index];
    Retarget::BoneMap map = turning_with(bone, namesakes[index], joint.basis);
    if (aims && joint.aim != missing) map.to = namesakes[joint.aim];
    return map;
  };
  for (int i = 0; i < std::ssize(character.joints); ++i) {
    const Character::Joint& joint = character.joints[i];
    if (joint.bone == missing || namesakes[i] == missing) continue;
    if (joint.carrier != missing) fit.bone_maps.push_back(carrier_map(joint.carrier, i));
    Retarget::Offset offset{static_cast<std::size_t>(joint.bone),
                            static_cast<std::size_t>(namesakes[i])};
    if (joint.parent == missing) {
      if (joint.carrier != joint.bone)
        fit.bone_maps.push_back(turning_with(joint.bone, namesakes[i], conjugate(joint.bind_turn)));
      fit.offsets.push_back(offset);
      continue;
    }
    const Character::Joint& parent = character.joints[joint.parent];
    if (parent.aim == i || parent.carrier == missing || namesakes[joint.parent] == missing)
      continue;
    if (joint.carrier != joint.bone) fit.bone_maps.push_back(carrier_map(joint.bone, joint.parent));
    offset.base_bone = parent.carrier;
    offset.base_joint = namesakes[joint.parent];
    if (follows(i)) fit.offsets.push_back(offset);
  }
}

std::vector<bool> scaled_joints(const Capture& capture) {
  const NodeAnimation& keys = *capture.keys;
  std::vector<bool> is_scaled(capture.joints.size());
  for (std::size_t i = 0; i < is_scaled.size(); ++i) {
    const int parent = capture.joints[i].parent;
    is_scaled[i] = (parent >= 0 && is_scaled[parent]) ||
                   std::ranges::any_of(keys.paths[i], [&](std::uint32_t node) {
                     return !keys.nodes[node].scale.empty();
                   });
  }
  return is_scaled;
}

// A length is left to the rig and its keys, unless the animation has another.
void follow_lengths(const Rig& rig, Retarget& fit) {
  const CaptureAnalysis& analysis = *fit.analysis;
  Placements placed(analysis.capture->joints.size());
  for (const double frame : analysis.sampled_frames()) {
    analysis.sample(frame, placed);
    for (Retarget::BoneMap& map : fit.bone_maps) {
      const double own = rig.rest()[param_id("bone.*.length", map.bone)];
      const double wanted = fit.scale * glm::distance(placed[map.from].place, placed[map.to].place);
      if (own > 0 && map.from != map.to && std::abs(wanted - own) > 2e-4 * own)
        map.length = fit.scale;
    }
  }
}

bool is_above(const Character& character, int joint, int below) {
  while (below != missing && below != joint) below = character.joints[below].parent;
  return below == joint;
}

// The same names are not enough: the joints' axes must lie alike in their limbs too.
bool fit_same_skeleton(const Character& character, Retarget& fit) {
  const Capture& capture = *fit.analysis->capture;
  if (!capture.keys) return false;
  std::map<std::string_view, int> numbers;
  for (int i = 0; const Capture::Joint& joint : capture.joints) numbers.emplace(joint.name, i++);
  std::vector<int> namesakes;
  for (const Character::Joint& joint : character.joints) {
    const auto found = numbers.find(joint.name);
    namesakes.push_back(found != numbers.end() ? found->second : missing);
  }

  const Placements start = placed_at(*fit.analysis, 0);
  int limbs = 0, alike = 0;
  double ours = 0, theirs = 0;
  for (std::size_t i = 0; i < namesakes.size(); ++i) {
    const Character::Joint& joint = character.joints[i];
    if (joint.aim == missing) continue;
    ++limbs;
    if (namesakes[i] == missing || namesakes[joint.aim] == missing) continue;
    const Capture::Placed& from = start[namesakes[i]];
    const glm::dvec3 way = start[namesakes[joint.aim]].place - from.place;
    if (glm::dot(unit_or_zero(way), from.turn * joint.basis * along_bone) < 0.9) continue;
    ++alike;
    ours += glm::distance(joint.bind_place, character.joints[joint.aim].bind_place);
    theirs += glm::length(way);
  }
  if (5 * alike <= 3 * limbs) return false;

  fit.scale = character.scale * ours / theirs;
  if (ours > 0) fit.home = character.home * (theirs / ours);
  const auto carries_body = [&](int i) { return is_above(character, i, character.body.pelvis); };
  map_joints(character, namesakes, false, carries_body, fit);
  return true;
}

// A skin shows every twist, so each part is turned from the bind pose by the least that it can be,
// and only limbs are aimed: two skeletons' spines, heads and feet point differently at ease.
class PartFitter {
 public:
  PartFitter(const Character& character, Retarget& fit)
      : joints_(character.joints),
        ours_(character.body),
        analysis_(*fit.analysis),
        theirs_(analysis_.body),
        start_(placed_at(analysis_, 0)),
        fit_(fit) {}

  void map_body() {
    const auto our_place = [this](int joint) { return joints_[joint].bind_place; };
    const auto their_place = [this](int joint) { return start_[joint].place; };
    const auto turn_of = [&](Body::Girdle limbs) {
      if (!ours_.has_limbs() || !theirs_.has_limbs()) return glm::dquat(1, 0, 0, 0);
      return theirs_.bearing(limbs, their_place) * conjugate(ours_.bearing(limbs, our_place));
    };
    const glm::dquat hips = turn_of(&Body::legs);
    const glm::dquat chest = turn_of(&Body::arms);
    // A bind pose need not stand upright: Blender's often has Z up.
    const glm::dquat upright = ours_.has_limbs() ? conjugate(ours_.bearing(&Body::legs, our_place))
                                                 : glm::dquat(1, 0, 0, 0);
    map_trunk(hips, chest);
    follow(ours_.head, theirs_.head, chest, start_);
    for (const std::size_t side : {0, 1}) {
      map_limb(ours_.arms[side], theirs_.arms[side], 3, chest);
      map_limb(ours_.legs[side], theirs_.legs[side], 2, hips);
      map_foot(ours_.legs[side], theirs_.legs[side], upright);
    }
  }

  // The hips are as high above the ankles' resting height as theirs are, in proportion to the legs.
  void map_travel(double scale, std::span<const PosedBone> rest) {
    double our_legs = 0, their_legs = 0, hips_y = 0, ankle_y = HUGE_VAL;
    for (const std::size_t side : {0, 1}) {
      const Body::Limb& our = ours_.legs[side];
      const Body::Limb& their = theirs_.legs[side];
      for (std::size_t i = 0; i < 3; ++i) {
        if (our[i] == missing || their[i] == missing || joints_[our[i]].bone == missing) return;
      }
      for (std::size_t i = 0; i < 2; ++i) {
        our_legs += glm::distance(joints_[our[i]].bind_place, joints_[our[i + 1]].bind_place);
        their_legs += glm::distance(start_[their[i]].place, start_[their[i + 1]].place);
      }
      hips_y += rest[joints_[our[0]].bone].end.position.y / 2;
      ankle_y = std::min(ankle_y, rest[joints_[our[2]].bone].end.position.y);
      fit_.anchor[side] = their[0];
    }
    if (their_legs == 0) return;
    fit_.scale = scale * our_legs / their_legs;
    const int ankle = theirs_.legs[0][2];
    fit_.rise = ankle_y - hips_y + fit_.scale * (analysis_.floor - planted(ankle)[ankle].place.y);
    for (const Character::Joint& joint : joints_) {
      if (joint.bone != missing && joint.parent == missing) fit_.roots.push_back(joint.bone);
    }
  }

 private:
  // When their body is `posed`, our joint is `turn` away from the bind pose.
  bool follow(int joint, int frame, const glm::dquat& turn, const Placements& posed) {
    if (joint == missing || frame == missing || joints_[joint].carrier == missing) return false;
    const Character::Joint& our = joints_[joint];
    fit_.bone_maps.push_back(turning_with(
        our.carrier, frame, conjugate(posed[frame].turn) * turn * our.bind_turn * our.basis));
    return true;
  }

  // From the chest down to the pelvis, or else to the root.
  static std::vector<int> spine_of(const Body& body, const auto& joints) {
    std::vector<int> spine;
    for (int joint = body.chest; joint != missing; joint = joints[joint].parent) {
      spine.push_back(joint);
      if (joint == body.pelvis) break;
    }
    return spine;
  }

  void map_trunk(const glm::dquat& hips, const glm::dquat& chest) {
    follow(ours_.pelvis, theirs_.pelvis, hips, start_);
    const std::vector<int> our = spine_of(ours_, joints_);
    const std::vector<int> their = spine_of(theirs_, analysis_.capture->joints);
    for (std::size_t i = 0; i + 1 < our.size() && !their.empty(); ++i) {
      const double share = static_cast<double>(i) / static_cast<double>(our.size() - 1);
      const auto nearest = std::lround(share * static_cast<double>(their.size() - 1));
      follow(our[i], their[nearest], slerp_unclamped(chest, hips, share), start_);
    }
  }

  void map_limb(const Body::Limb& our, const Body::Limb& their, std::size_t parts,
                glm::dquat turn) {
    for (std::size_t i = 0; i < parts && our[i] != missing && their[i] != missing; ++i) {
      const bool has_end = their[i + 1] != missing;
      const glm::dvec3 way =
          has_end ? start_[their[i + 1]].place - start_[their[i]].place : glm::dvec3(0);
      const Character::Joint& joint = joints_[our[i]];
      turn = rotation_between(turn * joint.bind_turn * joint.basis * along_bone, way) * turn;
      if (follow(our[i], their[i], turn, start_) && has_end && joint.carrier != joint.bone)
        fit_.bone_maps.back().to = their[i + 1];
    }
  }

  // The frame in which an ankle is as low as it usually gets, and so its foot is flat.
  Placements planted(int ankle) const {
    std::vector<std::pair<double, double>> heights;
    for (const double frame : analysis_.sampled_frames())
      heights.emplace_back(placed_at(analysis_, frame)[ankle].place.y, frame);
    std::ranges::sort(heights);
    return placed_at(analysis_, heights[heights.size() / 8].second);
  }

  void map_foot(const Body::Limb& our, const Body::Limb& their, const glm::dquat& upright) {
    if (our[2] == missing || their[2] == missing || their[3] == missing) return;
    const Placements flat = planted(their[2]);
    const glm::dvec3 toes = flat[their[3]].place - flat[their[2]].place;
    follow(our[2], their[2],
           rotation_between({0, 0, 1}, perpendicular_part(toes, {0, 1, 0}), {0, 1, 0}) * upright,
           flat);
  }

  const std::vector<Character::Joint>& joints_;
  const Body& ours_;
  const CaptureAnalysis& analysis_;
  const Body& theirs_;
  const Placements start_;
  Retarget& fit_;
};

}  // namespace

Retarget fit_own_animation(const Rig& rig, const Character& character,
                           std::shared_ptr<const CaptureAnalysis> analysis) {
  const Capture& capture = *analysis->capture;
  Retarget fit{.analysis = std::move(analysis), .scale = character.scale, .home = character.home};
  std::vector<int> same(character.joints.size());
  std::iota(same.begin(), same.end(), 0);
  map_joints(character, same, true, [](int /*joint*/) { return true; }, fit);
  follow_lengths(rig, fit);

  const std::vector<bool> is_scaled = scaled_joints(capture);
  for (std::size_t i = 0; i < character.joints.size(); ++i) {
    const Character::Joint& joint = character.joints[i];
    if (!is_scaled[i] || joint.carrier == missing || joint.carrier == joint.bone ||
        glm::determinant(glm::dmat3(joint.stretch)) == 0)
      continue;
    fit.scalings.push_back({static_cast<std::size_t>(joint.carrier), i,
                            glm::inverse(glm::dmat3(joint.stretch)) * glm::mat3_cast(joint.basis),
                            joint.aim == missing});
  }
  for (const Character::Blend& blend : character.blends) {
    if (!capture.keys->morphs[blend.morph].empty())
      fit.morphs.push_back({blend.blend, blend.morph});
  }
  return fit;
}

Retarget fit_to_character(const Character& character, std::span<const PosedBone> rest,
                          std::shared_ptr<const CaptureAnalysis> analysis) {
  Retarget fit{std::move(analysis)};
  if (fit_same_skeleton(character, fit)) return fit;
  PartFitter parts(character, fit);
  parts.map_body();
  parts.map_travel(character.scale, rest);
  return fit;
}

}  // namespace animac
