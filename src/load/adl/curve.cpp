#include "load/adl/curve.hpp"

#include <glm/gtc/quaternion.hpp>

#include "core/rig/rotation.hpp"

namespace animac::adl {

bool is_parallel(const Vector& a, const Vector& b) noexcept {
  return !(glm::length(glm::cross(a, b)) > 1e-9 * glm::length(a) * glm::length(b));
}

glm::dmat3 axes_for(const Vector& front, const Vector& up) noexcept {
  const Vector ahead = glm::normalize(front);
  const Vector left = glm::normalize(glm::cross(up, ahead));
  return {ahead, left, glm::cross(ahead, left)};
}

Vector rotate_about(const Vector& vector, const Vector& axis, double degrees) noexcept {
  return glm::angleAxis(radians(degrees), axis) * vector;
}

Curve::Curve(std::span<const Segment> solved, const RestPose& rest_pose)
    : rest_pose_(rest_pose), is_path_(is_path(solved.front().kind)) {
  using namespace prop;
  pieces_.reserve(solved.size());
  for (const Segment& s : solved) {
    const auto ramp_state = [&](const Ramp& ramp) {
      return RampState{s(ramp.start), s(ramp.start_rate), s(ramp.acceleration), s(ramp.difference)};
    };
    pieces_.push_back(
        {s(starttime),
         s.knows(duration) ? s(duration) : HUGE_VAL,
         ramp_state(travel),
         {ramp_state(rotations[0]), ramp_state(rotations[1]), ramp_state(rotations[2])},
         s[startpos],
         s[startdir],
         s[startup],
         s[normal],
         s(radius),
         s(up_roll)});
  }
}

const Curve::Piece& Curve::piece_at(double time_s) const noexcept {
  constexpr double rounding_s = 1e-9;  // so a cut on a frame's time is not missed
  const auto next = std::ranges::upper_bound(pieces_, time_s + rounding_s, {}, &Piece::start_s);
  return next == pieces_.begin() ? *next : next[-1];
}

double Curve::Piece::travelled(const RampState& ramp_state, double time_s) const noexcept {
  const double since_s = time_s - start_s;
  if (since_s >= duration_s) return ramp_state.difference;
  return since_s > 0 ? since_s * (ramp_state.rate + ramp_state.acceleration * since_s / 2) : 0;
}

Vector Curve::Piece::position(double distance) const noexcept {
  if (radius == 0) return from + distance * ahead;
  const double angle = distance / radius;
  return from + radius * (std::sin(angle) * ahead + (1 - std::cos(angle)) * cross(normal, ahead));
}

Vector Curve::at(double time_s) const noexcept {
  const Piece& piece = piece_at(time_s);
  const double travelled = piece.travelled(piece.travel, time_s);
  return is_path_ ? piece.position(travelled) : Vector(piece.travel.start + travelled, 0, 0);
}

Placement Curve::placement_at(double time_s) const noexcept {
  const Piece& piece = piece_at(time_s);
  const double distance = piece.travelled(piece.travel, time_s);
  glm::dmat3 axes = rest_pose_.axes;
  if (rest_pose_.follows_path) {
    const double share = piece.travel.difference != 0
                             ? distance / piece.travel.difference
                             : piece.travelled({0, 1 / piece.duration_s, 0, 1},
                                               time_s);  // with no travel, go by time
    axes = axes_for(piece.ahead, piece.up) * rotation(Axis::x, share * piece.up_roll_deg);
    if (piece.radius != 0)
      axes = glm::mat3_cast(glm::angleAxis(distance / piece.radius, piece.normal)) * axes;
  }
  Vector degrees;
  for (int axis = 0; const RampState& ramp_state : piece.rotations)
    degrees[axis++] = ramp_state.start + piece.travelled(ramp_state, time_s);
  const glm::dmat3 turn = axes * rotation(Axis::x, degrees[0]) * rotation(Axis::z, degrees[1]) *
                          rotation(Axis::y, -degrees[2]) * glm::transpose(rest_pose_.axes);
  const Vector position = piece.position(distance);
  return {position, turn, position - turn * rest_pose_.center, degrees};
}

double Curve::end_s() const noexcept {
  const Piece& last = pieces_.back();
  return last.start_s + (std::isfinite(last.duration_s) ? last.duration_s : 0);
}

bool Curve::rotates() const noexcept {
  return std::ranges::any_of(pieces_, [](const Piece& piece) {
    return std::ranges::any_of(piece.rotations, [](const RampState& ramp_state) {
      return ramp_state.start != 0 || ramp_state.rate != 0 || ramp_state.acceleration != 0 ||
             ramp_state.difference != 0;
    });
  });
}

}  // namespace animac::adl
