#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "load/import/font/glyph.hpp"
#include "load/resources/resources.hpp"

struct FT_LibraryRec_;
struct FT_FaceRec_;  // NOLINT(readability-identifier-naming): FreeType's
struct hb_font_t;

namespace animac {

inline constexpr std::size_t max_font_megabytes = 128;

// A font file, read by FreeType and shaped by HarfBuzz. Throws Error, naming it, if it is damaged.
class OutlineFont {
 public:
  OutlineFont(Resources& resources, const std::filesystem::path& path, int index = 0);
  OutlineFont(const OutlineFont&) = delete;
  OutlineFont& operator=(const OutlineFont&) = delete;

  std::string family() const;
  float line_pitch() const;
  bool has(char32_t code) const;

  // The outlines of a part of the line that has one script and one direction. The rest of the line
  // decides how its ends join.
  Glyph shape(std::u16string_view line, int begin, int end, bool right_to_left);

 private:
  [[noreturn]] void fail() const;
  Polylines contours(unsigned glyph);

  std::string file_, bytes_;
  std::unique_ptr<FT_LibraryRec_, int (*)(FT_LibraryRec_*)> library_;
  FT_FaceRec_* face_ = nullptr;  // the library's
  std::unique_ptr<hb_font_t, void (*)(hb_font_t*)> shaper_;
  float length_drawn_ = 0;
};

}  // namespace animac
