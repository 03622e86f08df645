#pragma once

#include <map>
#include <string_view>

#include "load/import/model/scene.hpp"

namespace animac {

// Reads "model.FORMAT" with that format's importer alone. assimp can open nothing but `files`.
// Indices in the result are not yet checked. Throws Error, naming `file`.
ModelScene read_assimp_scene(const std::string& format,
                             const std::map<std::string, std::string_view>& files,
                             const std::string& file);

}  // namespace animac
