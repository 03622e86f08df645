#pragma once

#include <memory>
#include <span>

#include "load/import/skinned_mesh.hpp"

namespace animac {

// Prepares a model to be drawn as a solid. `binds` are those that its skin weights name, if it has
// any. Returns null if no triangle has an area.
std::shared_ptr<const SolidMesh> make_solid_mesh(const SkinnedMesh& model,
                                                 std::span<const LineArt::Bind> binds);

}  // namespace animac
