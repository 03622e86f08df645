#pragma once

#include <array>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <span>
#include <string>
#include <vector>

namespace animac {

// The parts of a human body, found by name among joints or bones. Each is the index of the node at
// which that part starts.
struct Body {
  static constexpr int none = -1;

  struct Node {
    std::string name;
    int parent;     // an earlier node, or none
    double length;  // from the parent
  };

  // An upper arm, a forearm, a hand and its tip; or a thigh, a shin, a foot and its toes. A foot
  // that is placed by inverse kinematics need not descend from its shin.
  using Limb = std::array<int, 4>;

  using Girdle = std::array<Limb, 2> Body::*;  // `arms` or `legs`

  explicit Body(std::span<const Node> nodes);

  bool has_legs() const noexcept { return legs[0][0] != none && legs[1][0] != none; }
  bool has_arms() const noexcept { return arms[0][0] != none && arms[1][0] != none; }
  bool has_limbs() const noexcept { return has_legs() && has_arms(); }

  // The orientation of the hips or the shoulders of a body that has limbs. A slight lean is taken
  // as the person's build, and ignored.
  glm::dquat bearing(Girdle limbs, const std::function<glm::dvec3(int node)>& place) const;

  std::array<Limb, 2> arms, legs;  // left, then right
  int head = none;
  int crown = none;   // its tip
  int pelvis = none;  // where the legs meet, if they do
  int chest = none;   // where the arms do
};

}  // namespace animac
