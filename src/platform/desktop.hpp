#pragma once

#include <filesystem>

namespace animac {

// Whether there is a desktop to open a window on, and whether the session is over SSH.
bool has_desktop();
bool is_remote();

// Xlib exits the process when its server dies. After this call, only the thread that notices is
// lost.
void survive_display_loss();

// A good typeface for a window, or nothing.
std::filesystem::path interface_font();

}  // namespace animac
