#include "app/edit/limb_range.hpp"

#include <glm/geometric.hpp>
#include <set>
#include <utility>

#include "app/edit/bone_tubes.hpp"
#include "core/base/text.hpp"
#include "core/control/mirror.hpp"
#include "core/engine/animator.hpp"
#include "core/engine/program_lanes.hpp"

namespace animac {
namespace {

constexpr float sweep_step_deg = 5;
constexpr float least_limb_span_deg = 30;

// These bound the work. A creature's fingers are the first to be left out.
constexpr std::size_t most_tubes = 32;
constexpr std::size_t most_animated_bones = 256;
constexpr int sampled_poses = 32;
constexpr double sampling_step_s = 0.853;  // in step with no usual beat

std::vector<bool> find_paired_bones(const Rig& rig) {
  std::vector<std::string> names(rig.bones().size());
  std::ranges::transform(rig.bone_names(), names.begin(), lower_case);
  const std::set<std::string> all(names.begin(), names.end());
  std::vector<bool> paired;
  paired.reserve(names.size());
  for (const std::string& name : names) {
    paired.push_back(std::ranges::any_of(
        twin_names(name), [&](const std::string& twin) { return all.contains(twin); }));
  }
  return paired;
}

// Turns one joint in steps, and finds where its limb first sinks into the rest of the figure.
class JointSweep {
 public:
  JointSweep(const Rig& rig, ParamId id)
      : rig_(rig),
        id_(id),
        bone_(rig.params().member_of(id)),
        is_phi_(id == param_id("bone.*.phi", bone_)),
        paired_(find_paired_bones(rig)) {
    for (const BoneTube& tube : bone_tubes(rig, most_tubes))
      (rig.is_in_limb(tube.bone(), bone_) ? limb_ : body_).push_back(tube);
  }

  // As far as such a joint goes, with nothing in its way.
  Range usual_range() const {
    const float most = usual_deg();
    const Limit* limit = rig_.bones()[bone_].constraints.limit(id_ - row_id(bone_, 0));
    if (limit == nullptr) return {-most, most};
    const double own = limit->hold(rig_.rest()[id_]);
    return {static_cast<float>(limit->min - own), static_cast<float>(limit->max - own)};
  }

  // The phi of an elbow or a knee: one of a pair, about as long as its parent, and its only child.
  bool is_hinge() const {
    const int parent = rig_.bones()[bone_].parent;
    if (!is_phi_ || parent == navel || !paired_[bone_] || rig_.limb(bone_).size() == 1 ||
        rig_.limb(parent).size() != rig_.limb(bone_).size() + 1)
      return false;
    const auto [shorter, longer] =
        std::minmax({stretched_length(rig_.rest(), bone_), stretched_length(rig_.rest(), parent)});
    return shorter > 0.65 * longer;
  }

  Range narrowed(Range range, const Values& values, bool stops_when_straight) const {
    const std::vector<PosedBone> posed = pose(rig_, values);
    return {-clear_deg(values, posed, -1, -range.min, stops_when_straight),
            clear_deg(values, posed, 1, range.max, stops_when_straight)};
  }

 private:
  float usual_deg() const {
    const bool is_creature = std::ranges::count(paired_, true) > 0;
    if (!is_creature) return is_phi_ && !body_.empty() ? 90 : 180;
    if (body_.empty()) return is_phi_ ? 45 : 180;
    if (!paired_[bone_]) return is_phi_ ? 35 : 60;
    return is_phi_ && rig_.limb(bone_).size() > 1 ? 80 : 50;
  }

  double clearance(const std::vector<PosedBone>& posed, const glm::dvec3& point) const {
    double least = HUGE_VAL;
    for (const BoneTube& tube : body_)
      least = std::min(least, tube.distance(posed[tube.bone()], point));
    return least;
  }

  // 1 if the bone is in line with its parent.
  double straightness(const std::vector<PosedBone>& posed) const {
    return glm::dot(posed[bone_].start.axes[1], posed[rig_.bones()[bone_].parent].end.axes[1]);
  }

  float clear_deg(Values values, std::vector<PosedBone> posed, float way, float most_deg,
                  bool stops_when_straight) const {
    struct Probe {
      const BoneTube* tube;
      double share;
      double least_clearance;
    };
    // Skin may touch, and it always overlaps at a joint. What is pressed in already may stay so.
    std::vector<Probe> probes;
    for (const BoneTube& tube : limb_) {
      const PosedBone& own = posed[tube.bone()];
      for (const double share : {0.2, 0.45, 0.7, 0.95}) {
        const glm::dvec3 point = tube.point(own, share);
        if (glm::distance(point, posed[bone_].start.position) <
            0.4 * glm::distance(own.start.position, own.end.position))
          continue;
        const double radius = tube.radius(share);
        probes.push_back(
            {&tube, share, std::min(0.6 * radius, clearance(posed, point) - 0.25 * radius)});
      }
    }
    const auto sinks_in = [&](const Probe& probe) {
      const glm::dvec3 point = probe.tube->point(posed[probe.tube->bone()], probe.share);
      return clearance(posed, point) < probe.least_clearance;
    };

    const float start = values[id_];
    const double first_straightness = stops_when_straight ? straightness(posed) : 0;
    double last_straightness = first_straightness;
    float clear = 0;
    while (clear < most_deg) {
      const float next = std::min(clear + sweep_step_deg, most_deg);
      values[id_] = start + way * next;
      pose(rig_, values, rig_.limb(bone_), posed);
      if (std::ranges::any_of(probes, sinks_in)) break;
      if (stops_when_straight) {
        const double before = std::exchange(last_straightness, straightness(posed));
        if (before > first_straightness && last_straightness < before) break;
      }
      clear = next;
    }
    return clear;
  }

  const Rig& rig_;
  ParamId id_;
  std::size_t bone_;
  bool is_phi_;
  std::vector<bool> paired_;  // whether each bone has a twin on the other side
  std::vector<BoneTube> limb_, body_;
};

}  // namespace

bool is_joint_angle(const ParamTable& params, ParamId id) noexcept {
  const std::optional<std::size_t> bone = params.bone_of(id);
  return bone && std::ranges::count(angle_rows, id - row_id(*bone, 0)) > 0;
}

Range limb_range(const Program& program, ParamId id) {
  const Rig& rig = program.rig;
  const JointSweep sweep(rig, id);
  const Range at_rest = sweep.narrowed(sweep.usual_range(), rig.rest(), sweep.is_hinge());

  Range range = at_rest;
  if (!automated_ids(program).empty() && rig.bones().size() <= most_animated_bones) {
    // A clip may give a hinge any theta, and then its phi has no one way that is backward.
    const bool stops_when_straight = sweep.is_hinge() && program.motion.clips.empty();
    Animator animator(program);
    for (int i = 0; i < sampled_poses; ++i) {
      animator.seek(i * sampling_step_s);
      range = sweep.narrowed(range, animator.frame().values, stops_when_straight);
    }
  }
  // A figure whose own moves take all the room still leaves the knob something to do.
  const auto span = [](Range of) { return of.max - of.min; };
  while (span(range) < std::min(least_limb_span_deg, span(at_rest))) {
    range = {std::max(range.min - sweep_step_deg, at_rest.min),
             std::min(range.max + sweep_step_deg, at_rest.max)};
  }
  if (span(range) == 0) range = {-sweep_step_deg, sweep_step_deg};
  return {std::round(range.min) + 0.0F, std::round(range.max)};
}

}  // namespace animac
