#pragma once

#include "load/import/skinned_mesh.hpp"

namespace animac {

// Merges the points that coincide and also move alike, and puts each one's greatest weight first.
// Drops triangles that are repeated, whichever way they face, or that have shrunk to a line, and
// points that are unused or not finite.
SkinnedMesh weld(const SkinnedMesh& model);

// Brings a welded mesh down to about `triangles`, keeping detail where its joints and blends bend
// it. Returns how far that may have moved its surface.
float simplify_mesh(SkinnedMesh& model, std::size_t triangles);

}  // namespace animac
