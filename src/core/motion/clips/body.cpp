#include "core/motion/clips/body.hpp"

#include <algorithm>
#include <cctype>

#include "core/base/text.hpp"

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

// Found from the lowest part that has a recognised name.
Body::Limb limb_of(Nodes nodes, std::string_view side, const std::array<Words, 3>& words) {
  Body::Limb limb{Body::none, Body::none, Body::none, Body::none};
  int known = 2;
  while (known > 0 && first_named(nodes, words[known], side) == Body::none) --known;
  limb[known] = first_named(nodes, words[known], side);
  for (int i = known; i > 0; --i) limb[i - 1] = above(nodes, limb[i]);
  for (int i = known; i < 3; ++i) limb[i + 1] = below(nodes, limb[i]);
  return limb;
}

int meeting_of(Nodes nodes, int one, int other) {
  while (one != other && one != Body::none && other != Body::none) {
    int& later = one > other ? one : other;
    later = nodes[later].parent;
  }
  return one == other ? one : Body::none;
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

}  // namespace animac
