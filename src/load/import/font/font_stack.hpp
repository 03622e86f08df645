#pragma once

#include <unicode/unistr.h>

#include <map>
#include <optional>
#include <variant>

#include "core/rig/artwork.hpp"
#include "load/import/font/outline_font.hpp"
#include "load/import/font/stroke_font.hpp"

namespace animac {

// The font that a text names, and behind it the installed fonts, for the letters that it lacks.
class FontStack {
 public:
  // A finished glyph, or a font that will shape it with its neighbours.
  using Choice = std::variant<Glyph, OutlineFont*>;

  // Throws Error.
  FontStack(Resources& resources, const AssetRef& font, const icu::UnicodeString& text,
            const SourceLocation& text_place);

  // For a character with its combining marks. Nothing if no font has it.
  std::optional<Choice> choose(const icu::UnicodeString& cluster, bool right_to_left);

  // Enough for every font chosen so far.
  float line_pitch() const;

 private:
  const InstalledFont* find_fallback(const icu::UnicodeString& cluster);
  OutlineFont& open(const std::string& path, int index);

  Resources& resources_;
  icu::UnicodeString text_;
  std::optional<StrokeFont> strokes_;
  OutlineFont* outlines_ = nullptr;
  std::optional<std::vector<InstalledFont>> installed_;  // looked up only when needed
  std::map<int, const InstalledFont*> by_script_;
  std::map<std::pair<std::string, int>, OutlineFont> opened_;
};

}  // namespace animac
