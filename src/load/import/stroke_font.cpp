#include "load/import/stroke_font.hpp"

#include <fmt/format.h>
#include <unicode/translit.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <string_view>

#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "load/import/detail_levels.hpp"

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

// The contents of NAME.jhf, which the build takes in. Empty if it found none.
std::string_view font_data([[maybe_unused]] std::string_view name) {
#include <hershey_fonts.inc>
  return {};
}

// A line of a .jhf file is a glyph, from the space onward. After eight columns come its left and
// right edges, and then its points, with Y down. Each number is a character, and R is 0.
Glyphs glyphs_of(const Typeface& face, const SourceLocation& place) {
  constexpr std::string_view pen_up = " R";
  constexpr int baseline = 'R' + 9;
  std::string_view data = font_data(face.file);
  if (data.empty()) {
    throw Error(place, fmt::format("this build lacks the font {}.jhf", face.file),
                "install hershey-fonts-data and build again, or draw the text in an SVG file");
  }
  Glyphs glyphs;
  for (unsigned char code = ' '; code <= '~'; ++code) {
    const std::string_view line = data.substr(0, data.find('\n'));
    data = data.substr(line.size() + 1);
    const int left = static_cast<unsigned char>(line.at(8));
    glyphs[code].width = static_cast<float>(line.at(9) - left);
    Polylines& strokes = glyphs[code].strokes;
    strokes.emplace_back();
    for (std::size_t at = 10; at + 1 < line.size(); at += 2) {
      if (line.substr(at, 2) == pen_up) {
        strokes.emplace_back();
      } else {
        strokes.back().emplace_back(line[at] - left, baseline - line[at + 1], 0);
      }
    }
    std::erase_if(strokes, [](const Polyline& stroke) { return length_of(stroke) == 0; });
  }
  return glyphs;
}

bool is_in_font(char32_t code) { return (code >= ' ' && code <= '~') || code == '\n'; }

class AsciiFolder {
 public:
  // A character's ASCII equivalent, or "?" if it has none.
  std::string fold(const Utf8Character& character) {
    if (is_in_font(character.code)) return std::string(character.bytes);
    if (!rules_) load_rules();  // which takes longer than all the rest
    icu::UnicodeString text(static_cast<UChar32>(std::min<char32_t>(character.code, 0x10ffff)));
    rules_->transliterate(text);
    std::string ascii;
    return std::ranges::all_of(text.toUTF8String(ascii), is_in_font) ? ascii : "?";
  }

 private:
  void load_rules() {
    // Blanks, marks that follow their letter, and signs that look better than as ICU spells them.
    const icu::UnicodeString rules =
        uR"([[:Zs:]\t] > ' '; [[:Mn:][:Cf:]\r] > ; [‚´] > \'; [„«»] > \"; × > x; Þ > Th;)"
        uR"(ĸ > k; ŉ > n; ::Latin-ASCII;)";
    UParseError where{};
    UErrorCode status = U_ZERO_ERROR;
    rules_.reset(icu::Transliterator::createFromRules("", rules, UTRANS_FORWARD, where, status));
    if (!rules_) throw Error("ICU has no data for accented letters", "install it whole");
  }

  std::unique_ptr<icu::Transliterator> rules_;
};

// Converts the text to the characters that the fonts have.
std::string transliterate(const AssetRef& text, std::vector<Diagnostic>& warnings) {
  constexpr std::size_t most_named = 8;
  AsciiFolder folder;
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
    const Utf8Character next = take_character(rest);
    const std::string_view character = next.bytes;
    const std::string ascii = folder.fold(next);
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
