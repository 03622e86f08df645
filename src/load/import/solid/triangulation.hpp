#pragma once

#include "load/import/mesh.hpp"

namespace animac {

// The same points and wires, with each face cut into triangles. A face may be concave.
SkinnedMesh triangulated(const Mesh& mesh);

// The other way: the same points, wires and triangles.
Mesh as_mesh(const SkinnedMesh& model);

// Whether a mesh has so many faces that it should be lightened before any other work on it.
bool is_heavy(const Mesh& mesh);

// A model welded and simplified, though still to more edges than any frame could show.
Mesh lightened(const SkinnedMesh& model);

}  // namespace animac
