#pragma once

#include <span>

#include "core/rig/line_art.hpp"
#include "load/import/mesh.hpp"

namespace animac {

// Straight lines have lost the points along them, and could not bend. These put back a mesh's own,
// or else a point every so often.
void restore_vertices(LineArt& art, const Mesh& mesh);
void subdivide_lines(LineArt& art);

// For each level of a mesh's line art, the vertex of its file that is nearest to each point.
std::vector<std::vector<std::uint32_t>> nearest_vertices(const LineArt& art, const Mesh& mesh);

// Adds the shifts that take a mesh's art to another with the same vertices.
void add_morph_offsets(LineArt& art, const Mesh& mesh, const Mesh& other);

// Keeps the four greatest of a weight for each bind, and makes them add up to 1.
LineArt::SkinWeights normalize_skin_weights(std::span<const float> weights);

// By the inverse sixth power of its distance from each bind's bone.
LineArt::SkinWeights auto_skin_weights(const LineArt& art, const glm::vec3& point);

}  // namespace animac
