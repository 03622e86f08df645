// The vector loops of `SpeedShader`. Each column has `Samples::slack` to spare.
#pragma once

#include <span>

#include "core/beam/samples.hpp"

namespace animac {

float sum_of(std::span<const float> column) noexcept;

// The distance on the screen from each of these samples to the next. It may overwrite later steps.
void measure_steps(const Samples& samples, std::size_t first, std::size_t end,
                   std::span<float> steps) noexcept;

// The samples of a stroke, and the times that it is to keep.
struct HeldLine {
  std::size_t first, end;
  bool is_link;       // it only leads from one line to another, and has no light of its own
  float least_total;  // spread evenly along it
  float least_each;
};

// Raises the times of a line's samples to those, wherever it is not black. One whose light is far
// too little for that is left out.
void hold_line(const HeldLine& line, std::span<const float> light, std::span<const float> steps,
               std::span<float> times) noexcept;

}  // namespace animac
