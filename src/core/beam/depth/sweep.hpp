#pragma once

#include "core/beam/depth/display_motion.hpp"
#include "core/beam/depth/sweep_pass.hpp"

namespace animac {

// A swept volume. The beam plays a `SweepPass` forward as the mirror approaches and backward as it
// recedes, so a point shows at the same depth both ways. A frame plays whichever part of that cycle
// it covers.
class Sweep {
 public:
  Sweep(std::size_t max_samples, bool can_blank);

  // The timing to draw the figure with. It has no samples if the mirror is nearly still.
  static FrameTiming figure_timing(const DisplayMotion& swing, const FrameTiming& frame) noexcept;

  // Takes that drawing, to be shown for `share` of the time that it could have. Returns false if
  // none of it lies in the volume.
  bool arrange(const Values& values, const DisplayMotion& swing, const FrameTiming& frame,
               const Samples& figure, float share, Yield yield) noexcept;

  // Plays it over a frame that holds the resting track, where the beam spends any spare time.
  void replay(const DisplayMotion& swing, const FrameTiming& frame, Samples& samples,
              Yield yield) const noexcept;

 private:
  SweepPass::Point beam_at(double time, std::size_t next, double length, float resting_x,
                           float resting_y) const noexcept;

  bool can_blank_;
  SweepPass pass_;
};

}  // namespace animac
