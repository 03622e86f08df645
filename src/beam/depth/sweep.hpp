#pragma once

#include "beam/depth/pass.hpp"
#include "beam/depth/swing.hpp"

namespace animac {

// A swept volume. The beam plays a Pass forward as the mirror comes and backward as it goes, so a
// point shows at the same depth both ways. A frame is whatever stretch of that it falls on.
class Sweep {
 public:
  Sweep(std::size_t most_samples, bool can_blank);

  // What to draw the figure with. It has no samples if the mirror all but stands still.
  static FrameTiming figure_timing(const Swing& swing, const FrameTiming& frame) noexcept;

  // Turns that drawing into the frame. Returns false if none of it lies in the volume.
  bool replay(const Values& values, const Swing& swing, const FrameTiming& frame,
              Samples& samples) noexcept;

 private:
  Pass::Point beam_at(double time, std::size_t next, double length, float border_x,
                      float border_y) const noexcept;

  bool can_blank_;
  Pass pass_;
};

}  // namespace animac
