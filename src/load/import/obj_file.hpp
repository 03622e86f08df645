#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/import/mesh.hpp"

namespace animac {

// The faces and lines of a Wavefront OBJ file, centred and of extent 1. Throws Error.
Mesh read_obj(std::string_view text, const std::string& file, std::vector<Diagnostic>& warnings);

}  // namespace animac
