#pragma once

#include <cstddef>
#include <initializer_list>

namespace animac {

// A block of ideal samples, before any scope's corrections. Each array has `size` samples.
struct BeamBlock {
  const float* x;      // -1 to 1
  const float* y;      // -1 to 1
  const float* z;      // 0 is dark, 1 is full
  const float* depth;  // toward the eye, in screen units
  const float* sync;   // 1 during the pulse that starts a frame, else 0
  std::size_t size;

  // Each colour's share of Z, from 0 to 1. All are null where the light is white.
  const float* red = nullptr;
  const float* green = nullptr;
  const float* blue = nullptr;

  // X for each eye. Both are null when they would equal X.
  const float* x_left = nullptr;
  const float* x_right = nullptr;

  // The sine that drives a slit or a mirror, or null. It keeps running while no display uses it, so
  // that it can be faded.
  const float* drive = nullptr;
  bool driving = false;

  // 0 while a figure is drawn. The beam's path may break wherever this changes.
  int resting_pace = 0;

  BeamBlock part(std::size_t first, std::size_t count) const noexcept {
    BeamBlock rest = *this;
    for (const float** run : {&rest.x, &rest.y, &rest.z, &rest.depth, &rest.sync, &rest.red,
                              &rest.green, &rest.blue, &rest.x_left, &rest.x_right, &rest.drive}) {
      if (*run != nullptr) *run += first;
    }
    rest.size = count;
    return rest;
  }
};

}  // namespace animac
