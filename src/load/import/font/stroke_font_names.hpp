#pragma once

#include <string>
#include <vector>

namespace animac {

// The default comes first.
std::vector<std::string> stroke_font_names();

}  // namespace animac
