#pragma once

#include "app/live/saved_show.hpp"

namespace animac {

// Reads [[hand]], [place] and [tape], which resume.toml held before it had the state's own tables.
// `show` must have its flags. Errors are noted in the file.
void read_old_resume_state(const TomlValue& root, SavedShow& show);

}  // namespace animac
