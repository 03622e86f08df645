#pragma once

#include <filesystem>

#include "load/formats/profile_file.hpp"
#include "load/formats/setup_file.hpp"

namespace animac {

// Writes the profile in the user's settings folder, as the first of scope-1.toml, scope-2.toml ...
// that is unused or identical, and returns its path. Throws Error.
std::filesystem::path save_new_profile(const ProfileFile& profile);

// Makes this the set-up that `play` uses, with the profile at that path. Any set-up that it
// replaces is kept beside it as setup.old.toml. Throws Error.
void make_default_setup(SavedSetup setup, const std::filesystem::path& profile);

}  // namespace animac
