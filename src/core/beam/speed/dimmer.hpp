#pragma once

#include <vector>

#include "core/beam/drawing.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// With no Z, light that one part gives up would go to the others. So the figure is planned as if
// nothing were dimmed, and what each part has lost is later taken off the screen.
//
// "Not dimmed" is the balance that the rig was written with, scaled so that its brightest bone is
// full. A rig that always has some dim or dark bones thus still gets the whole frame.
class Dimmer {
 public:
  struct Level {
    float now, undimmed;
  };

  explicit Dimmer(const Rig& rig);

  // The values to plan with. They and `values` must last until the frame is drawn.
  const Values& undim(const Values& values) noexcept;
  bool is_dimming() const noexcept { return planned_ != actual_; }

  // The brightness of a chain that was planned with those, from this scene.
  Level level_of(const Chain& chain, const ViewScene& scene) const noexcept;

 private:
  std::vector<float> balance_;  // for each bone
  Values undimmed_;
  const Values* actual_ = nullptr;
  const Values* planned_ = nullptr;
  float skin_at_rest_, outline_at_rest_;
};

}  // namespace animac
