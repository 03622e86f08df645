#include "core/beam/scan.hpp"

#include "core/beam/speed/painted_skin.hpp"

namespace animac {
namespace {

// A line that is edge on has no time for the way round to where a whole ring starts.
bool must_part(const Rings& rings, std::size_t a, std::size_t b) noexcept {
  const auto is_whole = [&](std::size_t i) { return rings.to[i] - rings.from[i] > whole_turn; };
  return is_whole(a) != is_whole(b) && rings.facing(is_whole(a) ? b : a).edge_on_fade() < 1;
}

}  // namespace

void Scanner::scan(Hatch& hatch, const Solid& solid, float spacing, const DrawStyle& style,
                   Drawing& drawing) noexcept {
  PacedYield yield(style.yield);
  const auto add_chain = [&](const SkinPatch& patch) {
    const std::size_t first = drawing.strokes.size();
    painter_.paint(patch, solid, spacing, style, drawing.strokes);
    if (style.returns_along_edge) return_along_edge(solid, first, drawing.strokes);
    drawing.end_chain(solid, first, StrokeKind::skin);
    yield.after(100 + 8 * (patch.end - patch.first));
  };
  hatch.for_each_patch([&](const SkinPatch& patch) {
    if (!style.tours()) return add_chain(patch);
    for (std::size_t first = patch.first, end = first + 1; first < patch.end; first = end++) {
      while (end < patch.end && !must_part(patch.rings, end - 1, end)) ++end;
      add_chain(as_loop({patch.rings, first, end}, style.yield));
    }
  });
}

SkinPatch Scanner::as_loop(const SkinPatch& patch, Yield yield) noexcept {
  const Rings& rings = patch.rings;
  const std::size_t size = patch.end - patch.first;
  const auto starts_odd = static_cast<std::size_t>(static_cast<int>(rings.row[patch.first]) & 1);
  const std::size_t evens = (size + 1 - starts_odd) / 2;
  const auto nth = [&](std::size_t n) {
    return patch.first + (n < evens ? starts_odd + 2 * n : 1 - starts_odd + 2 * (size - 1 - n));
  };
  loop_.copy_loop(rings, {nth(0), evens, nth(std::min(evens, size - 1)), size - evens}, yield);
  loop_.copy(size, rings, nth(0));

  // At its two turns the loop passes over no ring, unless it has only one.
  for (const std::size_t n : {std::size_t{0}, evens, size}) {
    const std::size_t before = nth((n > 0 ? n : size) - 1);
    const std::size_t ring = nth(n < size ? n : 0);
    const ProfilePoint half_way =
        before != ring ? rings.edge(std::max(before, ring)) : rings.middle(ring);
    loop_.edge_along[n] = half_way.along;
    loop_.edge_radius[n] = half_way.radius;
  }
  return {loop_, 0, size};
}

}  // namespace animac
