#include "load/import/font/accents.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <optional>
#include <string_view>

namespace animac {
namespace {

enum class AccentPlace { above, below, foot, shoulder, before, across, stem };

struct Accent {
  AccentPlace place;
  Polylines strokes;  // from the point where it is attached
};

Polyline accent_stroke(std::initializer_list<float> xy) {
  Polyline stroke;
  for (const float* at = xy.begin(); at != xy.end(); at += 2) stroke.emplace_back(at[0], at[1], 0);
  return stroke;
}

std::optional<Accent> accent_for(char32_t letter, char32_t mark) {
  using enum AccentPlace;
  const auto line = accent_stroke;
  const auto dot = [&](float x, float y) {
    return line({x, y + 1, x - 1, y, x, y - 1, x + 1, y, x, y + 1});
  };
  const auto is_among = [&](std::u32string_view letters) {
    return letters.find(letter) != std::u32string_view::npos;
  };
  Accent comma_below{below, {line({1, -3, 1, -5, -1, -7})}};
  const AccentPlace tonos = is_among(U"ΑΕΗΙΟΥΩΡ") ? before : above;
  switch (mark) {
    case 0x300:
      return Accent{tonos, {line({-3, 7, 1, 3})}};  // grave
    case 0x301:
      return Accent{tonos, {line({-1, 3, 3, 7})}};  // acute
    case 0x302:
      return Accent{above, {line({-4, 3, 0, 7, 4, 3})}};  // circumflex
    case 0x303:                                           // tilde
    case 0x342:
      return Accent{above, {line({-5, 3.5, -3.5, 5.5, -2, 6, 2, 3.5, 3.5, 4, 5, 6})}};
    case 0x304:
      return Accent{above, {line({-4, 4, 4, 4})}};  // macron
    case 0x306:
      return Accent{above, {line({-4, 7, -3, 4.5, -1, 3.5, 1, 3.5, 3, 4.5, 4, 7})}};  // breve
    case 0x307:
      return Accent{above, {dot(0, 5)}};
    case 0x308:
      return Accent{above, {dot(-3.5, 5), dot(3.5, 5)}};
    case 0x309:
      return Accent{above, {line({-2, 7, 0, 8, 2, 7, 2, 5.5, 0, 4.5, 0, 3})}};  // hook
    case 0x30a:                                                                 // ring
      return Accent{
          above,
          {line({-1, 2, -2.5, 3.5, -2.5, 5.5, -1, 7, 1, 7, 2.5, 5.5, 2.5, 3.5, 1, 2, -1, 2})}};
    case 0x30b:
      return Accent{above, {line({-3, 3, 0, 7}), line({2, 3, 5, 7})}};  // double acute
    case 0x30c:  // caron, which is an apostrophe beside a tall stem
      if (is_among(U"dltL")) return Accent{shoulder, {line({4, 0, 4, -2, 3, -5})}};
      return Accent{above, {line({-4, 7, 0, 3, 4, 7})}};
    case 0x313:
      return Accent{tonos, {line({-1, 7, 1, 6.5, 1, 4.5, -1, 3})}};  // smooth breathing
    case 0x314:
      return Accent{tonos, {line({1, 7, -1, 6.5, -1, 4.5, 1, 3})}};  // rough breathing
    case 0x31b:
      return Accent{shoulder, {line({0, -2, 2.5, -1, 3.5, 1, 3.5, 3})}};  // horn
    case 0x323:
      return Accent{below, {dot(0, -4)}};
    case 0x326:
      return comma_below;
    case 0x327:  // cedilla, which Latvian writes as a comma
      if (letter == 'g') return Accent{above, {line({1, 7, -1, 5, -1, 3})}};
      if (is_among(U"GKkLlNnRr")) return comma_below;
      return Accent{below, {line({0, 0, -1, -2.5, 1.5, -3, 2.5, -4.5, 1, -6.5, -2, -6.5})}};
    case 0x328:
      return Accent{foot, {line({0, 0, -2.5, -2, -3, -4, -1.5, -5.5, 1, -5})}};  // ogonek
    case 0x331:
      return Accent{below, {line({-4, -4, 4, -4})}};  // macron
    case 0x335:                                       // bar
      return letter == 'D' ? Accent{stem, {line({-3, 0, 5, 0})}}
                           : Accent{shoulder, {line({-5, -3.5, 4, -3.5})}};
    case 0x337:
      return Accent{stem, {line({-3, -2, 4, 3})}};  // short slash
    case 0x338: {                                   // long slash
      const float reach =
          2 + (u_isupper(static_cast<UChar32>(letter)) ? capital_height : small_letter_height) / 2;
      return Accent{across, {line({-0.8F * reach, -reach, 0.8F * reach, reach})}};
    }
    case 0x345:
      return Accent{below, {line({0, -2, 0, -5, 2, -6})}};  // iota
    default:
      return std::nullopt;
  }
}

}  // namespace

bool add_accent(Glyph& glyph, char32_t letter, char32_t mark, float slant) {
  using enum AccentPlace;
  const std::optional<Accent> accent = accent_for(letter, mark);
  if (!accent || glyph.strokes.empty()) return false;
  const Bounds whole = bounds_of(glyph.strokes);
  // The letter's outline between two heights, as it would be upright.
  const auto band = [&](float low, float high) {
    Bounds upright;
    for (const Polyline& stroke :
         cropped(glyph.strokes, {{whole.low.x - 1, low, -1}, {whole.high.x + 1, high, 1}})) {
      for (const glm::vec3& point : stroke) upright.add({point.x - slant * point.y, 0, 0});
    }
    return upright.low.x <= upright.high.x ? upright : whole;
  };
  const float top = whole.high.y;
  const float middle = whole.centre().y;
  glm::vec3 at{0, top, 0};
  switch (accent->place) {
    case above:
      at.x = band(top - 5, top + 1).centre().x;
      if (top > capital_height + 2) at.y -= 1;  // on another accent
      break;
    case below:
      at = {band(whole.low.y - 1, whole.low.y + 5).centre().x, whole.low.y, 0};
      break;
    case foot:
      at = {band(-1, 1).high.x, 0, 0};
      break;
    case shoulder:
      at.x = band(top - 3, top + 1).high.x;
      break;
    case before:
      at = {band(top - 8, top + 1).low.x - 5, top - 6, 0};
      break;
    case across:
      at = {band(0, top).centre().x, middle, 0};
      break;
    case stem:
      at = {band(middle - 1, middle + 1).low.x, middle, 0};
      break;
  }
  for (const Polyline& stroke : accent->strokes) {
    for (glm::vec3& point : glyph.strokes.emplace_back(stroke)) {
      point += at;
      point.x += slant * point.y;
    }
  }

  // An accent beside the letter needs room of its own.
  const Bounds drawn = bounds_of(glyph.strokes.back());
  if (accent->place == shoulder) glyph.width = std::max(glyph.width, drawn.high.x + 1);
  if (accent->place == before && drawn.low.x < 0) {
    glyph.transform(glm::vec3(1), {-drawn.low.x, 0, 0});
    glyph.width -= drawn.low.x;
  }
  return true;
}

}  // namespace animac
