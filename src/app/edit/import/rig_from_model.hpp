#pragma once

#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// The text of a rig that wears a glTF, VRM, FBX, STL or PLY file and plays its animations. `name`
// is how the rig refers to the file, in quotes. Throws Error.
std::string rig_from_model(Resources& resources, const std::string& file, const std::string& name,
                           bool in_place, std::vector<Diagnostic>& warnings);

}  // namespace animac
