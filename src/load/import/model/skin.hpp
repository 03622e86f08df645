#pragma once

#include <map>

#include "load/import/model/model.hpp"

namespace animac {

// For a node and one of its meshes' morph targets, which of the model's morphs that is.
using MorphNumbers = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;

// Gathers all the scene's meshes into the model's one, and fills in the joints' skin and bind pose.
// `joint_of` is the joint that each node moves with. Throws Error.
void gather_skin(const ModelScene& scene, std::span<const int> joint_of, const MorphNumbers& morphs,
                 Model& model, const std::string& file);

}  // namespace animac
