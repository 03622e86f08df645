#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/hatch.hpp"

namespace animac {

// Turns a bone's patches into strokes: to and fro along the lines, or round and round where they
// are whole rings. Each patch makes one chain.
class Scanner {
 public:
  explicit Scanner(std::size_t most_lines) : order_(most_lines), patch_(most_lines) {}

  // On a tour, a patch goes out on its even rows and back on its odd ones, and so ends where it
  // began with no visible return line.
  void scan(const Hatch& hatch, const Solid& solid, float spacing, const DrawStyle& style,
            Drawing& drawing) noexcept;

 private:
  template <class Painter>
  void paint(Painter painter, const Hatch& hatch, const Solid& solid, const DrawStyle& style,
             Drawing& drawing) noexcept;

  BoundedVector<const Line*> order_;
  BoundedVector<const Line*> patch_;
};

}  // namespace animac
