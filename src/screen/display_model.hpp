#pragma once

#include <array>

namespace animac {

// Which of the interleaved channels drive the display's inputs, counted from 0.
struct ChannelMap {
  static constexpr int none = -1;

  int channels = 3;
  int x = 0;
  int y = 1;
  int z = 2;  // with none, the beam is always on

  // With any of red, green and blue it is a colour monitor, and they take the place of Z.
  std::array<int, 3> colours{none, none, none};
  int drive = none;  // of a slit or a mirror

  constexpr bool has_colour() const noexcept { return colours != std::array{none, none, none}; }
};

// A model of how a sound card and a display distort the signal on its way to the beam. The defaults
// are ideal.
struct DisplayModel {
  // The corners of any AC coupling, which loses a signal's mean and makes its levels sag. With Z so
  // coupled, the intensity knob is taken to put the mean halfway between dark and full.
  float x_coupling_hz = 0;
  float y_coupling_hz = 0;
  float z_coupling_hz = 0;

  // The beam's position is matrix * (sample - centre).
  std::array<float, 2> centre{0, 0};
  std::array<float, 4> matrix{1, 0, 0, 1};  // by rows

  // Only samples within `mask_half` of `mask_centre` show, on X and on Y. 0 is no mask.
  std::array<float, 2> mask_centre{0, 0};
  std::array<float, 2> mask_half{0, 0};

  // Slow deflection amplifiers; 0 means no limit.
  float bandwidth_hz = 0;
  float slew_per_ms = 0;  // screen units, on each axis

  float z_dark = 0;  // sample values
  float z_full = 1;
  float z_delay_us = 0;  // how much later than X and Y it reaches the tube
  float z_gamma = 1;
};

// How long the display's filters take to settle.
constexpr double settling_s(const DisplayModel& display) noexcept {
  const bool coupled = display.x_coupling_hz + display.y_coupling_hz + display.z_coupling_hz > 0;
  return coupled ? 2 : 0.01;
}

// Where the beam is at one instant, and how bright.
struct BeamPoint {
  float x = 0;
  float y = 0;
  float light = 0;  // 1 is full
};

}  // namespace animac
