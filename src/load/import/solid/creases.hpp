#pragma once

#include "core/rig/solid_mesh.hpp"

namespace animac {

// A line that is fixed on a mesh, and may be worth drawing.
struct CreaseLine {
  std::vector<SolidMesh::EdgePoint> points;
  float length = 0;
  float strength = 0;    // up to 1, for a right angle
  bool is_fold = false;  // it runs along sharp edges, and so is sometimes a contour
};

glm::vec3 place_of(const SolidMesh& mesh, SolidMesh::EdgePoint point);

// The sharp folds, and the lines where parts that move together pass through each other.
std::vector<CreaseLine> find_creases(const SolidMesh& mesh);

}  // namespace animac
