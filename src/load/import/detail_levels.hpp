#pragma once

#include "core/rig/line_art.hpp"
#include "load/import/mesh.hpp"
#include "load/import/polyline.hpp"

namespace animac {

// How far the finest level may stray from the artwork, as a share of its greatest extent.
inline constexpr float finest_tolerance = 0.0005F;

// These centre and scale the artwork, which must have some length, and make every level of it.
// `grain` is the size of the least detail that matters, in the lines' own units, if that is known.
LineArt build_detail_levels(Polylines lines, float grain = std::numeric_limits<float>::max());
LineArt build_detail_levels(Mesh mesh);

}  // namespace animac
