#include "core/motion/clips/body.hpp"

#include <algorithm>
#include <cctype>

#include "core/base/text.hpp"
#include "core/motion/solve/skeleton.hpp"

namespace animac {
namespace {

using Nodes = std::span<const Body::Node>;
using Words = std::initializer_list<std::string_view>;

bool holds_any(std::string_view name, Words words) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(words, [&](auto word) { return lower.find(word) != lower.npos; });
}

// Matches the side's word, or its first letter alone, as in "lHand", "hand_l" and "Hand.L".
bool is_on_side(std::string_view name, std::string_view side) {
  const auto is = [&](std::size_t i, int (*kind)(int)) {
    return i < name.size() && kind(static_cast<unsigned char>(name[i])) != 0;
  };
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts =
        !is(i - 1, std::isalpha) || (is(i, std::isupper) && is(i - 1, std::islower));
    if (starts && !is(i + 1, std::islower) && lower_case(name.substr(i, 1))[0] == side[0])
      return true;
  }
  return holds_any(name, {side});
}

int first_named(Nodes nodes, Words words, std::string_view side = "") {
  const auto found = std::ranges::find_if(nodes, [&](const Body::Node& node) {
    return holds_any(node.name, words) && (side.empty() || is_on_side(node.name, side));
  });
  return found != nodes.end() ? static_cast<int>(found - nodes.begin()) : Body::none;
}

int above(Nodes nodes, int node) {
  do {
    node = node != Body::none ? nodes[node].parent : node;
  } while (node != Body::none && holds_any(nodes[node].name, {"roll", "twist", "arm02", "leg02"}));
  return node;
}

// The child with the longest chain below it, skipping any at the same position as its parent.
int below(Nodes nodes, int node) {
  if (node == Body::none) return node;
  std::vector<double> reach(nodes.size());
  int best = Body::none;
  for (int i = static_cast<int>(nodes.size()) - 1; i > node; --i) {
    reach[i] += nodes[i].length;
    const int parent = nodes[i].parent;
    if (holds_any(nodes[i].name, {"eye", "jaw", "thumb"})) reach[i] = 0;
    if (parent == node && (best == Body::none || reach[i] > reach[best])) best = i;
    if (parent != Body::none) reach[parent] = std::max(reach[parent], reach[i]);
  }
  return best != Body::none && nodes[best].length == 0 && reach[best] > 0 ? below(nodes, best)
                                                                          : best;
}

int meeting_of(Nodes nodes, int one, int other) {
  while (one != other && one != Body::none && other != Body::none) {
    int& later = one > other ? one : other;
    later = nodes[later].parent;
  }
  return one == other ? one : Body::none;
}

bool hangs_apart(Nodes nodes, int node, std::string_view side) {
  const int parent = nodes[node].parent;
  return parent == Body::none || !is_on_side(nodes[parent].name, side);
}

// Found from the lowest part that has a recognised name.
Body::Limb limb_of(Nodes nodes, std::string_view side, const std::array<Words, 3>& words) {
  Body::Limb limb{Body::none, Body::none, Body::none, Body::none};
  int known = 2;
  while (known > 0 && first_named(nodes, words[known], side) == Body::none) --known;
  limb[known] = first_named(nodes, words[known], side);
  const int middle = first_named(nodes, words[1], side);
  const bool is_loose = known == 2 && middle != Body::none && hangs_apart(nodes, limb[2], side) &&
                        !hangs_apart(nodes, middle, side) &&
                        meeting_of(nodes, middle, limb[2]) != limb[2];
  if (is_loose) limb[1] = middle;
  for (int i = is_loose ? 1 : known; i > 0; --i) limb[i - 1] = above(nodes, limb[i]);
  for (int i = known; i < 3; ++i) limb[i + 1] = below(nodes, limb[i]);
  return limb;
}

}  // namespace

Body::Body(Nodes nodes) {
  for (const std::size_t side : {0, 1}) {
    const char* word = side == 0 ? "left" : "right";
    arms[side] =
        limb_of(nodes, word, {{{"arm"}, {"forearm", "lowerarm", "elbow"}, {"hand", "wrist"}}});
    legs[side] = limb_of(
        nodes, word, {{{"thigh", "leg"}, {"shin", "calf", "lowerleg", "knee"}, {"foot", "ankle"}}});
  }
  head = first_named(nodes, {"head"});
  crown = below(nodes, head);
  pelvis = meeting_of(nodes, legs[0][0], legs[1][0]);
  chest = meeting_of(nodes, arms[0][0], arms[1][0]);
}

glm::dquat Body::bearing(Girdle limbs, const std::function<glm::dvec3(int)>& place) const {
  const auto middle = [&](const auto& pair) { return place(pair[0][0]) + place(pair[1][0]); };
  const glm::dvec3 upward = unit_or_zero(middle(arms) - middle(legs));
  const glm::dvec3 up = upward.y > 0.94 ? glm::dvec3(0, 1, 0) : upward;
  const glm::dvec3 leftward = place((this->*limbs)[0][0]) - place((this->*limbs)[1][0]);
  const glm::dvec3 left = unit_or_zero(perpendicular_part(leftward, up));
  if (up == glm::dvec3(0) || left == glm::dvec3(0)) return {1, 0, 0, 0};
  return glm::quat_cast(glm::dmat3(left, up, glm::cross(left, up)));
}

}  // namespace animac
