#pragma once

#include <glm/mat3x3.hpp>

#include "load/adl/properties.hpp"

namespace animac::adl {

inline constexpr double max_magnitude = 1e12;

// Whether two vectors are collinear. True if either is zero.
bool is_parallel(const Vector& a, const Vector& b) noexcept;

// The columns front, left and up, with `up` made perpendicular to `front`.
glm::dmat3 axes_for(const Vector& front, const Vector& up) noexcept;

// Rotates about a unit axis, by the right-hand rule.
Vector rotate_about(const Vector& vector, const Vector& axis, double degrees) noexcept;

// An object's center and orientation in its scene, before animation.
struct RestPose {
  Vector center{0};
  glm::dmat3 axes{1};
  bool follows_path = true;
};

// Where an object is at one time.
struct Placement {
  Vector position;       // of its center
  glm::dmat3 turn;       // relative to its rest pose
  Vector shift;          // applied after that rotation
  Vector rotations_deg;  // roll, horizontal and vertical
};

// A solved component, as a function of time. It is constant before, between and after its segments.
class Curve {
 public:
  Curve(std::span<const Segment> solved, const RestPose& rest_pose);

  // A scalar is returned in x.
  Vector at(double time_s) const noexcept;
  Placement placement_at(double time_s) const noexcept;

  double end_s() const noexcept;  // or the last segment's start, if it is endless
  bool rotates() const noexcept;  // by any of the three rotations

 private:
  struct RampState {
    double start, rate, acceleration, difference;
  };
  struct Piece {
    double start_s, duration_s;
    RampState travel;
    std::array<RampState, 3> rotations;
    Vector from, ahead, up, normal;
    double radius;  // 0 for a straight
    double up_roll_deg;

    double travelled(const RampState& ramp_state, double time_s) const noexcept;
    Vector position(double distance) const noexcept;
  };

  const Piece& piece_at(double time_s) const noexcept;

  std::vector<Piece> pieces_;
  RestPose rest_pose_;
  bool is_path_;
};

}  // namespace animac::adl
