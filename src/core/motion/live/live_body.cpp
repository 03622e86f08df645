#include "core/motion/live/live_body.hpp"

#include <utility>

#include "core/base/maths.hpp"
#include "core/rig/angles.hpp"

namespace animac {
namespace {

constexpr double longest_gap_s = 0.15;  // after a longer silence, the next pose is faded to
constexpr double lost_after_s = 0.5;
constexpr double ease_in_s = 0.5;
constexpr double ease_out_s = 0.8;
constexpr double jump_fade_s = 0.3;

using TrackedJoints = std::array<TrackedPose::Joint, humanoid::joints.size()>;
constexpr std::size_t left_thigh = humanoid::index_of("LeftUpperLeg");
constexpr std::array both_thighs{left_thigh, humanoid::twin(left_thigh)};
constexpr std::size_t to_knee = 1, to_ankle = 2, to_toes = 3;

bool is_known(const glm::dvec3& offset) noexcept { return glm::dot(offset, offset) > 1e-8; }

TrackedPose::Joint reflected(const TrackedPose::Joint& joint) noexcept {
  const glm::dquat& turn = joint.turn;
  return {joint.offset * glm::dvec3(-1, 1, 1), {turn.w, turn.x, -turn.y, -turn.z}};
}

// From the tracker's lengths to the humanoid's.
double scale_of(const TrackedJoints& sent) noexcept {
  double ours = 0, theirs = 0;
  for (const std::size_t joint : {left_thigh + to_knee, left_thigh + to_ankle}) {
    if (!is_known(sent[joint].offset)) return 1;
    ours += glm::length(humanoid::joints[joint].offset());
    theirs += glm::length(sent[joint].offset);
  }
  return ours / theirs;
}

// From the humanoid's axes to those of a limb that runs along `sent`. They are the same in a VRM 0
// avatar, but a VRM 1 may keep its modeller's, such as Y along every bone.
glm::dquat limb_axes(const glm::dvec3& usual, const glm::dvec3& sent) noexcept {
  const double agreement = glm::dot(glm::normalize(usual), glm::normalize(sent));
  if (agreement > 0.5) return {1, 0, 0, 0};
  const glm::dquat over = std::abs(usual.x) > 0 ? glm::dquat(0, 0, 1, 0) : glm::dquat(0, 1, 0, 0);
  const glm::dquat first = agreement < -0.7 ? over : glm::dquat(1, 0, 0, 0);
  return rotation_between(first * usual, sent) * first;
}

glm::dvec3 rotation_vector(const glm::dquat& turn) noexcept {
  const glm::dvec3 axis(turn.x, turn.y, turn.z);
  const double sin = glm::length(axis);
  if (sin < 1e-12) return glm::dvec3(0);
  return axis * (std::copysign(2 * std::atan2(sin, std::abs(turn.w)), turn.w) / sin);
}

double faded_share(double share) noexcept { return smoothstep(static_cast<float>(share)); }

}  // namespace

double LiveBody::JitterFilter::remainder(const glm::dvec3& gap, double most,
                                         double step_s) noexcept {
  constexpr double velocity_s = 0.08;
  constexpr double still_s = 0.2;
  if (most <= 0) return 0;
  if (step_s <= 0) return 1;
  velocity = glm::mix(gap / step_s, velocity, decay(step_s, velocity_s));
  const double rate = 1 / still_s + glm::length(velocity) / (4 * most);
  return std::min(std::exp(-step_s * rate), most / std::max(glm::length(gap), most));
}

void LiveBody::send(const TrackedPose& pose) noexcept {
  poses_.draft() = pose;
  poses_.publish();
}

void LiveBody::configure(const BodySettings& settings) noexcept {
  asked_.draft() = settings;
  asked_.publish();
}

double LiveBody::weight(std::size_t part) const noexcept {
  return faded_share(parts_[part].presence);
}

bool LiveBody::is_idle() const noexcept {
  return std::ranges::all_of(parts_, [](const Part& part) { return part.presence == 0; });
}

void LiveBody::advance(double step_s) noexcept ANIMAC_NONBLOCKING {
  const TrackedPose& pose = poses_.latest();
  const bool mirrored = std::exchange(settings_, asked_.latest()).mirrors;
  const bool has_flipped = mirrored != settings_.mirrors;
  if (has_flipped) home_.x = -home_.x;
  const bool was_idle = is_idle();
  follow_parts(pose, has_flipped, step_s);
  if (is_idle()) return;
  for (std::size_t i = 0; i < body_parts && was_idle; ++i) {
    parts_[i].has_jumped = true;  // from a pose that nobody saw
    parts_[i].jump_left = 0;
  }
  follow_face(pose, step_s);
  place_on_floor(follow_joints(pose, step_s), step_s);
}

void LiveBody::follow_parts(const TrackedPose& pose, bool has_flipped, double step_s) noexcept {
  bool is_tracking = false;
  for (std::size_t i = 0; i < body_parts; ++i) {
    Part& part = parts_[i];
    const unsigned updates = pose.updates[settings_.mirrors ? twin_part(i) : i];
    const bool is_heard = std::exchange(part.updates, updates) != updates && !has_flipped;
    part.has_jumped = has_flipped || (is_heard && part.silent_s > longest_gap_s);
    part.silent_s = is_heard ? 0 : part.silent_s + step_s;
    if (part.has_jumped) part.jump_left = part.silent_s == 0 && part.presence == 0 ? 0 : 1;
    part.jump_left = std::max(part.jump_left - step_s / jump_fade_s, 0.0);

    const bool plays = settings_.parts[i] && part.silent_s < lost_after_s;
    part.presence =
        std::clamp(part.presence + step_s / (plays ? ease_in_s : -ease_out_s), 0.0, 1.0);
    is_tracking |= plays;
  }
  is_tracking_ = is_tracking;
}

void LiveBody::follow_face(const TrackedPose& pose, double step_s) noexcept {
  constexpr double smooth_s = 0.02;  // short enough for a blink
  const auto share = static_cast<float>(1 - decay(step_s, smooth_s));
  face_values_ = pose.face_values;
  for (std::size_t i = 0; i < face_values_; ++i) {
    const TrackedPose::FaceValue& sent = pose.face[i];
    face_[i].key = settings_.mirrors ? sent.twin_key : sent.key;
    face_[i].value = mix(face_[i].value, sent.value, share);
  }
}

// Smooths each joint in the world, so that errors do not add up along a limb. Places them about the
// point between the hip joints, and returns where the tracker has that.
glm::dvec3 LiveBody::follow_joints(const TrackedPose& pose, double step_s) noexcept {
  TrackedJoints sent = pose.joints;
  for (std::size_t i = 0; i < sent.size() && settings_.mirrors; ++i)
    sent[i] = reflected(pose.joints[humanoid::twin(i)]);
  const TrackedPose::Joint root = settings_.mirrors ? reflected(pose.root) : pose.root;
  const double scale = scale_of(sent);

  std::array<glm::dquat, humanoid::joints.size()> world{}, axes{};
  for (std::size_t i = 0; i < sent.size(); ++i) {
    const humanoid::Joint& usual = humanoid::joints[i];
    world[i] = (i > 0 ? world[usual.parent] : root.turn) * sent[i].turn;
    axes[i] = i > 0 ? axes[usual.parent] : glm::dquat(1, 0, 0, 0);
    const glm::dvec3 offset = is_known(sent[i].offset)
                                  ? glm::conjugate(axes[i]) * (scale * sent[i].offset)
                                  : usual.offset();
    const std::size_t next = i + 1;
    if (usual.part >= left_arm_part && next < sent.size() &&
        humanoid::joints[next].part == usual.part && is_known(sent[next].offset))
      axes[i] = limb_axes(humanoid::joints[next].offset(), sent[next].offset);

    Joint& joint = joints_[i];
    const Part& part = parts_[usual.part];
    const glm::dquat turn = glm::normalize(world[i] * axes[i]);
    if (part.has_jumped) joint = {turn, placed_[i].turn * glm::conjugate(turn)};
    const glm::dquat gap = joint.smoothed * glm::conjugate(turn);
    const double left =
        joint.filter.remainder(rotation_vector(gap), radians(settings_.smooth_deg), step_s);
    joint.smoothed = partial_rotation(gap, left) * turn;
    placed_[i].turn = partial_rotation(joint.jump, faded_share(part.jump_left)) * joint.smoothed;
    placed_[i].place =
        i > 0 ? placed_[usual.parent].place + placed_[usual.parent].turn * offset : glm::dvec3(0);
  }

  const glm::dvec3 middle = (placed_[both_thighs[0]].place + placed_[both_thighs[1]].place) / 2.0;
  for (Capture::Placed& joint : placed_) joint.place -= middle;
  return scale * (root.offset + root.turn * sent[0].offset) + middle;
}

// Trackers agree on neither the floor's height nor the room's middle. So the floor is where the
// feet have lately been lowest, and a performer who strays takes the middle along.
void LiveBody::place_on_floor(glm::dvec3 hips, double step_s) noexcept {
  constexpr double range = 0.35;
  constexpr double highest = 2;
  constexpr double floor_rise_s = 1.5;
  constexpr double metres_per_degree = 0.01;
  const glm::dvec3 foot = humanoid::joints[left_thigh + to_toes].offset();
  double toes_y = 0, lowest = HUGE_VAL;
  for (const std::size_t joint : {std::size_t{0}, left_thigh, left_thigh + to_knee,
                                  left_thigh + to_ankle, left_thigh + to_toes})
    toes_y += humanoid::joints[joint].offset().y;
  for (const std::size_t thigh : both_thighs) {
    lowest = std::min(
        {lowest, placed_[thigh + to_toes].place.y, placed_[thigh + to_ankle].place.y + foot.y});
  }

  const Part& trunk = parts_[trunk_part];
  if (trunk.has_jumped) {
    hips_ = hips;
    hips_filter_ = {};
    if (trunk.jump_left == 0) home_ = hips + glm::dvec3(0, lowest, 0);
  }
  const glm::dvec3 gap = hips_ - hips;
  hips_ =
      hips + gap * hips_filter_.remainder(gap, metres_per_degree * settings_.smooth_deg, step_s);

  const double sole_y = hips_.y + lowest;
  home_.y = std::min(sole_y, std::lerp(sole_y, home_.y, decay(step_s, floor_rise_s)));
  const glm::dvec3 away = (hips_ - home_) * glm::dvec3(1, 0, 1);
  home_ += away * (1 - range / std::max(glm::length(away), range));

  hips = hips_ - home_;
  hips.y = std::clamp(hips.y + toes_y, 0.0, highest);
  if (trunk.has_jumped) hips_jump_ = shown_hips_ - hips;
  shown_hips_ = hips + faded_share(trunk.jump_left) * hips_jump_;
  for (Capture::Placed& joint : placed_) joint.place += shown_hips_;
}

}  // namespace animac
