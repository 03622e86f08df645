#pragma once

#include "load/formats/setup_file.hpp"
#include "tape/file/program_request.hpp"

namespace animac {

// setup.toml in the user's settings folder. Throws Error if there is no home folder.
std::filesystem::path saved_setup_path();

// Empty if none has been saved. Throws Error if it is invalid.
SavedSetup load_saved_setup();
// The same, or its substitute. Adds the text that it read to `texts`.
SavedSetup load_saved_setup(const FileTexts& substitutes, FileTexts& texts);

// Creates the folder if needed. Save a device by its `stable_name`. Throws Error.
void save_setup(const SavedSetup& setup);

}  // namespace animac
