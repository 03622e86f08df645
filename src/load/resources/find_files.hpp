#pragma once

#include "load/resources/resources.hpp"

namespace animac {

// A bare name that is not a file, like "dancer", resolves to the shipped file of that name, or
// throws an Error that lists them. Anything else is taken as a path.
std::filesystem::path find_rig(Resources& resources, const std::string& name);
// One profile, or a card's and a display's if their names are joined by a plus.
std::vector<std::filesystem::path> find_scopes(Resources& resources, const std::string& name);
std::filesystem::path find_map(Resources& resources, const std::string& name);
std::filesystem::path find_script(Resources& resources, const std::string& name);
std::filesystem::path find_any(Resources& resources, const std::string& name);

// The stems of a folder's files with this ending, sorted.
std::vector<std::string> names_in(Resources& resources, const std::filesystem::path& folder,
                                  const std::string& ending = ".toml");

// A user's rig that has been put in the shipped folder counts too.
bool is_shipped(Resources& resources, const std::filesystem::path& path);

}  // namespace animac
