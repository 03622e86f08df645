#include "load/import/font/font_stack.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>

#include "core/base/message_format.hpp"
#include "load/import/font/stroke_font_names.hpp"

namespace animac {
namespace {

// HarfBuzz composes and decomposes to suit the font, and hides joiners and the like.
bool font_covers(const std::function<bool(char32_t)>& has, const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  const auto has_form = [&](const icu::Normalizer2* form) {
    const icu::UnicodeString codes = form->normalize(text, status);
    for (int i = 0; i < codes.length(); i = codes.moveIndex32(i, 1)) {
      const UChar32 code = codes.char32At(i);
      if (!has(static_cast<char32_t>(code)) &&
          !u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
        return false;
    }
    return true;
  };
  return has_form(icu::Normalizer2::getNFCInstance(status)) ||
         has_form(icu::Normalizer2::getNFDInstance(status));
}

}  // namespace

FontStack::FontStack(Resources& resources, const AssetRef& font, const icu::UnicodeString& text,
                     const SourceLocation& text_place)
    : resources_(resources), text_(text) {
  if (const Typeface* face = StrokeFont::named(font.text)) {
    strokes_.emplace(*face, text, text_place);
  } else if (is_font_file(font.text)) {
    outlines_ = &open(font.text, 0);
  } else {
    const std::vector<InstalledFont>& fonts =
        installed_.emplace(resources.installed_fonts(font.text));
    if (fonts.empty()) {
      throw Error(font.place, "no font is named " + in_quotes(font.text),
                  "name a .ttf or .otf file or an installed font (fc-list shows them), or choose " +
                      listed(stroke_font_names(), "or"));
    }
    outlines_ = &open(fonts.front().path, fonts.front().index);
  }
}

std::optional<FontStack::Choice> FontStack::choose(const icu::UnicodeString& cluster,
                                                   bool right_to_left) {
  if (strokes_) {
    icu::UnicodeString shown = cluster;
    const UChar32 first = cluster.char32At(0);
    if (right_to_left) shown.replace(0, U16_LENGTH(first), u_charMirror(first));
    if (std::optional<Glyph> glyph = strokes_->glyph(shown)) return std::move(*glyph);
  } else if (font_covers([&](char32_t code) { return outlines_->has(code); }, cluster)) {
    return outlines_;
  }
  if (const InstalledFont* font = find_fallback(cluster)) return &open(font->path, font->index);
  return std::nullopt;
}

// A font that has all of the text's letters in this script comes first, so that words hold
// together.
const InstalledFont* FontStack::find_fallback(const icu::UnicodeString& cluster) {
  if (!installed_) installed_ = resources_.installed_fonts("sans-serif");
  const std::vector<InstalledFont>& fonts = *installed_;
  const auto first_with = [&](const icu::UnicodeString& letters) {
    const auto found = std::ranges::find_if(
        fonts, [&](const InstalledFont& font) { return font_covers(font.has, letters); });
    return found != fonts.end() ? &*found : nullptr;
  };
  const int script = u_getIntPropertyValue(cluster.char32At(0), UCHAR_SCRIPT);
  if (!by_script_.contains(script)) {
    icu::UnicodeString letters;
    for (int i = 0; i < text_.length(); i = text_.moveIndex32(i, 1)) {
      const UChar32 code = text_.char32At(i);
      if (u_isgraph(code) && u_getIntPropertyValue(code, UCHAR_SCRIPT) == script) letters += code;
    }
    by_script_[script] = first_with(letters);
  }
  const InstalledFont* const usual = by_script_[script];
  return usual != nullptr && font_covers(usual->has, cluster) ? usual : first_with(cluster);
}

OutlineFont& FontStack::open(const std::string& path, int index) {
  return opened_.try_emplace({path, index}, resources_, path, index).first->second;
}

float FontStack::line_pitch() const {
  float pitch = 36;  // for the stroke fonts
  for (const auto& [file, font] : opened_) pitch = std::max(pitch, font.line_pitch());
  return pitch;
}

}  // namespace animac
