#pragma once

#include <unicode/translit.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/diagnostic.hpp"
#include "load/import/font/glyph.hpp"

namespace animac {

struct Typeface;

// One of Hershey's fonts, with his Greek and Cyrillic, and accents.
class StrokeFont {
 public:
  // Null if there is none. An empty name is the simplex face.
  static const Typeface* named(std::string_view name);

  // `text` is all that will be lettered. Throws Error at `place` if the build has no fonts.
  StrokeFont(const Typeface& face, const icu::UnicodeString& text, const SourceLocation& place);

  // A character with its combining marks, if the font can draw it.
  std::optional<Glyph> glyph(const icu::UnicodeString& cluster);

 private:
  std::optional<Glyph> plain_glyph(char32_t code) const;
  std::optional<Glyph> cyrillic_glyph(char32_t code) const;
  std::optional<Glyph> spelt_in_ascii(char32_t code);

  const Typeface* face_;
  std::unique_ptr<icu::Transliterator> to_ascii_;
};

}  // namespace animac
