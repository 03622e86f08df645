#pragma once

#include "load/import/model/scene.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// Of a glTF, GLB or VRM file, whose contents are `bytes`. Throws Error.
ModelScene read_gltf_scene(Resources& resources, const std::filesystem::path& path,
                           std::string_view bytes);

}  // namespace animac
