#pragma once

#include "core/beam/beam.hpp"
#include "core/scope/output.hpp"
#include "core/scope/spot_meter.hpp"

namespace animac {

// A beam for one set of outputs, with the spot killer: over a frame, no square 0.02 wide gets more
// than a tenth of a full beam. Z dims the samples that would give more. Where Z cannot, the figure
// is drawn in less of the frame, and the beam rests for the remainder.
class GuardedBeam {
 public:
  // `rig` outlives the beam.
  GuardedBeam(const Rig& rig, const OutputSetup& setup);

  void set_profile(const ScopeProfile& profile) noexcept;

  void draw(const Values& values, const FrameTiming& timing, const LiveInputs& live) noexcept;
  void draw_idle(const FrameTiming& timing) noexcept { beam_.draw_idle(timing); }
  Samples& samples() noexcept { return beam_.samples(); }

 private:
  template <class Visit>
  void measure(std::size_t size, Visit visit) noexcept;
  float peak_load(std::size_t size) noexcept;
  void shorten(const Values& values, const FrameTiming& timing, const LiveInputs& live) noexcept;

  bool can_blank_;
  bool z_dims_ = false;
  Beam beam_;
  SpotMeter meter_;
};

}  // namespace animac
