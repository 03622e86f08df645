#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <memory>
#include <span>

#include "app/files/installed_fonts.hpp"

namespace animac {
namespace {

template <class T>
using FcOwned = std::unique_ptr<T, void (*)(T*)>;

std::span<FcPattern*> fonts_in(const FcFontSet* set) {
  if (set == nullptr) return {};
  return {set->fonts, static_cast<std::size_t>(set->nfont)};
}

// A font has several of each name, in different languages.
std::vector<std::string> font_strings(const FcPattern* font, const char* key) {
  std::vector<std::string> values;
  FcChar8* value = nullptr;
  for (int i = 0; FcPatternGetString(font, key, i, &value) == FcResultMatch; ++i)
    values.emplace_back(reinterpret_cast<const char*>(value));
  return values;
}

bool font_flag(const FcPattern* font, const char* key) {
  FcBool value = FcFalse;
  FcPatternGetBool(font, key, 0, &value);
  return value != FcFalse;
}

void add_font_family(FcPattern* pattern, const std::string& family) {
  FcPatternAddString(pattern, FC_FAMILY, reinterpret_cast<const FcChar8*>(family.c_str()));
}

// Fontconfig answers any name with some font, so the name is looked for here. It may be a family's,
// or one face's. Returns what to ask for, or null.
FcPattern* font_request(FcConfig* config, const std::string& name) {
  const std::string key = font_name_key(name);
  const auto is_it = [&](const std::string& other) { return font_name_key(other) == key; };
  const auto of_family = [](const std::string& family) {
    FcPattern* const pattern = FcPatternCreate();
    add_font_family(pattern, family);
    return pattern;
  };
  if (key == "sans" || key == "sansserif") return of_family("sans-serif");
  if (key == "mono" || key == "monospace") return of_family("monospace");

  const FcPattern* face = nullptr;
  for (const FcPattern* font : fonts_in(FcConfigGetFonts(config, FcSetSystem))) {
    if (!font_flag(font, FC_OUTLINE)) continue;
    for (const std::string& family : font_strings(font, FC_FAMILY)) {
      if (is_it(family)) return of_family(family);
      for (const std::string& style : font_strings(font, FC_STYLE)) {
        if (is_it(family + style)) face = font;
      }
    }
    for (const char* full_name : {FC_FULLNAME, FC_POSTSCRIPT_NAME}) {
      if (std::ranges::any_of(font_strings(font, full_name), is_it)) face = font;
    }
  }
  if (face == nullptr) return nullptr;
  const FcOwned<FcObjectSet> keys(
      FcObjectSetBuild(FC_FAMILY, FC_STYLE, FC_WEIGHT, FC_SLANT, FC_WIDTH, nullptr),
      FcObjectSetDestroy);
  return FcPatternFilter(const_cast<FcPattern*>(face), keys.get());
}

}  // namespace

std::vector<InstalledFont> find_installed_fonts(const std::string& name) {
  // Read afresh, so that a font installed during play is found.
  const FcOwned<FcConfig> config(FcInitLoadConfigAndFonts(), FcConfigDestroy);
  if (!config) return {};
  const FcOwned<FcPattern> request(font_request(config.get(), name), FcPatternDestroy);
  if (!request) return {};
  FcConfigSubstitute(config.get(), request.get(), FcMatchPattern);
  FcDefaultSubstitute(request.get());
  FcResult result = FcResultMatch;
  const FcOwned<FcFontSet> sorted(
      FcFontSort(config.get(), request.get(), FcFalse, nullptr, &result), FcFontSetDestroy);

  std::vector<InstalledFont> fonts;
  for (const FcPattern* font : fonts_in(sorted.get())) {
    const std::vector<std::string> file = font_strings(font, FC_FILE);
    FcCharSet* letters = nullptr;
    FcPatternGetCharSet(font, FC_CHARSET, 0, &letters);
    // A colour font's letters are pictures or layers, which would stand in as blanks.
    if (file.empty() || letters == nullptr || !font_flag(font, FC_OUTLINE) ||
        (font_flag(font, FC_COLOR) && !fonts.empty()))
      continue;
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    const std::shared_ptr<FcCharSet> kept(FcCharSetCopy(letters), FcCharSetDestroy);
    fonts.push_back({file.front(), index, [kept](char32_t code) {
                       return FcCharSetHasChar(kept.get(), code) != FcFalse;
                     }});
  }
  return fonts;
}

std::vector<std::string> installed_font_families() {
  const FcOwned<FcConfig> config(FcInitLoadConfigAndFonts(), FcConfigDestroy);
  std::vector<std::string> families;
  if (!config) return families;
  for (const FcPattern* font : fonts_in(FcConfigGetFonts(config.get(), FcSetSystem))) {
    const std::vector<std::string> names = font_strings(font, FC_FAMILY);
    const bool is_listed =
        !names.empty() && !names.front().starts_with('.');  // as macOS hides some
    if (is_listed && font_flag(font, FC_OUTLINE) && !font_flag(font, FC_COLOR))
      families.push_back(names.front());
  }
  std::ranges::sort(families, {}, [](const std::string& name) { return lower_case(name) + name; });
  families.erase(std::unique(families.begin(), families.end()), families.end());
  return families;
}

}  // namespace animac
