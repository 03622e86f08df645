#pragma once

#include <string>
#include <vector>

#include "core/control/scenes.hpp"
#include "load/formats/rig/param_reader.hpp"

namespace animac {

// A table from targets to values, like { "bone.arm.phi" = 90 }. A path wins over a pattern.
std::vector<ParamValue> read_settings(const TomlValue& table, const ParamTable& params,
                                      TargetReader& targets);

// The [[scene]] tables under `parent`.
std::vector<Scene> read_scenes(const TomlValue& parent, const ParamTable& params,
                               TargetReader& targets);

// The text of a file of stored scenes, which may be null, with this one stored too. The other
// scenes keep their names, times and values, even for parameters that the current rig lacks. Throws
// Error.
std::string with_scene(TomlFile* file, int number, const std::vector<ParamValue>& settings,
                       const ParamTable& params);

}  // namespace animac
