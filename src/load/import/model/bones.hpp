#pragma once

#include "core/motion/clips/character.hpp"
#include "load/import/model/model.hpp"

namespace animac {

// A bone for a model at rest, in its units. `Character` describes how they are laid out.
struct ModelBone {
  std::string name;
  int parent = navel;
  glm::dvec3 offset{0};
  double length = 0;
  glm::dquat turn{1, 0, 0, 0};  // in the world
  int moves = Model::none;      // the joint that it carries
};

// Parents first.
std::vector<ModelBone> bones_of(const Model& model);

// Finds the model's joints among the bones of a rig, by name. `bone` wears the model. Throws Error,
// naming `file`, if the skin would tear for lack of one.
Character find_character(const Model& model, const Rig& rig, std::size_t bone,
                         const std::string& file, std::vector<Diagnostic>& warnings);

// One for each of the model's `bound_joints`.
std::vector<LineArt::Bind> binds_of(const Model& model, const Character& character, const Rig& rig,
                                    std::size_t bone);

// The point on the ground under its hips, at rest.
glm::dvec3 home_of(const Model& model);

}  // namespace animac
