#include "load/import/stroke_font.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <string_view>

#include "core/base/text.hpp"
#include "load/import/detail_levels.hpp"

#ifdef ANIMAC_HAS_HERSHEY
extern "C" {
#include <hersheyfont.h>
}
#endif

namespace animac {
namespace {

constexpr std::size_t max_characters = 2000;
constexpr float line_pitch = 36;  // in the fonts' units, of which a capital has 21

struct Typeface {
  std::string_view name;
  const char* file;  // Hershey's own name, which is accepted too
};

constexpr auto typefaces = std::to_array<Typeface>({
    {"simplex", "futural"},
    {"duplex", "futuram"},
    {"serif", "timesr"},
    {"serif-bold", "timesrb"},
    {"italic", "timesi"},
    {"italic-bold", "timesib"},
    {"script", "scripts"},
    {"script-bold", "scriptc"},
    {"gothic", "gothiceng"},
    {"gothic-german", "gothicger"},
    {"gothic-italian", "gothicita"},
    {"roman", "rowmans"},
    {"roman-duplex", "rowmand"},
    {"roman-triplex", "rowmant"},
    {"cursive", "cursive"},
    {"greek", "greeks"},
    {"cyrillic", "cyrillic"},
});

const Typeface& typeface_named(const AssetRef& font) {
  if (!font) return typefaces[0];
  std::string name = lower_case(trimmed(font.text));
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '_'; }, '-');
  std::string choices;
  for (const Typeface& face : typefaces) {
    if (name == face.name || name == face.file) return face;
    choices += choices.empty() ? "" : &face == &typefaces.back() ? " or " : ", ";
    choices += face.name;
  }
  throw Error(font.place, fmt::format("no font is named \"{:.40}\"", font.text),
              "choose " + choices);
}

struct Glyph {
  Polylines strokes;
  float width = 0;
};
using Glyphs = std::array<Glyph, 128>;  // by their codes in ASCII

#ifdef ANIMAC_HAS_HERSHEY

Glyphs glyphs_of(const Typeface& face, const SourceLocation& place) {
  const std::unique_ptr<hershey_font, void (*)(hershey_font*)> font(hershey_font_load(face.file),
                                                                    hershey_font_free);
  if (!font) {
    throw Error(place, fmt::format("cannot load the font {}.jhf", face.file),
                "install hershey-fonts-data");
  }
  Glyphs glyphs;
  for (unsigned char code = ' '; code <= '~'; ++code) {
    const hershey_glyph* glyph = hershey_font_glyph(font.get(), code);
    glyphs[code].width = glyph->width;
    for (const hershey_path* path = glyph->paths; path != nullptr; path = path->next) {
      Polyline stroke(path->nverts);
      for (std::size_t i = 0; i < stroke.size(); ++i)
        stroke[i] = {path->verts[i].x, path->verts[i].y, 0};
      if (length_of(stroke) > 0) glyphs[code].strokes.push_back(std::move(stroke));
    }
  }
  return glyphs;
}

#else

Glyphs glyphs_of(const Typeface& /*face*/, const SourceLocation& place) {
  throw Error(place, "this build has no stroke fonts",
              "install libhersheyfont and build again, or draw the text in an SVG file");
}

#endif

// Takes one character's bytes off the front of UTF-8 text.
std::string_view take_character(std::string_view& text) {
  std::size_t size = 1;
  const std::size_t most = (text[0] & 0xc0) == 0xc0 ? std::min<std::size_t>(text.size(), 4) : 1;
  while (size < most && (text[size] & 0xc0) == 0x80) ++size;
  const std::string_view character = text.substr(0, size);
  text.remove_prefix(size);
  return character;
}

// A character's ASCII equivalent, or "?" if it has none.
std::string_view to_ascii(std::string_view character) {
  struct Transliteration {
    std::string_view characters, ascii;
  };
  static constexpr auto transliterations = std::to_array<Transliteration>({
      {"\t\u00a0\u2009\u202f", " "},
      {"\r\u00ad\u200b\ufeff", ""},
      {"‘’‚′´", "'"},
      {"“”„″«»", "\""},
      {"‐‑–—−", "-"},
      {"…", "..."},
      {"×", "x"},
      {"Æ", "AE"},
      {"æ", "ae"},
      {"Œ", "OE"},
      {"œ", "oe"},
      {"ß", "ss"},
      {"Þ", "Th"},
      {"þ", "th"},
      {"Ĳ", "IJ"},
      {"ĳ", "ij"},
      {"Ș", "S"},
      {"ș", "s"},
      {"Ț", "T"},
      {"ț", "t"},
      {"÷", "/"},
  });
  // The base letters of U+00C0 to U+017F.
  constexpr std::string_view bases =
      "AAAAAA?CEEEEIIIIDNOOOOO?OUUUUY??aaaaaa?ceeeeiiiidnooooo?ouuuuy?y"
      "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIi??JjKkkLlLlLlL"
      "lLlNnNnNnnNnOoOoOo??RrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(character[i]); };
  if (byte(0) >= ' ' && byte(0) <= '~') return character;
  if (byte(0) < 0x80 || character.size() > 1) {
    for (const Transliteration& entry : transliterations) {
      if (entry.characters.find(character) != std::string_view::npos) return entry.ascii;
    }
  }
  if (character.size() == 2) {
    const std::size_t code = (byte(0) & 0x1fU) << 6U | (byte(1) & 0x3fU);
    if (code >= 0xc0 && code < 0xc0 + bases.size()) return bases.substr(code - 0xc0, 1);
    if (code >= 0x300 && code < 0x370) return "";  // an accent that follows its letter
  }
  return "?";
}

// Converts the text to the characters that the fonts have.
std::string transliterate(const AssetRef& text, std::vector<Diagnostic>& warnings) {
  constexpr std::size_t most_named = 8;
  std::string plain;
  std::set<std::string_view> missing;
  std::string named;
  std::size_t count = 0;
  for (std::string_view rest = text.text; !rest.empty();) {
    if (++count > max_characters) {
      throw Error(text.place,
                  fmt::format("the text is over the limit of {} characters", max_characters),
                  "shorten it");
    }
    const std::string_view character = take_character(rest);
    const std::string_view ascii = character == "\n" ? character : to_ascii(character);
    plain += ascii;
    if (ascii == "?" && character != "?" && missing.insert(character).second &&
        missing.size() <= most_named) {
      named += character;
    }
  }
  if (!missing.empty()) {
    warnings.push_back({text.place,
                        fmt::format("the font lacks \"{}\"{}, so \"?\" stands in", named,
                                    missing.size() > most_named ? " and more" : ""),
                        "keep to Latin letters or draw the text in an SVG file"});
  }
  return plain;
}

}  // namespace

LineArt text_to_line_art(const AssetRef& text, const AssetRef& font,
                         std::vector<Diagnostic>& warnings) {
  const Glyphs glyphs = glyphs_of(typeface_named(font), text.place);
  const std::string plain = transliterate(text, warnings);

  Polylines strokes;
  glm::vec3 pen{0};
  for (std::string_view rest = plain; !rest.empty(); pen.y -= line_pitch) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    const std::string_view line = trimmed(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    pen.x = 0;
    for (const unsigned char code : line) pen.x -= glyphs[code].width / 2;
    for (const unsigned char code : line) {
      for (const Polyline& stroke : glyphs[code].strokes) {
        for (glm::vec3& point : strokes.emplace_back(stroke)) point += pen;
      }
      pen.x += glyphs[code].width;
    }
  }
  if (strokes.empty())
    throw Error(text.place, "the text has nothing to draw", "write some letters");
  constexpr float grain = 0.05F;  // a bold face's strokes lie one unit apart, and must stay so
  return build_detail_levels(std::move(strokes), grain);
}

}  // namespace animac
