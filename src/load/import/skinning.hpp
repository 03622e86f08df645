#pragma once

#include <span>

#include "core/rig/line_art.hpp"
#include "load/import/mesh.hpp"

namespace animac {

// Simplified straight lines have no inner points, so they cannot bend. These restore the mesh's own
// vertices, or add points at regular intervals.
void restore_vertices(LineArt& art, const Mesh& mesh);
void subdivide_lines(LineArt& art);

// For each level of a mesh's line art, the vertex of its file that is nearest to each point.
std::vector<std::vector<std::uint32_t>> nearest_vertices(const LineArt& art, const Mesh& mesh);

// Adds the offsets that morph a mesh's art into another mesh with the same vertices.
void add_morph_offsets(LineArt& art, const Mesh& mesh, const Mesh& other);

// The offset of each vertex of a mesh's file, from there to the same vertex of another.
std::vector<glm::vec3> vertex_shifts(const Mesh& mesh, const Mesh& other);

// Takes a weight for each bind, keeps the four greatest, and normalises them to sum to 1.
LineArt::SkinWeights normalize_skin_weights(std::span<const float> weights);

// Weights a point by the inverse sixth power of its distance from each bind's bone.
LineArt::SkinWeights auto_skin_weights(const LineArt& art, const glm::vec3& point);

}  // namespace animac
