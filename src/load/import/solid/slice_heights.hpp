#pragma once

#include "core/rig/solid_mesh.hpp"

namespace animac {

// A number for each point, whose contour lines are the slices. On a rigid mesh it is the height. On
// a skinned one it rises along each limb, so slices go round the limb and merge at its joints.
std::vector<float> slice_heights(const SolidMesh& mesh, std::span<const LineArt::Bind> binds);

}  // namespace animac
