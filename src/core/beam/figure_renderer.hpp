#pragma once

#include "core/beam/live_inputs.hpp"
#include "core/beam/planner.hpp"
#include "core/beam/shade/shade_pass.hpp"
#include "core/beam/trace.hpp"

namespace animac {

// Draws the figure once, as one eye sees it on a flat screen, in however many samples it is given.
class FigureRenderer {
 public:
  // `rig` must outlive this.
  FigureRenderer(const Rig& rig, std::size_t max_samples, bool can_blank, bool has_colour);

  // Writes all but `sync`. Returns false, and writes nothing, if there is nothing to draw.
  bool draw(const Values& values, const FrameTiming& timing, const LiveInputs& live,
            Samples& samples) noexcept;

 private:
  bool can_blank_;
  bool is_painted_;
  Planner planner_;
  Tracer tracer_;
  ShadePass shade_pass_;
};

}  // namespace animac
