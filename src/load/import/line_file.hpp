#pragma once

#include <filesystem>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/rig/line_art.hpp"
#include "load/import/mesh.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// The lines of a .svg or .svgz file, or of a mesh. Adds a warning for each kind of thing left out.
// Throws Error.
LineArt read_line_art(Resources& resources, const std::filesystem::path& path,
                      std::vector<Diagnostic>& warnings);

// By its name: an OBJ file, or any other model.
bool is_mesh_file(const std::filesystem::path& path);

// Throws Error.
Mesh read_mesh(Resources& resources, const std::filesystem::path& path);

}  // namespace animac
