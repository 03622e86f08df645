#pragma once

#include <string>
#include <vector>

#include "load/resources/installed_font.hpp"

namespace animac {

// As `Resources::installed_fonts`.
std::vector<InstalledFont> find_installed_fonts(const std::string& name);

// The families of those that have outlines, in alphabetical order.
std::vector<std::string> installed_font_families();

}  // namespace animac
