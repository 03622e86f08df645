#pragma once

#include <vector>

#include "core/rig/rig.hpp"

namespace animac {

// Divides a frame's samples between the skin and each piece of artwork, which sets their detail. It
// uses their sizes at rest and not the pose, so detail does not flicker.
class SampleBudget {
 public:
  // `rig` outlives the budget.
  explicit SampleBudget(const Rig& rig);

  // Anything dimmed to nothing gives up its samples to the rest.
  void allocate(const Values& values, float frame_samples) noexcept;

  float for_skin() const noexcept { return for_skin_; }
  // The part of that which is left for rings, once the bones that are only lines have theirs.
  float for_rings() const noexcept { return for_skin_ * ring_share_; }
  // `sheet` counts only the bones that have artwork.
  float for_sheet(std::size_t sheet) const noexcept { return claims_[sheet].samples; }

 private:
  friend std::vector<std::size_t> simplified_bones(const Rig& rig, double rate_hz);

  struct Claim {
    std::size_t bone;
    float wanted;
    float wanted_if_solid = 0;
    float samples = 0;
  };

  const Rig& rig_;
  std::vector<Claim> claims_;
  float skin_wants_ = 0;
  float outline_wants_ = 0;
  float ring_share_ = 1;
  float for_skin_ = 0;
};

// The bones whose line art has more detail than a frame holds, with the rig at rest.
std::vector<std::size_t> simplified_bones(const Rig& rig, double rate_hz);

}  // namespace animac
