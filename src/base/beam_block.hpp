#pragma once

#include <cstddef>

namespace animac {

// A run of ideal samples, before any scope's quirks. Each pointer leads to `size` of them.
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
};

}  // namespace animac
