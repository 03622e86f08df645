#pragma once

#include <filesystem>

#include "load/formats/controls/scene_file.hpp"
#include "load/formats/profile_file.hpp"
#include "load/formats/setup_file.hpp"

namespace animac {

// The settings that animac saves. Writing is atomic, and all of these throw Error.

void write_profile_file(const std::filesystem::path& path, const ProfileFile& file);

// Reading resolves `scope`, so that it is valid from any working folder.
SavedSetup read_setup_file(const std::filesystem::path& path);
void write_setup_file(const std::filesystem::path& path, const SavedSetup& setup);

// Stores a scene as `with_scene` does, creating the file if needed.
void save_scene(const std::filesystem::path& path, int number,
                const std::vector<ParamValue>& settings, const ParamTable& params);

}  // namespace animac
