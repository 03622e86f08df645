#include "core/motion/clips/capture_analysis.hpp"

#include "core/motion/solve/skeleton.hpp"

namespace animac {

CaptureAnalysis::CaptureAnalysis(std::shared_ptr<const Capture> motion, std::optional<int> up)
    : capture(std::move(motion)), body(measure()) {
  if (up || !capture->keys) find_up_axis(up);  // a model is stood up as it is read
  find_floor();
  trace_path();
}

std::vector<double> CaptureAnalysis::sampled_frames() const {
  const std::size_t count = std::min<std::size_t>(capture->frames, 400);
  std::vector<double> frames(count);
  for (std::size_t i = 1; i < count; ++i) {
    const std::size_t frame = i * (capture->frames - 1) / (count - 1);
    frames[i] = static_cast<double>(frame);
  }
  return frames;
}

void CaptureAnalysis::sample(double frame, std::span<Capture::Placed> placed) const noexcept {
  capture->sample(frame, placed);
  for (Capture::Placed& joint : placed.first(capture->joints.size())) {
    joint.place = stand * joint.place;
    joint.turn = stand * joint.turn;
  }
}

std::vector<Body::Node> CaptureAnalysis::measure() {
  const std::vector<Capture::Joint>& joints = capture->joints;
  offsets.assign(joints.size(), glm::dvec3(0));
  lengths.resize(joints.size());
  std::vector<Capture::Placed> placed(joints.size());
  const std::vector<double> frames = sampled_frames();
  for (const double frame : frames) {
    capture->sample(frame, placed);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      if (joints[i].parent < 0) continue;
      const Capture::Placed& parent = placed[joints[i].parent];
      const glm::dvec3 offset = glm::conjugate(parent.turn) * (placed[i].place - parent.place);
      offsets[i] += offset / static_cast<double>(frames.size());
      lengths[i] += glm::length(offset) / static_cast<double>(frames.size());
    }
  }
  const double longest = std::ranges::max(lengths);
  std::vector<Body::Node> nodes(joints.size());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (lengths[i] < 1e-5 * longest) lengths[i] = 0;
    nodes[i] = {joints[i].part.value_or(joints[i].name), joints[i].parent, lengths[i]};
  }
  return nodes;
}

// Up is the axis along which a person's chest is most above the feet, or else the one of Y and Z
// that the figure spans more of.
void CaptureAnalysis::find_up_axis(std::optional<int> up) {
  std::vector<Capture::Placed> placed(capture->joints.size());
  const int foot = body.has_legs() && body.chest != Body::none ? body.legs[0][2] : Body::none;
  glm::dvec3 rise(0), spread(0), left(0);
  for (const double frame : sampled_frames()) {
    capture->sample(frame, placed);
    for (std::size_t i = 0, root = 0; i < placed.size(); ++i) {
      if (capture->joints[i].parent < 0) root = i;
      spread += glm::abs(placed[i].place - placed[root].place);
    }
    if (foot != Body::none) rise += placed[body.chest].place - placed[foot].place;
    if (body.has_legs() && frame * capture->frame_s < 1)
      left += placed[body.legs[0][0]].place - placed[body.legs[1][0]].place;
  }
  if (foot == Body::none) rise = {0, 1.5 * spread.y, spread.z};
  const int axis = up.value_or(std::abs(rise.z) > std::abs(rise.y) ? 2 : 1);
  constexpr glm::dvec3 vertical(0, 1, 0);
  stand = rotation_between(glm::dmat3(rise[axis] < 0 && !up ? -1 : 1)[axis], vertical);
  stand = rotation_between(perpendicular_part(stand * left, vertical), {1, 0, 0}, vertical) * stand;
}

void CaptureAnalysis::find_floor() {
  std::vector<Capture::Placed> placed(capture->joints.size());
  // A root that lies on the ground under the pelvis is no part of the figure.
  const auto first = static_cast<std::size_t>(std::max(body.pelvis, 0));
  std::vector<double> lowest;
  for (const double frame : sampled_frames()) {
    sample(frame, placed);
    double least = HUGE_VAL;
    for (const Capture::Placed& joint : std::span(placed).subspan(first))
      least = std::min(least, joint.place.y);
    lowest.push_back(least);
  }
  std::ranges::sort(lowest);
  floor = lowest[lowest.size() / 4];  // so that one bad frame does not lift it all
}

// Each knot is the mean over about a stride. The path is extended by point reflection at both ends,
// so that a steady walk is tracked right up to them.
void CaptureAnalysis::trace_path() {
  constexpr double knot_s = 0.1;
  constexpr std::ptrdiff_t reach = 7;
  const auto last_frame = static_cast<double>(capture->frames - 1);
  const auto last = static_cast<std::ptrdiff_t>(
      std::clamp(std::ceil(last_frame * capture->frame_s / knot_s), 1.0, 20000.0));
  knot_frames_ = std::max(last_frame, 1.0) / static_cast<double>(last);

  std::vector<Capture::Placed> placed(capture->joints.size());
  std::vector<glm::dvec3> raw(last + 1);
  for (std::ptrdiff_t i = 0; i <= last; ++i) {
    sample(static_cast<double>(i) * knot_frames_, placed);
    raw[i] = placed[std::max(body.pelvis, 0)].place * glm::dvec3(1, 0, 1);
    middle += raw[i] / static_cast<double>(raw.size());
  }
  const auto reflected = [&](std::ptrdiff_t i) {
    const std::ptrdiff_t end = std::clamp<std::ptrdiff_t>(i, 0, last);
    return 2.0 * raw[end] - raw[std::clamp<std::ptrdiff_t>(2 * end - i, 0, last)];
  };
  path_.assign(raw.size(), glm::dvec3(0));
  for (std::ptrdiff_t i = 0; i <= last; ++i) {
    for (std::ptrdiff_t n = 1 - reach; n < reach; ++n)
      path_[i] += reflected(i + n) * (static_cast<double>(reach - std::abs(n)) / (reach * reach));
  }
}

glm::dvec3 CaptureAnalysis::path_at(double frame) const noexcept {
  const double knot = std::clamp(frame / knot_frames_, 0.0, static_cast<double>(path_.size() - 1));
  const std::size_t before = std::min(static_cast<std::size_t>(knot), path_.size() - 2);
  return glm::mix(path_[before], path_[before + 1], knot - static_cast<double>(before));
}

glm::dquat CaptureAnalysis::basis(std::size_t joint) const {
  const glm::dvec3 along = lengths[joint] > 0 ? offsets[joint] : glm::dvec3(0);
  return glm::conjugate(stand) * rotation_between({0, 1, 0}, stand * along);
}

}  // namespace animac
