#pragma once

#include <functional>
#include <string>
#include <vector>

namespace animac {

// A face with outlines that DirectWrite knows.
struct SystemFont {
  std::vector<std::string> family_names;  // in every language
  std::vector<std::string> own_names;     // such as "Arial Bold" and "Arial-BoldMT"
  bool is_regular = false;                // the plainest of its family
  bool is_for_text = false;               // with neither colours nor an encoding of symbols
  std::string path;
  int index = 0;  // in its file
  std::function<bool(char32_t)> has;
};

// Read afresh, so that a font installed during play is found.
std::vector<SystemFont> system_fonts();

}  // namespace animac
