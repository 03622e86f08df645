#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/rig/line_art.hpp"

namespace animac {

// A model's triangles in the axes and units of a LineArt. As in its file, vertices may be doubled
// and faces flipped.
struct SkinnedMesh {
  std::vector<glm::vec3> points;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<std::array<std::uint32_t, 2>> wires;  // lines that bound no face
  std::vector<LineArt::SkinWeights> skin_weights;   // for each point, if the art has binds
  std::vector<std::vector<glm::vec3>> shifts;       // of each point, for each of the art's blends
};

}  // namespace animac
