#pragma once

#include "core/rig/solid_mesh.hpp"

namespace animac {

// Whether the faces at an edge that has a twin are too broad to be parts of a curve.
bool is_between_facets(const SolidMesh& mesh, SolidMesh::Index edge);

// Marks the edges that are not meant to look smooth: steep ones, and those between facets.
void mark_sharp_edges(SolidMesh& mesh);

// Subdivides a coarse mesh, and bulges its smooth parts to the curves that they stand for. Its own
// points stay where they are.
void round_off(SolidMesh& mesh);

// Fills in the normals and the seams.
void share_normals(SolidMesh& mesh);

}  // namespace animac
