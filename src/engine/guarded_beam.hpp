#pragma once

#include "beam/beam.hpp"
#include "scope/output.hpp"

namespace animac {

// The tube's last defence. The beam dims a figure that it expects to be tiny; this looks at the
// samples themselves, and darkens any eighth of a frame that stays on one spot. Returns whether
// there was one.
bool kill_spots(Samples& samples, std::size_t count) noexcept;

// A beam for one set of outputs, which never stands lit on one spot.
class GuardedBeam {
 public:
  // `rig` outlives the beam.
  GuardedBeam(const Rig& rig, const OutputSetup& setup);

  void draw(const Values& values, const FrameTiming& timing, const Live& live) noexcept;
  void draw_idle(const FrameTiming& timing) noexcept { beam_.draw_idle(timing); }
  Samples& samples() noexcept { return beam_.samples(); }

 private:
  bool can_blank_;
  Beam beam_;
};

}  // namespace animac
