#include "load/import/font/outline_font.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H
#include <hb-ft.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/base/diagnostic.hpp"
#include "load/import/import_file.hpp"
#include "load/import/svg/region.hpp"

namespace animac {
namespace {

// Outlines are worked on in pixels, which FreeType and HarfBuzz count in 64ths.
constexpr FT_UInt em_pixels = 1000;
constexpr float pixel_steps = 64;
constexpr float pixel_size = em_size / em_pixels;

glm::vec3 in_pixels(const FT_Vector& point) { return glm::vec3(point.x, point.y, 0) / pixel_steps; }

// Continues a line with a cubic curve, to within a quarter of a pixel (Wang's formula).
void add_glyph_curve(Polyline& line, const glm::vec3& b, const glm::vec3& c, const glm::vec3& d) {
  const glm::vec3 a = line.back();
  const float bend = std::max(glm::length(a - 2.0F * b + c), glm::length(b - 2.0F * c + d));
  const int steps = static_cast<int>(std::min(std::sqrt(3 * bend), 64.0F)) + 1;
  for (int i = 1; i < steps; ++i) {
    const float t = static_cast<float>(i) / static_cast<float>(steps);
    const float s = 1 - t;
    line.push_back(s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d);
  }
  line.push_back(d);
}

constexpr FT_Outline_Funcs outline_to_polylines{
    .move_to =
        [](const FT_Vector* to, void* lines) {
          static_cast<Polylines*>(lines)->push_back({in_pixels(*to)});
          return 0;
        },
    .line_to =
        [](const FT_Vector* to, void* lines) {
          static_cast<Polylines*>(lines)->back().push_back(in_pixels(*to));
          return 0;
        },
    .conic_to =
        [](const FT_Vector* control, const FT_Vector* to, void* lines) {
          Polyline& line = static_cast<Polylines*>(lines)->back();
          const glm::vec3 pull = 2.0F * in_pixels(*control);
          add_glyph_curve(line, (line.back() + pull) / 3.0F, (in_pixels(*to) + pull) / 3.0F,
                          in_pixels(*to));
          return 0;
        },
    .cubic_to =
        [](const FT_Vector* first, const FT_Vector* second, const FT_Vector* to, void* lines) {
          add_glyph_curve(static_cast<Polylines*>(lines)->back(), in_pixels(*first),
                          in_pixels(*second), in_pixels(*to));
          return 0;
        },
    .shift = 0,
    .delta = 0};

// The edge of what the glyphs cover together. A line with ink on both sides is inside a letter that
// was built of overlapping parts, or where two letters join.
Polylines union_outline(const std::vector<Polylines>& glyphs) {
  constexpr float side = 1.5F;  // how far from a line ink is looked for
  std::vector<svg::Region::Window> windows;
  std::vector<svg::Region> inks;
  for (const Polylines& glyph : glyphs) {
    const Bounds bounds = bounds_of(glyph);
    const glm::ivec3 low = bounds.low - 2 * side;
    const glm::ivec3 high = bounds.high + 2 * side;
    windows.push_back({low.x, low.y, high.x, high.y});
    inks.emplace_back(svg::Shape{glyph}, windows.back());
  }
  Polylines edges;
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    std::vector<const svg::Region*> near;
    for (std::size_t k = 0; k < glyphs.size(); ++k) {
      if (windows[k].left < windows[i].right && windows[i].left < windows[k].right &&
          windows[k].top < windows[i].bottom && windows[i].top < windows[k].bottom)
        near.push_back(&inks[k]);
    }
    const auto is_inked = [&](const glm::vec3& point) {
      return std::ranges::any_of(near,
                                 [&](const svg::Region* ink) { return ink->contains(point); });
    };
    const LineFilter::Test is_edge = [&](const glm::vec3& from, const glm::vec3& to) {
      if (from == to) return false;
      const glm::vec3 across = side * glm::normalize(glm::vec3(to.y - from.y, from.x - to.x, 0));
      const glm::vec3 middle = (from + to) / 2.0F;
      return !is_inked(middle + across) || !is_inked(middle - across);
    };
    for (const Polyline& contour : glyphs[i])
      LineFilter{.step = 1, .least_gap = 8, .least_run = 8}.apply(contour, is_edge, edges);
  }
  return edges;
}

}  // namespace

OutlineFont::OutlineFont(Resources& resources, const std::filesystem::path& path, int index)
    : file_(path.string()),
      bytes_(read_import_file(resources, path, max_font_megabytes)),
      library_(nullptr, FT_Done_FreeType),
      shaper_(nullptr, hb_font_destroy) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
  library_.reset(library);
  if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(bytes_.data()),
                         static_cast<FT_Long>(bytes_.size()), index, &face_) != 0 ||
      !FT_IS_SCALABLE(face_) || FT_Set_Pixel_Sizes(face_, 0, em_pixels) != 0 ||
      face_->num_charmaps == 0)
    fail();
  if (face_->charmap == nullptr) FT_Set_Charmap(face_, face_->charmaps[0]);  // a font of symbols
  shaper_.reset(hb_ft_font_create_referenced(face_));
}

void OutlineFont::fail() const {
  throw Error({file_}, "this font is damaged, or is not an outline font",
              "use a whole TrueType, OpenType, WOFF or Type 1 file");
}

std::string OutlineFont::family() const {
  return face_->family_name != nullptr ? face_->family_name : "";
}

float OutlineFont::line_pitch() const {
  return std::min(static_cast<float>(face_->size->metrics.height) / pixel_steps * pixel_size,
                  3 * em_size);
}

bool OutlineFont::has(char32_t code) const {
  hb_codepoint_t glyph = 0;
  return hb_font_get_nominal_glyph(shaper_.get(), code, &glyph) != 0;
}

Polylines OutlineFont::contours(unsigned glyph) {
  constexpr float most_size = 20 * em_pixels;
  constexpr float most_length = 40'000.0F * em_pixels;  // twice the longest text in dense Chinese
  Polylines lines;
  if (FT_Load_Glyph(face_, glyph, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0 ||
      FT_Outline_Decompose(&face_->glyph->outline, &outline_to_polylines, &lines) != 0)
    fail();
  std::erase_if(lines, [](const Polyline& line) { return length_of(line) == 0; });
  if (!lines.empty() && bounds_of(lines).greatest() > most_size) fail();
  length_drawn_ += length_of(lines);
  if (length_drawn_ > most_length)
    throw Error({file_}, "this font is too intricate for so long a text", "shorten the text");
  return lines;
}

Glyph OutlineFont::shape(std::u16string_view line, int begin, int end, bool right_to_left) {
  const std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)> owner(hb_buffer_create(),
                                                                   hb_buffer_destroy);
  hb_buffer_t* const buffer = owner.get();
  hb_buffer_add_utf16(buffer, reinterpret_cast<const std::uint16_t*>(line.data()),
                      static_cast<int>(line.size()), static_cast<unsigned>(begin), end - begin);
  hb_buffer_set_direction(buffer, right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
  hb_buffer_set_language(buffer, hb_language_from_string("und", -1));  // or the locale would count
  hb_buffer_guess_segment_properties(buffer);
  hb_shape(shaper_.get(), buffer, nullptr, 0);

  unsigned count = 0;
  const hb_glyph_info_t* const infos = hb_buffer_get_glyph_infos(buffer, &count);
  const hb_glyph_position_t* const places = hb_buffer_get_glyph_positions(buffer, nullptr);
  std::vector<Polylines> glyphs;
  FT_Pos pen = 0;
  for (unsigned i = 0; i < count; ++i) {
    Glyph glyph{contours(infos[i].codepoint)};
    glyph.transform(glm::vec3(1), in_pixels({pen + places[i].x_offset, places[i].y_offset}));
    if (!glyph.strokes.empty()) glyphs.push_back(std::move(glyph.strokes));
    pen += places[i].x_advance;
  }
  Glyph shaped{union_outline(glyphs), in_pixels({pen, 0}).x * pixel_size};
  shaped.transform(glm::vec3(pixel_size), glm::vec3(0));
  return shaped;
}

}  // namespace animac
