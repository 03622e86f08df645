#pragma once

#include <filesystem>
#include <functional>

#include "core/motion/clips/character.hpp"
#include "load/import/mesh.hpp"
#include "load/import/model/model.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// These throw Error.
Model read_model(Resources& resources, const std::filesystem::path& path);
void require_mesh(const Model& model, const std::string& file);

// In the bind pose.
Mesh mesh_of(const Model& model);

// With no binds it is rigid. A morph that no blend moves keeps its weight at rest. Throws Error.
LineArt art_of(const Model& model, const std::string& file, std::vector<LineArt::Bind> binds = {},
               std::span<const Character::Blend> blends = {});

// Visits up to a few thousand of its points, spread over the whole mesh, in one pose.
void visit_posed_points(const Model& model, std::span<const Capture::Placed> placed,
                        const std::function<void(const glm::dvec3&)>& visit);

}  // namespace animac
