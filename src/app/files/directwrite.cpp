#include <algorithm>
#include <array>
#include <span>

#include "app/files/installed_fonts.hpp"
#include "platform/windows/system_fonts.hpp"

namespace animac {
namespace {

// Windows has no names for kinds of font. These also stand in first for letters that a font lacks.
constexpr std::array sans_families{"Segoe UI",   "Arial",           "Tahoma",
                                   "Yu Gothic",  "Microsoft YaHei", "Malgun Gothic",
                                   "Nirmala UI", "Leelawadee UI",   "Segoe UI Symbol"};
constexpr std::array mono_families{"Consolas", "Courier New"};

bool has_font_name(const std::vector<std::string>& names, std::string_view wanted) {
  const std::string key = font_name_key(wanted);
  return std::ranges::any_of(names, [&](const auto& name) { return font_name_key(name) == key; });
}

// Puts those of these families first, in this order.
void prefer_families(std::vector<SystemFont>& fonts, std::span<const char* const> families) {
  auto rest = fonts.begin();
  for (const char* family : families) {
    rest = std::stable_partition(rest, fonts.end(), [&](const SystemFont& font) {
      return has_font_name(font.family_names, family);
    });
  }
}

}  // namespace

std::vector<InstalledFont> find_installed_fonts(const std::string& name) {
  std::vector<SystemFont> all = system_fonts();
  prefer_families(all, sans_families);
  const bool is_mono = has_font_name({"mono", "monospace"}, name);
  if (is_mono) prefer_families(all, mono_families);

  std::vector<InstalledFont> fonts;
  if (!is_mono && !has_font_name({"sans", "sans-serif"}, name)) {
    auto found = std::ranges::find_if(
        all, [&](const SystemFont& font) { return has_font_name(font.family_names, name); });
    if (found == all.end()) {
      found = std::ranges::find_if(
          all, [&](const SystemFont& font) { return has_font_name(font.own_names, name); });
    }
    if (found == all.end()) return {};
    fonts.push_back({found->path, found->index, found->has});
  }
  for (const SystemFont& font : all) {
    if (font.is_regular && font.is_for_text) fonts.push_back({font.path, font.index, font.has});
  }
  return fonts;
}

std::vector<std::string> installed_font_families() {
  std::vector<std::string> families;
  for (const SystemFont& font : system_fonts()) {
    if (font.is_regular && font.is_for_text && !font.family_names.empty())
      families.push_back(font.family_names.front());
  }
  std::ranges::sort(families, {}, lower_case);
  return families;
}

}  // namespace animac
