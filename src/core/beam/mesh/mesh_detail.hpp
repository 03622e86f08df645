#pragma once

#include "core/rig/rig.hpp"

namespace animac {

// How much of a mesh to draw. It follows the mesh's size and the samples, and never the pose. Each
// field changes smoothly with those, so that lines grow and shrink.
struct MeshDetail {
  // `size` is that of the mesh's unit on the screen, and `rest_size` the same with the rig at rest.
  MeshDetail(const SolidMesh& mesh, float rest_size, float size, float samples) noexcept;

  // On the screen.
  float stride;         // of the beam in a sample
  float nearest;        // lines that run closer together are drawn as one
  float least_contour;  // a shorter one is left out, unless it is the outline

  // In the mesh's units.
  float crease_length;  // to be seen, of them all
  float slice_spacing;

  // From 0 to 1.
  float fold_growth, slice_growth;
  float odd_slice_growth;  // every other slice goes as the mesh shrinks, and the rest stay put

  float weight;  // of each line, so that fewer lines still claim the whole mesh's time
};

// A line this short is a speck.
inline constexpr float speck_length = 0.007F;

// A slice is this much as bright as a contour.
inline constexpr float slice_weight = 0.55F;

// The length on the screen of all the lines that a mesh of this size could use.
float full_line_length(const SolidMesh& mesh, float size) noexcept;

// The size in view space of the unit of a bone's mesh.
float mesh_size(const Rig& rig, std::size_t bone, const Values& values) noexcept;

// Whether a bone's artwork is drawn by its contours, and not by its edges.
bool is_drawn_solid(const Rig& rig, std::size_t bone, const Values& values) noexcept;

}  // namespace animac
