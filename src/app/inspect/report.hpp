#pragma once

#include <string>

#include "core/rig/rig.hpp"

namespace animac {

// CSV of where each bone starts and ends in the world.
std::string pose_csv(const Rig& rig, const Values& values);

// CSV of every parameter.
std::string params_csv(const Rig& rig, const Values& values);

}  // namespace animac
