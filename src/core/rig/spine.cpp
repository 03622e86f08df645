#include "core/rig/spine.hpp"

#include "core/rig/rotation.hpp"

namespace animac {
namespace {

constexpr double inside = 1e-9;  // a step that falls on an end of the bone is not part of it

}  // namespace

Spine::Spine(const Values& values, std::size_t bone) noexcept
    : theta_deg_(values[param_id("bone.*.theta", bone)]),
      phi_deg_(values[param_id("bone.*.phi", bone)]),
      twist_deg_(values[param_id("bone.*.twist", bone)]),
      bend_theta_deg_(values[param_id("bone.*.bend_theta", bone)]),
      bend_phi_deg_(values[param_id("bone.*.bend_phi", bone)]),
      wave_(as_choice<BendWave>(values[param_id("bone.*.wave", bone)])),
      cycles_(values[param_id("bone.*.cycles", bone)]),
      first_cycle_(values[param_id("bone.*.phase", bone)] / 360.0) {}

double Spine::wave(double s) const noexcept {
  const double cycle = first_cycle_ + cycles_ * s;
  const auto part = [](double x) { return x - std::floor(x); };
  switch (wave_) {
    case BendWave::sine:
      return std::sin(radians(360 * cycle));
    case BendWave::triangle:
      return 1 - 4 * std::abs(part(cycle + 0.25) - 0.5);
    case BendWave::saw:
      return 2 * part(cycle + 0.5) - 1;
    case BendWave::square:
      return part(cycle) < 0.5 ? 1 : -1;
    case BendWave::ramp:
      break;
  }
  return s;
}

glm::dmat3 Spine::axes(double s) const noexcept {
  const double swing = wave(s);
  return bone_axes(theta_deg_ + bend_theta_deg_ * swing, phi_deg_ + bend_phi_deg_ * swing,
                   twist_deg_);
}

glm::dmat3 Spine::start_axes() const noexcept { return axes(inside); }
glm::dmat3 Spine::end_axes() const noexcept { return axes(1 - inside); }

glm::dvec3 Spine::heading(double s) const noexcept {
  const double swing = wave(s);
  const auto theta = static_cast<float>(radians(theta_deg_ + bend_theta_deg_ * swing));
  const auto phi = static_cast<float>(radians(phi_deg_ + bend_phi_deg_ * swing));
  return {std::sin(phi) * std::cos(theta), std::cos(phi), std::sin(phi) * std::sin(theta)};
}

// Two-point Gauss quadrature.
glm::dvec3 Spine::stride(double from, double to) const noexcept {
  const double middle = (from + to) / 2;
  const double half = (to - from) / 2;
  const double apart = half * std::numbers::inv_sqrt3;
  return half * (heading(middle - apart) + heading(middle + apart));
}

// Steps and corners come at quarter cycles. A cell is split there, or the bone's end would jerk as
// they travel along it.
Spine::Points Spine::points() const noexcept {
  const bool is_smooth = wave_ == BendWave::sine || wave_ == BendWave::ramp || cycles_ == 0;
  Points points;
  points[0] = glm::dvec3(0);
  for (std::size_t i = 0; i < cells; ++i) {
    const double from = static_cast<double>(i) / cells;
    const double to = static_cast<double>(i + 1) / cells;
    const double quarter = std::floor(4 * (first_cycle_ + cycles_ * to)) / 4;
    const double corner = is_smooth ? from : std::max((quarter - first_cycle_) / cycles_, from);
    points[i + 1] = points[i] + stride(corner, to);
    if (corner > from) points[i + 1] += stride(from, corner);
  }
  return points;
}

}  // namespace animac
