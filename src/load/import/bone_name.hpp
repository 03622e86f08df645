#pragma once

#include <set>
#include <string>
#include <string_view>

namespace animac {

// A name that a rig accepts and that is not yet `taken`, as like a file's own as it can be. Adds it
// to `taken`.
std::string make_bone_name(std::string_view preferred, std::set<std::string>& taken);

}  // namespace animac
