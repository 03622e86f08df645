#pragma once

#include <algorithm>
#include <vector>

#include "core/base/maths.hpp"
#include "core/rig/param_spec.hpp"

namespace animac {

// The allowed range of one of a bone's parameters.
struct Limit {
  std::size_t row;
  double min, max;

  // Wraps an angle to be as close to the range as possible.
  double near(double value) const noexcept {
    const double middle = (min + max) / 2;
    return spec::bone_rows[row].wrap == Wrap::none ? value : middle + centred_deg(value - middle);
  }
  double hold(double value) const noexcept { return std::clamp(near(value), min, max); }
  double excess(double value) const noexcept { return std::abs(near(value) - hold(value)); }

  bool operator==(const Limit&) const = default;
};

// How a bone may move on its joint.
struct JointConstraints {
  enum class Type { ball, revolute, prismatic, fixed };

  Type type = Type::ball;
  std::size_t axis = 0;       // the one row that moves, unless it is a ball or fixed
  std::vector<Limit> limits;  // min = max for each angle that the type locks
  bool arcs = false;          // keys interpolate it by the shortest arc

  bool is_free() const noexcept { return type == Type::ball && limits.empty(); }

  const Limit* limit(std::size_t row) const noexcept {
    const auto found = std::ranges::find(limits, row, &Limit::row);
    return found != limits.end() ? &*found : nullptr;
  }

  bool operator==(const JointConstraints&) const = default;
};

inline constexpr std::size_t theta_row = BoneParam("bone.*.theta").index;
inline constexpr std::size_t phi_row = BoneParam("bone.*.phi").index;
inline constexpr std::size_t twist_row = BoneParam("bone.*.twist").index;
inline constexpr std::size_t length_row = BoneParam("bone.*.length").index;
inline constexpr std::size_t x_row = BoneParam("bone.*.x").index;
inline constexpr std::array angle_rows{theta_row, phi_row, twist_row};

}  // namespace animac
