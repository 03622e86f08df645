#pragma once

#include <string>
#include <vector>

#include "core/base/text.hpp"
#include "load/resources/installed_font.hpp"

namespace animac {

// As `Resources::installed_fonts`, through fontconfig or DirectWrite.
std::vector<InstalledFont> find_installed_fonts(const std::string& name);

// The families of those that have outlines, in alphabetical order.
std::vector<std::string> installed_font_families();

// Two names with the same key are the same font's.
inline std::string font_name_key(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return key;
}

}  // namespace animac
