#pragma once

#include "core/base/yield.hpp"
#include "core/beam/samples.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

// How a slit or a mirror moves during one frame.
struct DisplayMotion {
  // `drive_turns` is the drive's phase at the frame's start.
  DisplayMotion(const Values& values, double drive_turns, double rate_hz) noexcept;

  double drive_turns;
  double own_turns;  // of the moving part, which lags
  double turns_per_sample;
  float reach;  // the amplitude
};

// Fills `drive`.
void write_drive(const DisplayMotion& swing, const FrameTiming& timing, Samples& samples,
                 Yield yield) noexcept;

// Moves each sample's X, so that any eye which sees it through the slit sees it along a line
// through its true position. The slit is `gap` in front of the screen.
void aim_through_slit(const DisplayMotion& swing, float gap, const FrameTiming& timing,
                      Samples& samples, Yield yield) noexcept;

}  // namespace animac
