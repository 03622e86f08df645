#pragma once

#include "core/rig/solid_mesh.hpp"
#include "load/import/skinned_mesh.hpp"

namespace animac {

// A welded model with its neighbouring faces found, and all turned to face outward. Only borders
// are sharp as yet, and it has no normals.
SolidMesh link_faces(const SkinnedMesh& model);

// Of a corner's triangle. The first is twice its area long, and the second is of length 1 or 0.
glm::vec3 area_at(const SolidMesh& mesh, SolidMesh::Index corner);
glm::vec3 face_normal(const SolidMesh& mesh, SolidMesh::Index corner);

glm::vec3 edge_vector(const SolidMesh& mesh, SolidMesh::Index edge);
float angle_between(const glm::vec3& a, const glm::vec3& b);

// The angle between the faces at an edge that has a twin.
float bend_at(const SolidMesh& mesh, SolidMesh::Index edge);

}  // namespace animac
