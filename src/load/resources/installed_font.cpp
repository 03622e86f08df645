#include "load/resources/installed_font.hpp"

#include <algorithm>
#include <array>

#include "core/base/text.hpp"

namespace animac {

bool is_font_file(std::string_view font) {
  constexpr auto endings = std::to_array<std::string_view>(
      {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2", ".pfb", ".pfa", ".t1"});
  const std::string name = lower_case(font);
  return std::ranges::any_of(endings, [&](auto ending) { return name.ends_with(ending); });
}

}  // namespace animac
