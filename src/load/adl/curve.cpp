#include "load/adl/curve.hpp"

#include <glm/gtc/quaternion.hpp>

#include "core/rig/rotation.hpp"

namespace animac::adl {

bool is_along(const Vector& a, const Vector& b) noexcept {
  return !(glm::length(glm::cross(a, b)) > 1e-9 * glm::length(a) * glm::length(b));
}

glm::dmat3 axes_for(const Vector& front, const Vector& up) noexcept {
  const Vector ahead = glm::normalize(front);
  const Vector left = glm::normalize(glm::cross(up, ahead));
  return {ahead, left, glm::cross(ahead, left)};
}

Vector turned(const Vector& vector, const Vector& axis, double degrees) noexcept {
  return glm::angleAxis(radians(degrees), axis) * vector;
}

Curve::Curve(std::span<const Segment> solved, const Bearing& bearing)
    : bearing_(bearing), is_path_(is_path(solved.front().kind)) {
  using namespace prop;
  legs_.reserve(solved.size());
  for (const Segment& s : solved) {
    const auto course = [&](const Ramp& ramp) {
      return Course{s(ramp.start), s(ramp.start_rate), s(ramp.acceleration), s(ramp.difference)};
    };
    legs_.push_back({s(starttime),
                     s.knows(duration) ? s(duration) : HUGE_VAL,
                     course(travel),
                     {course(rotations[0]), course(rotations[1]), course(rotations[2])},
                     s[startpos],
                     s[startdir],
                     s[startup],
                     s[normal],
                     s(radius),
                     s(up_roll)});
  }
}

const Curve::Leg& Curve::leg_at(double time_s) const noexcept {
  constexpr double rounding_s = 1e-9;  // a cut that is meant to be on a frame must not miss it
  const auto next = std::ranges::upper_bound(legs_, time_s + rounding_s, {}, &Leg::start_s);
  return next == legs_.begin() ? *next : next[-1];
}

double Curve::Leg::gone(const Course& course, double time_s) const noexcept {
  const double since_s = time_s - start_s;
  if (since_s >= duration_s) return course.difference;
  return since_s > 0 ? since_s * (course.rate + course.acceleration * since_s / 2) : 0;
}

Vector Curve::Leg::position(double distance) const noexcept {
  if (radius == 0) return from + distance * ahead;
  const double angle = distance / radius;
  return from + radius * (std::sin(angle) * ahead + (1 - std::cos(angle)) * cross(normal, ahead));
}

Vector Curve::at(double time_s) const noexcept {
  const Leg& leg = leg_at(time_s);
  const double gone = leg.gone(leg.travel, time_s);
  return is_path_ ? leg.position(gone) : Vector(leg.travel.start + gone, 0, 0);
}

Placement Curve::placement_at(double time_s) const noexcept {
  const Leg& leg = leg_at(time_s);
  const double distance = leg.gone(leg.travel, time_s);
  glm::dmat3 axes = bearing_.axes;
  if (bearing_.follows_path) {
    const double share =
        leg.travel.difference != 0
            ? distance / leg.travel.difference
            : leg.gone({0, 1 / leg.duration_s, 0, 1}, time_s);  // on the spot it goes by time
    axes = axes_for(leg.ahead, leg.up) * rotation(Axis::x, share * leg.up_roll_deg);
    if (leg.radius != 0)
      axes = glm::mat3_cast(glm::angleAxis(distance / leg.radius, leg.normal)) * axes;
  }
  Vector degrees;
  for (int axis = 0; const Course& course : leg.rotations)
    degrees[axis++] = course.start + leg.gone(course, time_s);
  const glm::dmat3 turn = axes * rotation(Axis::x, degrees[0]) * rotation(Axis::z, degrees[1]) *
                          rotation(Axis::y, -degrees[2]) * glm::transpose(bearing_.axes);
  const Vector position = leg.position(distance);
  return {position, turn, position - turn * bearing_.center, degrees};
}

double Curve::end_s() const noexcept {
  const Leg& last = legs_.back();
  return last.start_s + (std::isfinite(last.duration_s) ? last.duration_s : 0);
}

bool Curve::rotates() const noexcept {
  return std::ranges::any_of(legs_, [](const Leg& leg) {
    return std::ranges::any_of(leg.rotations, [](const Course& course) {
      return course.start != 0 || course.rate != 0 || course.acceleration != 0 ||
             course.difference != 0;
    });
  });
}

}  // namespace animac::adl
