#pragma once

#include <filesystem>

namespace animac {

// Whether there is a desktop to open a window on, and whether it is far away, through SSH.
bool has_desktop();
bool is_remote();

// Xlib ends the process when its server goes. After this, only the thread that finds out is lost.
void survive_display_loss();

// A good typeface for a window, or nothing.
std::filesystem::path interface_font();

}  // namespace animac
