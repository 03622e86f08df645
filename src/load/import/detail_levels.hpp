#pragma once

#include "core/rig/line_art.hpp"
#include "load/import/mesh.hpp"
#include "load/import/polyline.hpp"

namespace animac {

// How far the finest level may deviate from the artwork, as a fraction of its greatest extent.
inline constexpr float finest_tolerance = 0.0005F;

// These centre and scale the artwork, which must have non-zero length, and build all its levels of
// detail. `grain` is the size of the smallest detail that matters, in the lines' own units, if
// known.
LineArt build_detail_levels(Polylines lines, float grain = std::numeric_limits<float>::max());
LineArt build_detail_levels(Mesh mesh);

// The levels of a mesh, with its faces as a solid.
LineArt build_mesh_art(Mesh mesh);

// The levels of one drawing of a film, in far less time. The lines stay where they are on the
// film's page, and there may be none.
LineArt build_film_levels(Polylines lines);

}  // namespace animac
