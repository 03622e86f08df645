#pragma once

#include <vector>

#include "core/beam/draw_style.hpp"
#include "core/beam/facing.hpp"

namespace animac {

// Bands of a bone's skin, each one spacing wide and to be drawn by a line round its middle. Each
// field is a column, so that the kernels can take several rings at once.
class Rings {
 public:
  explicit Rings(std::size_t capacity);
  Rings(const Rings&) = delete;
  Rings& operator=(const Rings&) = delete;

  // Cuts the caps and the side, and gives each ring a line over all of its near side. Caps are
  // measured from the rim, and the last ring of each part takes the remainder, so as a bone grows a
  // new ring starts at zero width.
  void cut(const Solid& solid, const Lens& lens, const DrawStyle& style, float spacing) noexcept;

  // Makes ring `i` a copy of another's.
  void copy(std::size_t i, const Rings& others, std::size_t other) noexcept {
    for (std::size_t column = 0; column < columns; ++column)
      row[column * stride_ + i] = others.row[column * others.stride_ + other];
  }

  // Copies every second one of another's rings: `outs` of them from `out` onward, and then `backs`
  // from `back` backward. The edge of each is the middle of the ring that was passed over.
  struct Loop {
    std::size_t out, outs, back, backs;
  };
  void copy_loop(const Rings& others, const Loop& loop, Yield yield) noexcept;

  std::size_t size() const noexcept { return size_; }
  ProfilePoint middle(std::size_t i) const noexcept { return {along[i], radius[i]}; }
  ProfilePoint edge(std::size_t i) const noexcept { return {edge_along[i], edge_radius[i]}; }
  Facing facing(std::size_t i) const noexcept {
    return {swing[i], lean[i], half_arc[i], breadth[i], centre[i]};
  }

  // The columns lie in this order.
  float* row;  // It counts from the start of the side, and sets which way a line runs.
  float* width;
  float *along, *radius;            // of its middle
  float *edge_along, *edge_radius;  // where it begins; one more gives where the last one ends
  float *swing, *lean, *half_arc, *breadth, *centre;  // its Facing
  float *from, *to;                                   // the angles of its line, in rising order

 private:
  static constexpr std::size_t columns = 13;

  std::size_t capacity_;
  std::size_t stride_;
  std::vector<float> numbers_;
  std::size_t size_ = 0;
};

// A line of more than this many radians goes all the way round.
inline constexpr float whole_turn = two_pi - 1e-4F;

// Rings whose lines the beam can draw in turn without leaving the skin.
struct SkinPatch {
  const Rings& rings;
  std::size_t first, end;
};

}  // namespace animac
