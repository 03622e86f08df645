#include "core/motion/live/live_body.hpp"

#include <utility>

#include "core/base/maths.hpp"
#include "core/rig/angles.hpp"

namespace animac {
namespace {

constexpr double lost_after_s = 0.5;
constexpr double ease_in_s = 0.5;
constexpr double ease_out_s = 0.8;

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

// Each joint as it would be in an avatar that has the humanoid's axes.
void use_humanoid_axes(TrackedJoints& sent) noexcept {
  std::array<glm::dquat, humanoid::joints.size()> axes{};
  for (std::size_t i = 0; i < sent.size(); ++i) {
    const humanoid::Joint& usual = humanoid::joints[i];
    axes[i] = i > 0 ? axes[usual.parent] : glm::dquat(1, 0, 0, 0);
    const glm::dquat from_parent = glm::conjugate(axes[i]);
    const std::size_t next = i + 1;
    if (usual.part >= left_arm_part && next < sent.size() &&
        humanoid::joints[next].part == usual.part && is_known(sent[next].offset))
      axes[i] = limb_axes(humanoid::joints[next].offset(), sent[next].offset);
    sent[i] = {from_parent * sent[i].offset, glm::normalize(from_parent * sent[i].turn * axes[i])};
  }
}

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
  return smoothstep(static_cast<float>(parts_[part].presence));
}

bool LiveBody::is_idle() const noexcept {
  return std::ranges::all_of(parts_, [](const Part& part) { return part.presence == 0; });
}

void LiveBody::advance(double step_s) noexcept ANIMAC_NONBLOCKING {
  const TrackedPose& pose = poses_.latest();
  const bool mirrored = std::exchange(settings_, asked_.latest()).mirrors;
  follow_parts(pose, mirrored != settings_.mirrors, step_s);
  if (is_idle()) return;
  follow_face(pose, step_s);
  follow_body(pose, step_s);
}

void LiveBody::follow_parts(const TrackedPose& pose, bool has_flipped, double step_s) noexcept {
  const bool was_idle = is_idle();
  bool is_tracking = false;
  for (std::size_t i = 0; i < body_parts; ++i) {
    Part& part = parts_[i];
    const unsigned updates = pose.updates[settings_.mirrors ? twin_part(i) : i];
    const bool is_heard = std::exchange(part.updates, updates) != updates && !has_flipped;
    part.has_jumped = has_flipped || (is_heard && part.silent_s > longest_sample_gap_s);
    part.starts = was_idle || (part.has_jumped && part.presence == 0);
    part.silent_s = is_heard ? 0 : part.silent_s + step_s;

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

// One who asks for more smoothing has a tracker that errs more, so smaller steps count as jumps.
double LiveBody::agility(std::size_t part) const noexcept {
  const double usual_deg = BodySettings{}.smooth_deg;
  return (part < left_arm_part ? 0.65 : 1) *
         std::sqrt(usual_deg / std::max(settings_.smooth_deg, usual_deg));
}

void LiveBody::follow_body(const TrackedPose& pose, double step_s) noexcept {
  TrackedJoints sent = pose.joints;
  for (std::size_t i = 0; i < sent.size() && settings_.mirrors; ++i)
    sent[i] = reflected(pose.joints[humanoid::twin(i)]);
  const TrackedPose::Joint root = settings_.mirrors ? reflected(pose.root) : pose.root;
  const double scale = scale_of(sent);
  const glm::dvec3 hips = scale * (root.offset + root.turn * sent[0].offset);
  sent[0].turn = root.turn * sent[0].turn;
  use_humanoid_axes(sent);
  bool has_sample = hips != sent_hips_;  // for some trackers send each pose more than once
  for (std::size_t i = 0; i < sent.size(); ++i) {
    glm::dvec3& offset = sent[i].offset;
    offset = is_known(offset) ? scale * offset : humanoid::joints[i].offset();
    has_sample |= joints_[i].samples.is_new(sent[i].turn);
  }
  clock_.advance(has_sample, step_s);
  place_joints(sent, step_s);
  follow_hips(hips, step_s);
  place_on_floor(step_s);
}

// About the hips. Jitter is smoothed in the world, so that lags do not add up along a limb.
void LiveBody::place_joints(std::span<const TrackedPose::Joint> sent, double step_s) noexcept {
  std::array<glm::dquat, humanoid::joints.size()> world{};
  for (std::size_t i = 0; i < sent.size(); ++i) {
    const humanoid::Joint& usual = humanoid::joints[i];
    const Part& part = parts_[usual.part];
    Joint& joint = joints_[i];
    Capture::Placed& placed = placed_[i];
    if (part.starts) joint = {SampleFollower(sent[i].turn)};
    world[i] = joint.samples.follow(sent[i].turn, clock_, part.has_jumped, agility(usual.part));
    if (i > 0) world[i] = world[usual.parent] * world[i];

    const glm::dvec3 gap = part.starts ? glm::dvec3(0) : step_between(world[i], placed.turn);
    const double left = joint.filter.remainder(gap, radians(settings_.smooth_deg), step_s);
    placed.turn = after_step(world[i], left * gap);
    placed.place = i > 0 ? placed_[usual.parent].place + placed_[usual.parent].turn * sent[i].offset
                         : glm::dvec3(0);
  }
}

// A tracker that finds the performer anew, far from where they were, does not move the figure.
void LiveBody::follow_hips(const glm::dvec3& sent, double step_s) noexcept {
  constexpr double farthest_step_m = 0.5;
  const Part& trunk = parts_[trunk_part];
  const glm::dvec3 step = sent - std::exchange(sent_hips_, sent);
  if (glm::length(step) > farthest_step_m) room_shift_ += step;
  if (trunk.starts) {
    room_shift_ = {};
    hips_ = sent;
    hips_samples_ = SampleFollower(sent);
    hips_filter_ = {};
  }
  const glm::dvec3& hips =
      hips_samples_.follow(sent - room_shift_, clock_, trunk.has_jumped, agility(trunk_part));
  const glm::dvec3 gap = step_between(hips, hips_);
  hips_ =
      after_step(hips, gap * hips_filter_.remainder(gap, radians(settings_.smooth_deg), step_s));
}

// Trackers agree on neither the floor's height nor the room's middle. So the floor is where the
// feet have lately been lowest, and a performer who strays takes the middle along.
void LiveBody::place_on_floor(double step_s) noexcept {
  constexpr double range = 0.35;
  constexpr double highest = 2;
  constexpr double floor_rise_s = 1.5;
  const glm::dvec3 foot = humanoid::joints[left_thigh + to_toes].offset();
  double toes_y = 0, lowest = HUGE_VAL;
  for (const std::size_t joint : {std::size_t{0}, left_thigh, left_thigh + to_knee,
                                  left_thigh + to_ankle, left_thigh + to_toes})
    toes_y += humanoid::joints[joint].offset().y;
  for (const std::size_t thigh : both_thighs) {
    lowest = std::min(
        {lowest, placed_[thigh + to_toes].place.y, placed_[thigh + to_ankle].place.y + foot.y});
  }

  const glm::dvec3 sole = hips_ + glm::dvec3(0, lowest, 0);
  if (parts_[trunk_part].starts) home_ = sole;
  home_.y = std::min(sole.y, std::lerp(sole.y, home_.y, decay(step_s, floor_rise_s)));
  const glm::dvec3 away = (hips_ - home_) * glm::dvec3(1, 0, 1);
  home_ += away * (1 - range / std::max(glm::length(away), range));

  glm::dvec3 hips = hips_ - home_;
  hips.y = std::clamp(hips.y + toes_y, 0.0, highest);
  for (Capture::Placed& joint : placed_) joint.place += hips;
}

}  // namespace animac
