#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "load/import/polyline.hpp"
#include "load/import/skinned_mesh.hpp"

namespace animac {

struct Mesh {
  std::vector<glm::vec3> points;
  std::vector<std::uint32_t> corners;               // of each face in turn, as indices of points
  std::vector<std::uint32_t> face_ends;             // of each face in `corners`
  std::vector<std::array<std::uint32_t, 2>> wires;  // lines that bound no face

  // As in the file, with NaN for a bad one. `points` are these minus `centre`, divided by `size`,
  // and then merged.
  std::vector<glm::dvec3> vertices;
  glm::dvec3 centre{0};
  double size = 1;
  SkinnedMesh unmerged;  // with a point for each of `vertices`
};

// Every edge and wire once, the longest first.
Polylines edges_of(const Mesh& mesh);

// The same, without the edges whose faces meet at under `least_bend` radians.
Polylines creases_of(const Mesh& mesh, float least_bend);

// Whether a mesh of extent 1 is bulky and mostly smooth, so that its edges say little of its shape.
bool is_rounded(const Mesh& mesh);

// Where the faces meet three families of planes, one across each axis, that start from the origin.
Polylines contours_of(const Mesh& mesh, float spacing);

// Merges points closer than `reach` and drops unused ones. Outermost points do not move, and a limb
// thinner than `reach` becomes a wire.
Mesh merge_close_points(const Mesh& mesh, float reach);

}  // namespace animac
