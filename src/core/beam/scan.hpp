#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/hatch.hpp"
#include "core/beam/patch_painter.hpp"

namespace animac {

// Makes a chain of each of a bone's patches.
class Scanner {
 public:
  // `most_lines` are in a loop, and so may be 0 if no frame is a tour.
  explicit Scanner(std::size_t most_lines) : loop_(most_lines) {}

  // On a tour, a patch goes out on its even rows and back on its odd ones, and so ends where it
  // began with no visible return line.
  void scan(Hatch& hatch, const Solid& solid, float spacing, const DrawStyle& style,
            Drawing& drawing) noexcept;

 private:
  SkinPatch as_loop(const SkinPatch& patch, Yield yield) noexcept;

  PatchPainter painter_;
  Rings loop_;
};

}  // namespace animac
