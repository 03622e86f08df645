#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace animac {

struct InstalledFont {
  std::string path;
  int index = 0;  // of the face in its file, as FreeType counts
  std::function<bool(char32_t)> has;
};

// Whether a rig's `font` names a file, and not a stroke font or an installed one.
bool is_font_file(std::string_view font);

}  // namespace animac
