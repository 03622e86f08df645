#pragma once

#include "core/beam/beam.hpp"
#include "core/scope/output.hpp"
#include "core/scope/spot_meter.hpp"

namespace animac {

// Draws with a beam so that the phosphor cannot burn: over a frame, no square 0.02 wide gets more
// than a tenth of a full beam. Z dims the samples that would give more. Where Z cannot, the figure
// is drawn in less of the frame, and the beam rests for the remainder.
class SpotKiller {
 public:
  // `rig` outlives it.
  SpotKiller(const Rig& rig, const OutputSetup& setup);

  void set_profile(const ScopeProfile& profile) noexcept;

  void draw(const Values& values, const FrameTiming& timing, const LiveInputs& live) noexcept;
  Beam& beam() noexcept { return beam_; }

 private:
  template <class Visit>
  void measure(std::size_t size, Yield yield, Visit visit) noexcept;
  float peak_load(std::size_t size, Yield yield) noexcept;
  void shorten(const Values& values, const FrameTiming& timing, const LiveInputs& live) noexcept;

  bool can_blank_;
  bool z_dims_ = false;
  Beam beam_;
  SpotMeter meter_;
};

}  // namespace animac
