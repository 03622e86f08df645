#include "load/import/font/stroke_font.hpp"

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include <algorithm>
#include <array>

#include "core/base/text.hpp"
#include "load/import/font/accents.hpp"
#include "load/import/font/stroke_font_names.hpp"

namespace animac {

struct Typeface {
  std::string_view name;
  std::string_view file;   // Hershey's own name, which is accepted too
  std::string_view greek;  // the file that goes best with it
  float slant = 0;
};

namespace {

constexpr float hershey_slant = 0.3F;

constexpr auto typefaces = std::to_array<Typeface>({
    {"simplex", "futural", "greeks"},
    {"duplex", "futuram", "greeks"},
    {"serif", "timesr", "greekc"},
    {"serif-bold", "timesrb", "greekc"},
    {"italic", "timesi", "greekc", hershey_slant},
    {"italic-bold", "timesib", "greekc", hershey_slant},
    {"script", "scripts", "greeks", hershey_slant},
    {"script-bold", "scriptc", "greekc", hershey_slant},
    {"gothic", "gothiceng", "greekc"},
    {"gothic-german", "gothicger", "greekc"},
    {"gothic-italian", "gothicita", "greekc"},
    {"roman", "rowmans", "greeks"},
    {"roman-duplex", "rowmand", "greeks"},
    {"roman-triplex", "rowmant", "greekc"},
    {"cursive", "cursive", "greeks", hershey_slant},
    {"greek", "greeks", "greeks"},
    {"cyrillic", "cyrillic", "greekc"},
});

// The contents of NAME.jhf, which the build takes in. Empty if it found none.
std::string_view font_data([[maybe_unused]] std::string_view name) {
#include <hershey_fonts.inc>
  return {};
}

// A line of a .jhf file is a glyph, from the space onward. After eight columns come its left and
// right edges, and then its points, with Y down. Each number is a character, and R is 0.
std::optional<Glyph> hershey_glyph(std::string_view file, char32_t ascii) {
  constexpr std::string_view pen_up = " R";
  constexpr int baseline = 'R' + 9;
  std::string_view data = font_data(file);
  if (data.empty()) return std::nullopt;
  for (char32_t code = ' '; code < ascii; ++code) data = data.substr(data.find('\n') + 1);
  const std::string_view line = data.substr(0, data.find('\n'));
  const int left = static_cast<unsigned char>(line.at(8));
  Glyph glyph{Polylines(1), static_cast<float>(line.at(9) - left)};
  for (std::size_t at = 10; at + 1 < line.size(); at += 2) {
    if (line.substr(at, 2) == pen_up) {
      glyph.strokes.emplace_back();
    } else {
      glyph.strokes.back().emplace_back(line[at] - left, baseline - line[at + 1], 0);
    }
  }
  std::erase_if(glyph.strokes, [](const Polyline& stroke) { return length_of(stroke) == 0; });
  return glyph;
}

// The glyph that `file` keeps under the key that is in the same place as `code` among `letters`.
std::optional<Glyph> hershey_glyph(std::string_view file, char32_t code,
                                   std::u32string_view letters, std::u32string_view keys) {
  const std::size_t at = letters.find(code);
  return at < keys.size() ? hershey_glyph(file, keys[at]) : std::nullopt;
}

std::optional<Glyph> mirrored_glyph(std::optional<Glyph> glyph) {
  if (glyph) glyph->transform({-1, 1, 1}, {glyph->width, 0, 0});
  return glyph;
}

// The dot of an i or a j is whatever lies clear above its stem.
void remove_dot(Glyph& glyph) {
  std::erase_if(glyph.strokes, [](const Polyline& stroke) {
    const Bounds bounds = bounds_of(stroke);
    return bounds.low.y > 12 && bounds.greatest() < 7 && bounds.high.y > 13 &&
           (bounds.low.y > small_letter_height || (is_closed(stroke) && bounds.greatest() < 3));
  });
}

bool is_printable_ascii(char32_t code) { return code >= ' ' && code <= '~'; }

// A letter and then its marks. Unicode does not take a letter with a stroke apart.
std::u32string letter_and_marks(const icu::UnicodeString& cluster) {
  constexpr std::u32string_view stroked = U"ØøŁłĐđÐħ";
  constexpr std::u32string_view bare = U"OoLlDdDh";
  constexpr std::u32string_view strokes = U"\u0338\u0338\u0337\u0337\u0335\u0335\u0335\u0335";
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString apart =
      icu::Normalizer2::getNFDInstance(status)->normalize(cluster, status);
  std::u32string codes;
  for (int i = 0; i < apart.length(); i = apart.moveIndex32(i, 1)) {
    const UChar32 code = apart.char32At(i);
    if (u_charType(code) == U_FORMAT_CHAR ||
        u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
      continue;
    if (const std::size_t at = stroked.find(static_cast<char32_t>(code)); at < bare.size()) {
      codes += {bare[at], strokes[at]};
    } else {
      codes += static_cast<char32_t>(code);
    }
  }
  return codes;
}

}  // namespace

const Typeface* StrokeFont::named(std::string_view name) {
  if (name.empty()) return typefaces.data();
  std::string key = lower_case(trimmed(name));
  std::ranges::replace_if(key, [](char c) { return c == ' ' || c == '_'; }, '-');
  for (const Typeface& face : typefaces) {
    if (key == face.name || key == face.file) return &face;
  }
  return nullptr;
}

std::vector<std::string> stroke_font_names() {
  std::vector<std::string> names;
  names.reserve(typefaces.size());
  for (const Typeface& face : typefaces) names.emplace_back(face.name);
  return names;
}

StrokeFont::StrokeFont(const Typeface& face, const icu::UnicodeString& text,
                       const SourceLocation& place)
    : face_(&face) {
  // These two are typed in Latin letters, unless the text has their own.
  if (face.name == "greek" && icu::UnicodeSet(u'Ά', u'ώ').containsSome(text))
    face_ = named("simplex");
  if (face.name == "cyrillic" && icu::UnicodeSet(u'Ѐ', u'ӿ').containsSome(text))
    face_ = named("serif");
  if (font_data(face_->file).empty()) {
    throw Error(
        place, fmt::format("this build lacks the font {}.jhf", face_->file),
        "install hershey-fonts-data and build again, or name an installed font, like \"sans\"");
  }
}

std::optional<Glyph> StrokeFont::glyph(const icu::UnicodeString& cluster) {
  std::u32string codes = letter_and_marks(cluster);
  if (codes.empty()) return Glyph{};
  const char32_t letter = codes.front();
  std::optional<Glyph> glyph = plain_glyph(letter);
  if (!glyph) glyph = spelt_in_ascii(letter);
  if (!glyph) return std::nullopt;

  const bool is_small_greek = letter >= U'α' && letter <= U'ω';
  const float slant = is_small_greek ? hershey_slant : letter < U'Α' ? face_->slant : 0;
  // A Greek capital's marks stand before it, so the last is the nearest.
  if (letter >= U'Α' && letter <= U'Ω') std::reverse(codes.begin() + 1, codes.end());
  bool is_dotted = u_hasBinaryProperty(static_cast<UChar32>(letter), UCHAR_SOFT_DOTTED) != 0;
  for (const char32_t mark : codes.substr(1)) {
    constexpr int above = 230;
    if (is_dotted && u_getCombiningClass(static_cast<UChar32>(mark)) == above) {
      remove_dot(*glyph);
      is_dotted = false;
    }
    if (!add_accent(*glyph, letter, mark, slant)) return std::nullopt;
  }
  return glyph;
}

std::optional<Glyph> StrokeFont::plain_glyph(char32_t code) const {
  if (is_printable_ascii(code)) return hershey_glyph(face_->file, code);
  if (auto greek =
          hershey_glyph(face_->greek, code, U"ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρστυφχψωµ°",
                        U"ABCDEFGHIJKLMNOPQRSTUVWXabcdefghijklmnopqrstuvwxl\x7f"))
    return greek;
  if (code == U'ς') {
    return Glyph{{{{15, 11, 0},
                   {14, 13, 0},
                   {12, 14, 0},
                   {9, 14, 0},
                   {6, 13, 0},
                   {4, 11, 0},
                   {3, 8, 0},
                   {3, 6, 0},
                   {4, 4, 0},
                   {6, 2, 0},
                   {9, 0, 0},
                   {10, -2, 0},
                   {10, -4, 0},
                   {9, -6, 0},
                   {7, -7, 0},
                   {5, -7, 0}}},
                 17};
  }
  if (auto glyph = hershey_glyph(face_->file, code, U"ı¿¡", U"i?!")) {
    if (code == U'ı') {
      remove_dot(*glyph);
    } else {
      glyph->transform({-1, -1, 1}, {glyph->width, small_letter_height, 0});
    }
    return glyph;
  }
  return cyrillic_glyph(code);
}

// No one file has the whole alphabet, and none has a small э.
std::optional<Glyph> StrokeFont::cyrillic_glyph(char32_t code) const {
  if (code >= U'А' && code <= U'Щ') return hershey_glyph("cyrilc_1", code - U'А' + 'A');
  if (code >= U'а' && code <= U'щ') return hershey_glyph("cyrilc_1", code - U'а' + 'a');
  if (code == U'Є' || code == U'є')
    return mirrored_glyph(cyrillic_glyph(code == U'Є' ? U'Э' : U'э'));
  if (auto glyph = hershey_glyph("cyrillic", code, U"ЪЫЬЭЮЯъыьэюя", U"]$_CU^|&~Cu}")) {
    if (code == U'э') {
      constexpr glm::vec3 scale{0.8F, small_letter_height / capital_height, 1};
      glyph->transform(scale, glm::vec3(0));
      glyph->width *= scale.x;
    }
    return glyph;
  }
  if (code == U'Ґ' || code == U'ґ') {  // the serif of its arm points up
    std::optional<Glyph> glyph = cyrillic_glyph(code == U'Ґ' ? U'Г' : U'г');
    if (!glyph) return glyph;
    const Bounds bounds = bounds_of(glyph->strokes);
    for (Polyline& stroke : glyph->strokes) {
      for (glm::vec3& point : stroke) {
        if (point.x > bounds.high.x - 2) point.y = 2 * bounds.high.y - point.y;
      }
    }
    return glyph;
  }
  return hershey_glyph("timesr", code, U"ІіЈјЅѕ", U"IiJjSs");
}

// For punctuation and ligatures. Any other letter or sign is better drawn from another font.
std::optional<Glyph> StrokeFont::spelt_in_ascii(char32_t code) {
  constexpr std::u32string_view others = U"ßẞÆæŒœĲĳﬀﬁﬂﬃﬄʼ´−×÷";
  const auto character = static_cast<UChar32>(code);
  if (!u_ispunct(character) && others.find(code) == std::u32string_view::npos) return std::nullopt;
  if (!to_ascii_) {  // which takes longer to load than all the rest
    // Some signs look better than as ICU spells them.
    const icu::UnicodeString rules = uR"([‚´] > \'; [„«»] > \"; × > x; ::Latin-ASCII;)";
    UParseError where{};
    UErrorCode status = U_ZERO_ERROR;
    to_ascii_.reset(icu::Transliterator::createFromRules("", rules, UTRANS_FORWARD, where, status));
    if (!to_ascii_) throw Error("ICU has no data for punctuation", "install it whole");
  }
  icu::UnicodeString text(character);
  to_ascii_->transliterate(text);
  Glyph spelt;
  for (int i = 0; i < text.length(); ++i) {
    const auto next = is_printable_ascii(text[i]) ? plain_glyph(text[i]) : std::nullopt;
    if (!next) return std::nullopt;
    spelt.append(*next);
  }
  return spelt;
}

}  // namespace animac
