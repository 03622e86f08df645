#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/control/control.hpp"
#include "core/rig/pose.hpp"

namespace animac {

// Possible names for a bone's twin on the other side. `name` is in lower case.
std::vector<std::string> twin_names(const std::string& name);

// Finds the other side of a figure. Twins' names differ by a word: arm_l and arm_r, "Left hand" and
// "Right hand", shin.L and shin.R.
class Mirror {
 public:
  // `rig` outlives the mirror.
  explicit Mirror(const Rig& rig);

  // The same control for the twin of its bone, which moves as its reflection does. Nothing, if it
  // has no twin.
  std::optional<Control> twin(const Control& control) const;

 private:
  glm::dvec3 direction(std::string_view field, std::size_t bone) const;

  const Rig& rig_;
  std::vector<PosedBone> posed_;
  std::map<std::string, std::size_t> by_name_;  // in lower case
};

}  // namespace animac
