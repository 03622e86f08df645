// How far ahead of its output a processor must run for its load to be even. This is a model, so
// a plug-in has the same latency on every machine. Live, `RenderAhead` may add to it.
#pragma once

#include "core/rig/rig.hpp"
#include "core/scope/output.hpp"

namespace animac {

// With its buffer, a lead is no longer than this, which the reserves of live inputs can cover.
inline constexpr double max_lead_s = 0.02;

// The time that it takes to draw one of a rig's frames.
class FrameCost {
 public:
  FrameCost(const Rig& rig, const OutputSetup& setup);

  // Of the values, only the voice's count.
  double seconds(const Values& values) const noexcept;
  static double of_transition(double one_s, double other_s) noexcept;

 private:
  double figure_s_;
  double voice_s_;  // for each, apart from its drawing
};

struct Workload {
  double playing_s = 0;  // the cost of a frame now,
  double coming_s = 0;   // and once a program that is offered or cued has begun, or 0
  double refresh_hz = 0;
  bool reads_live_input = false;  // for modulators, from a reserve that more lead would use up
};

// A whole number of buffers, in samples. It is under one frame.
std::size_t lead_for(const Workload& work, const OutputSetup& setup,
                     std::size_t buffer_samples) noexcept;

// For a host whose buffers may be of any size.
std::size_t lead_for(const Rig& rig, const OutputSetup& setup);

}  // namespace animac
