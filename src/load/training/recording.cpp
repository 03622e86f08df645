#include "load/training/recording.hpp"

#include <fmt/format.h>

#include "core/motion/solve/skeleton.hpp"

namespace animac::locomotion {
namespace {

bool has_all_parts(const Body& body) {
  const auto has = [](const Body::Limb& limb, std::size_t parts) {
    return std::ranges::count(std::span(limb).first(parts), Body::none) == 0;
  };
  return has(body.legs[0], 4) && has(body.legs[1], 4) && has(body.arms[0], 3) &&
         has(body.arms[1], 3) && body.pelvis != Body::none && body.chest != Body::none;
}

// The joint that turns the lowest length of the back.
int spine_joint(const CaptureAnalysis& analysis) {
  int joint = analysis.body.chest;
  for (int parent = analysis.capture->joints[joint].parent; parent > analysis.body.pelvis;
       parent = analysis.capture->joints[joint].parent)
    joint = parent;
  return joint;
}

double farthest_move(const Recording::Frame& from, const Recording::Frame& to) {
  double most = 0;
  for (const std::size_t side : {0, 1}) {
    most = std::max({most, glm::distance(from.arms[side][2].place, to.arms[side][2].place),
                     glm::distance(from.legs[side][2].place, to.legs[side][2].place)});
  }
  return most;
}

}  // namespace

glm::dvec3 Recording::Frame::left() const noexcept {
  return unit_or_zero(level_part(legs[0][0].place - legs[1][0].place));
}

Recording::Recording(const CaptureAnalysis& analysis, const std::string& file) {
  const Capture& capture = *analysis.capture;
  const Body& body = analysis.body;
  if (!has_all_parts(body)) {
    throw Error({file}, "its joints are not named as a person's arms, legs and feet are",
                "name them like LeftHand and RightFoot");
  }
  const auto last_frame = static_cast<double>(capture.frames - 1);
  if (last_frame * capture.frame_s < 0.5)
    throw Error({file}, "it lasts under half a second", "record two steps at least");

  std::vector<Capture::Placed> placed(capture.joints.size());
  analysis.sample(last_frame, placed);
  double length = 0;
  for (const Body::Limb& leg : body.legs) {
    for (const std::size_t i : {0, 1})
      length += glm::distance(placed[leg[i]].place, placed[leg[i + 1]].place) / 2;
  }
  if (!(length > 1e-9)) throw Error({file}, "its legs have no length", "export it again");
  for (const Capture::Joint& joint : std::span(capture.joints).subspan(1)) {
    const glm::dvec3 offset = joint.offset / length;
    skeleton += fmt::format("{} {:.2f} {:.2f} {:.2f}\n", joint.name, offset.x, offset.y, offset.z);
  }

  const auto joint = [&](int i) { return Joint{leg_m / length * placed[i].place, placed[i].turn}; };
  const int spine = spine_joint(analysis);
  frames.resize(static_cast<std::size_t>(last_frame * capture.frame_s * rate_hz + 1.001));
  for (std::size_t i = 0; i < frames.size(); ++i) {
    analysis.sample(static_cast<double>(i) / rate_hz / capture.frame_s, placed);
    Frame& frame = frames[i];
    frame.trunk = {joint(body.pelvis), joint(spine), joint(body.chest),
                   joint(body.head != Body::none ? body.head : body.chest)};
    for (const std::size_t side : {0, 1}) {
      std::ranges::transform(std::span(body.arms[side]).first(3), frame.arms[side].begin(), joint);
      std::ranges::transform(body.legs[side], frame.legs[side].begin(), joint);
    }
    if (!(glm::length(frame.hips()) < 1e5 && farthest_move(frame, frames.front()) < 1e5))
      throw Error({file}, "its joints go impossibly far", "export it again");
  }

  // Many converters put a T-pose before the motion.
  const auto after_first = static_cast<std::size_t>(
      std::clamp(std::ceil(capture.frame_s * rate_hz - 0.01), 1.0, rate_hz / 10));
  if (farthest_move(frames[0], frames[after_first]) >
      0.1 + 2 * farthest_move(frames[after_first], frames[2 * after_first]))
    frames.erase(frames.begin(), frames.begin() + static_cast<std::ptrdiff_t>(after_first));
}

void Calibration::Axes::add(const glm::dquat& turn, const glm::dvec3& to_up,
                            const glm::dvec3& to_left) noexcept {
  up += glm::conjugate(turn) * to_up;
  left += glm::conjugate(turn) * to_left;
}

glm::dquat Calibration::Axes::basis() const noexcept {
  const glm::dquat upright = rotation_between(upward, up);
  const glm::dvec3 axis = upright * upward;
  return rotation_between(upright * leftward, perpendicular_part(left, axis), axis) * upright;
}

void Calibration::add(const Recording& recording) {
  for (std::size_t i = 1; i < recording.frames.size(); ++i) {
    const Recording::Frame &last = recording.frames[i - 1], &frame = recording.frames[i];
    const double pace = 1 + rate_hz * glm::distance(last.hips(), frame.hips());
    const double slowness = std::pow(pace, -3);
    // People watch the ground as they stroll, and look ahead as they run.
    const std::array weights{slowness, slowness, slowness, pace * pace};
    for (std::size_t part = 0; part < trunk_.size(); ++part)
      trunk_[part].add(frame.trunk[part].turn, weights[part] * upward,
                       weights[part] * frame.left());

    for (const std::size_t side : {0, 1}) {
      const auto& [shoulder, elbow, wrist] = frame.arms[side];
      const glm::dvec3 arm = shoulder.place - elbow.place;
      // The last term decides for an elbow or a knee that never bends.
      arms_[side].add(shoulder.turn, arm,
                      glm::cross(arm, wrist.place - elbow.place) + 1e-4 * frame.left());
      const auto& [hip, knee, ankle, toes] = frame.legs[side];
      const glm::dvec3 thigh = hip.place - knee.place;
      thighs_[side].add(hip.turn, thigh,
                        glm::cross(ankle.place - knee.place, thigh) + 1e-4 * frame.left());
      const double speed = rate_hz * (glm::distance(ankle.place, last.legs[side][2].place) +
                                      glm::distance(toes.place, last.legs[side][3].place));
      const double stillness = std::pow(0.2 + speed, -4);
      feet_[side].add(ankle.turn, stillness * upward,
                      stillness * glm::cross(upward, toes.place - ankle.place));
      if (speed < 1.5) {
        ahead_sum_ +=
            slowness * glm::dot(hip.place - ankle.place, glm::cross(frame.left(), upward));
        ahead_weight_ += slowness;
      }
      leg_spans_.push_back(static_cast<float>(glm::distance(hip.place, ankle.place)));
    }
  }
}

std::vector<Calibration::Frame> Calibration::apply(const Recording& recording) const {
  // A solved skeleton's knees often never straighten, which would look like a crouch. So a leg's
  // length is taken to be nearly the most that it spans.
  std::vector<float> spans = leg_spans_;
  const auto straight = spans.begin() + std::ssize(spans) * 5 / 6;
  std::ranges::nth_element(spans, straight);
  const double scale = std::min(leg_m / *straight, 1.05);
  // Its hip joints may also lie too far forward, so that it lands on a bent knee.
  constexpr double usual_ahead_m = 0.025;
  const double too_far =
      ahead_weight_ > 0 ? std::clamp(ahead_sum_ / ahead_weight_ - usual_ahead_m, 0.0, 0.03) : 0;

  std::vector<Frame> frames;
  for (const Recording::Frame& raw : recording.frames) {
    Frame& frame = frames.emplace_back(
        Frame{scale * raw.hips() - too_far * glm::cross(raw.left(), upward), raw.left()});
    for (std::size_t part = 0; part < trunk_.size(); ++part)
      frame.trunk[part] = raw.trunk[part].turn * trunk_[part].basis();
    for (const std::size_t side : {0, 1}) {
      const auto& [shoulder, elbow, wrist] = raw.arms[side];
      const glm::dvec3 upper = elbow.place - shoulder.place, fore = wrist.place - elbow.place;
      frame.arms[side] = shoulder.turn * arms_[side].basis();
      frame.elbows[side] = std::atan2(glm::length(glm::cross(upper, fore)), glm::dot(upper, fore));
      frame.knee_axes[side] = raw.legs[side][0].turn * thighs_[side].basis() * leftward;
      frame.feet[side] = raw.legs[side][2].turn * feet_[side].basis();
      frame.ankles[side] = scale * raw.legs[side][2].place;
    }
  }
  return frames;
}

}  // namespace animac::locomotion
