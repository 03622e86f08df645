#include "core/motion/locomotion/learned_gait.hpp"

#include <glm/matrix.hpp>

#include "core/motion/clips/clip_player.hpp"
#include "core/motion/live/humanoid.hpp"

namespace animac {
namespace {

class FigureMeasurer {
 public:
  FigureMeasurer(const Rig& rig, LearnedGait& gait)
      : rig_(rig), gait_(gait), fit_(gait.figure.fit), rest_(pose(rig, rig.rest())) {}

  void measure() {
    find_roots();
    for (const std::size_t side : {0, 1}) find_leg(side);
    stand_straight();

    double length = 0;
    for (LearnedGait::Leg& leg : gait_.legs) {
      const glm::dvec3 hip = straight_[leg.bones.front()].start.position;
      length += glm::distance(hip, straight_[leg.bones.back()].end.position) / 2;
      if (leg.foot) leg.foot->flat = glm::quat_cast(straight_[leg.foot->bone].start.axes);
      if (leg.foot && rig_.is_in_limb(leg.foot->bone, leg.bones.back()))
        leg.foot_start =
            straight_[leg.foot->bone].start.position - straight_[leg.bones.back()].end.position;
      if (leg.toes) leg.toes->flat = glm::quat_cast(straight_[leg.toes->bone].start.axes);
    }
    if (!(length > 1e-6 && length < 1e6)) throw lacks_legs();
    gait_.scale = length / locomotion::leg_m;

    const glm::dvec3 left = rest_[gait_.legs[0].bones.front()].start.position;
    const glm::dvec3 right = rest_[gait_.legs[1].bones.front()].start.position;
    gait_.half_hips_m = glm::distance(left, right) / 2 / gait_.scale;
    gait_.home = (left + right) / 2.0;
    gait_.home.y = std::min(floor_under(gait_.legs[0], rest_), floor_under(gait_.legs[1], rest_));
    if (const std::optional<double> bottom = skin_bottom()) gait_.home.y = *bottom;
    measure_foot(gait_.legs[0]);
  }

 private:
  Error lacks_legs() const {
    return {gait_.figure.file.place, "a network needs a figure with two thighs and two shins",
            "name them like thigh_l and shin_r"};
  }

  bool is_ours(int bone) const {
    return static_cast<std::size_t>(bone) - gait_.figure.first_bone < gait_.figure.bones;
  }

  // The clip's own are every bone that hangs from nothing, which may be scenery.
  void find_roots() {
    for (const Retarget::BoneMap& map : fit_.bone_maps) {
      std::size_t root = map.bone;
      while (is_ours(rig_.bones()[root].parent)) root = rig_.bones()[root].parent;
      if (std::ranges::count(gait_.roots, root) == 0) gait_.roots.push_back(root);
    }
    fit_.roots.clear();
  }

  Retarget::BoneMap* map_of(std::string_view left_joint, std::size_t side) const {
    const std::size_t left = humanoid::index_of(left_joint);
    const auto found = std::ranges::find(fit_.bone_maps, side == 0 ? left : humanoid::twin(left),
                                         &Retarget::BoneMap::frame);
    return found != fit_.bone_maps.end() ? &*found : nullptr;
  }

  void find_leg(std::size_t side) {
    const Retarget::BoneMap* thigh = map_of("LeftUpperLeg", side);
    const Retarget::BoneMap* shin = map_of("LeftLowerLeg", side);
    if (thigh == nullptr || shin == nullptr || thigh->bone == shin->bone ||
        !rig_.is_in_limb(shin->bone, thigh->bone))
      throw lacks_legs();
    LearnedGait::Leg& leg = gait_.legs[side];
    std::size_t last = shin->bone;
    if (Retarget::BoneMap* foot = map_of("LeftFoot", side)) {
      leg.foot = {foot->bone};
      if (rig_.is_in_limb(foot->bone, last)) last = rig_.bones()[foot->bone].parent;
      while (last != shin->bone && stretched_length(rig_.rest(), last) == 0)
        last = rig_.bones()[last].parent;
      if (const auto below = rig_.limb(foot->bone); below.size() > 1) leg.toes = {below[1]};
      keep_flat(*foot);
    }
    for (leg.bones = {last}; leg.bones.front() != thigh->bone;)
      leg.bones.insert(leg.bones.begin(), rig_.bones()[leg.bones.front()].parent);
    if (leg.bones.size() > max_leg_bones) throw lacks_legs();
  }

  // The humanoid's foot slopes down to its toes. One that is built flatter than that stays so.
  void keep_flat(Retarget::BoneMap& foot) const {
    if (foot.from == foot.to) return;
    const double usual = std::asin(-glm::normalize(humanoid::joints[foot.to].offset()).y);
    const double own = std::asin(std::clamp(-rest_[foot.bone].start.axes[1].y, 0.0, 1.0));
    foot.basis = glm::angleAxis(std::min(own - usual, 0.0), locomotion::leftward) * foot.basis;
    foot.to = foot.from;
  }

  // Both poses are then measured from the first root's joint, and in its axes.
  void stand_straight() {
    std::vector<Capture::Placed> t_pose(humanoid::joints.size());
    fit_.analysis->sample(0, t_pose);
    Values values = rig_.rest();
    ClipPlayer(rig_, {&gait_.figure, 1}).play_frame(t_pose, values);
    straight_ = pose(rig_, values);
    const BoneEnd base = Skeleton(rig_, values, straight_).joint(gait_.roots.front());
    for (std::vector<PosedBone>* posed : {&rest_, &straight_}) {
      for (PosedBone& bone : *posed) {
        for (BoneEnd* end : {&bone.start, &bone.end})
          *end = {(end->position - base.position) * base.axes, transpose(base.axes) * end->axes};
      }
    }
  }

  double floor_under(const LearnedGait::Leg& leg, std::span<const PosedBone> posed) const {
    double lowest = posed[leg.bones.back()].end.position.y;
    if (!leg.foot) return lowest;
    for (const std::size_t bone : rig_.limb(leg.foot->bone)) {
      const std::vector<float>& profile = rig_.bones()[bone].profile;
      for (std::size_t i = 0; i < profile.size(); ++i) {
        const double along = static_cast<double>(i) / static_cast<double>(profile.size() - 1);
        const double y = std::lerp(posed[bone].start.position.y, posed[bone].end.position.y, along);
        lowest = std::min(lowest, y - stretched_r(rig_.rest(), bone) * profile[i]);
      }
    }
    return lowest;
  }

  // A mesh stands on the start of the bone that wears it.
  std::optional<double> skin_bottom() const {
    for (std::size_t bone = 0; bone < rig_.bones().size(); ++bone) {
      const auto& lines = rig_.artwork()[bone].lines;
      if (lines &&
          std::ranges::count(lines->binds, gait_.legs[0].bones.front(), &LineArt::Bind::bone) > 0)
        return rest_[bone].start.position.y;
    }
    return std::nullopt;
  }

  void measure_foot(const LearnedGait::Leg& leg) {
    const glm::dvec3 ankle = straight_[leg.bones.back()].end.position;
    const double height = skin_bottom() ? rest_[leg.bones.back()].end.position.y - gait_.home.y
                                        : ankle.y - floor_under(leg, straight_);
    gait_.foot_shape = {std::clamp(height / gait_.scale, 0.0, 0.3), 0, 0};
    if (!leg.foot) return;
    const PosedBone& foot = straight_[leg.foot->bone];
    const glm::dvec3 start = foot.start.position - leg.foot_start;
    gait_.foot_shape.ball = std::clamp((foot.end.position.z - start.z) / gait_.scale, 0.05, 0.3);
    gait_.foot_shape.ball_height = std::clamp(
        (height + foot.end.position.y - start.y) / gait_.scale, 0.0, gait_.foot_shape.ankle);
    gait_.foot_shape.heel = locomotion::FootShape().heel;
  }

  static constexpr std::size_t max_leg_bones = 8;

  const Rig& rig_;
  LearnedGait& gait_;
  Retarget& fit_;
  std::vector<PosedBone> rest_, straight_;
};

}  // namespace

void measure_figure(const Rig& rig, LearnedGait& gait) { FigureMeasurer(rig, gait).measure(); }

std::vector<ParamId> posed_ids(const Rig& rig, const LearnedGait& gait) {
  std::vector<ParamId> ids = ClipPlayer(rig, {&gait.figure, 1}).ids();
  for (const std::size_t root : gait.roots) {
    for (std::size_t i = 0; i < 3; ++i) ids.push_back(row_id(root, x_row + i));
  }
  return ids;
}

}  // namespace animac
