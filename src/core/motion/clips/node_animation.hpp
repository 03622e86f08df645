#pragma once

#include <array>

#include "core/motion/clips/capture.hpp"

namespace animac {

// The keys of one property of a model, interpolated as glTF defines.
struct KeyCurve {
  enum class Interpolation : std::uint8_t { step, linear, cubic };

  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times_s;     // in order
  std::vector<glm::vec4> values;  // for a cubic, three to a key: slope in, value and slope out

  bool empty() const noexcept { return times_s.empty(); }

  // These need a key. They hold before the first and after the last.
  glm::dvec4 value_at(double time_s) const noexcept;
  glm::dquat turn_at(double time_s) const noexcept;  // of values that are x, y, z and w
};

// A node's scale, then its rotation and then its translation, in its parent's axes.
struct NodeTransform {
  glm::dvec3 place{0};
  glm::dquat turn{1, 0, 0, 0};
  glm::dvec3 scale{1};
};

// One animation of a model. Unlike rows of frames, it is exact at any time.
struct NodeAnimation {
  struct Node {
    NodeTransform rest;
    KeyCurve place, turn, scale;  // each replaces that part of `rest`, if it has keys
  };

  std::vector<Node> nodes;
  // For each joint, the nodes from below its parent joint down to its own.
  std::vector<std::vector<std::uint32_t>> paths;
  std::vector<KeyCurve> morphs;  // the weight of each morph target, if it has keys

  void sample(double time_s, std::span<const Capture::Joint> joints,
              std::span<Capture::Placed> placed) const noexcept;
};

}  // namespace animac
