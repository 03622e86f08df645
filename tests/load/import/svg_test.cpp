#include <fmt/format.h>

#include <numbers>
#include <random>

#include "app/files/disk.hpp"
#include "load/import/reading.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

// On a page of 100 by 100, from the second line of the file.
std::string svg_page(std::string_view content) {
  return fmt::format("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>\n{}</svg>",
                     content);
}
LineFile drawing(std::string_view content) { return {"a.svg", svg_page(content)}; }

std::string times(int count, std::string_view text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

constexpr const char* oblong = "<rect x='10' y='10' width='80' height='40'/>";  // 3 widths round

TEST_CASE("A drawing's lines have the length that geometry gives", "[svg]") {
  if (lacks_librsvg()) return;
  const auto [content, widths] = GENERATE(table<std::string, double>({
      {oblong, 3},
      {"<circle cx='50' cy='50' r='30'/>", std::numbers::pi},
      {"<path d='M10 50a40 40 0 0180 0' fill='none' stroke='red'/>", std::numbers::pi / 2},
      {"<path d='M10 50H90' stroke='red' stroke-width='9'/>", 1},
      {"<path d='M10 50H85' stroke='red' stroke-dasharray='15'/>", 0.6},
      {"<rect x='10' y='10' width='80' height='40' fill='red' stroke='blue'/>", 3},
      {"<rect width='100' height='100' fill='white'/><circle cx='50' cy='50' r='9'/>",
       std::numbers::pi},
      {std::string("<circle cx='50' cy='30' r='9' fill='red'/>") + oblong, 3},
      {"<path d='M10 10h40v40h-40z'/><path d='M50 10h40v40h-40z'/>", 3},
      {"<defs><path id='a' d='M0 0h40v40H0z'/></defs><use href='#a' transform='translate(9 9) "
       "scale(2 1)'/>",
       3},
      {"<clipPath id='c'><rect x='10' y='10' width='80' height='40'/></clipPath>"
       "<circle cx='50' cy='30' r='49' clip-path='url(#c)'/>",
       3},
      {"<path d='M-90 50H-50H50' stroke='red'/><path d='M50 50V75' stroke='red'/>", 1.5},
      {"<rect x='-500' width='80' height='40'/>", 3},
  }));
  CAPTURE(content);
  const LineFile file = drawing(content);
  CHECK(file.finest().length == Approx(widths).epsilon(0.015));
  CHECK(file.warnings.empty());
}

TEST_CASE("A drawing is centred, upright and keeps its shape", "[svg]") {
  if (lacks_librsvg()) return;
  const LineFile file = drawing("<path d='M10 10L90 50' stroke='red'/>");
  REQUIRE(file.finest().points.size() == 2);
  for (const glm::vec3& point : file.finest().points) {
    CHECK(std::abs(point.x) == Approx(0.5));
    CHECK(point.y == Approx(-point.x / 2).margin(0.001));
  }
}

TEST_CASE("A drawing reads alike however it was saved", "[svg]") {
  if (lacks_librsvg()) return;
  std::string wide = "\xff\xfe";
  for (const char c : svg_page(oblong)) wide += {c, '\0'};
  for (const std::string& bytes :
       {"\xef\xbb\xbf<?xml version='1.0'?>\r\n" + svg_page(oblong) + "\r\n", wide,
        fmt::format("<svg>{}</svg>", oblong),
        fmt::format("<svg width='30mm' height='2in'>{}</svg>", oblong),
        "<!DOCTYPE svg [<!ENTITY w '80'>]>" + svg_page("<rect width='&w;' height='40'/>")}) {
    CHECK(LineFile("LOGO.SVG", bytes).finest().length == Approx(3).epsilon(0.01));
  }
}

TEST_CASE("A drawing takes nothing from other files", "[svg]") {
  if (lacks_librsvg()) return;
  const TempDir folder;
  const std::string other =
      folder.write("other.svg", svg_page("<circle id='c' cx='50' cy='70' r='9'/>"));
  const std::string sheet = folder.write("other.css", "rect { display: none }");
  const std::string content = fmt::format(
      "<use href='other.svg#c'/><use href='file://{0}#c'/><image href='{0}' width='99' "
      "height='99'/>"
      "<style>@import url(file://{1});</style>{2}",
      other, sheet, oblong);
  std::vector<Diagnostic> warnings;
  const LineArt art = read_line_art(disk(), folder.write("a.svg", svg_page(content)), warnings);
  CHECK(art.levels.at(0).length == Approx(3).epsilon(0.01));
  REQUIRE(warnings.size() == 2);
  CHECK_THAT(to_string(warnings[0]), Contains("a.svg:2:1") && Contains("never fetched"));
  CHECK_THROWS_WITH(LineFile("a.svg", "<!DOCTYPE svg [<!ENTITY a SYSTEM 'other.css'>]><svg/>"),
                    Contains("never fetched"));
}

TEST_CASE("A broken drawing is refused at its place", "[svg]") {
  CHECK_THROWS_WITH(drawing("<g>"), Contains("a.svg:2:") && Contains("mismatched tag"));
  CHECK_THROWS_WITH(drawing("<path d='M0 0L1e999 5'/>"),
                    Contains("a.svg:2:1") && Contains("not finite"));
  CHECK_THROWS_WITH(LineFile("a.svg", "<html/>"), Contains("not an SVG"));
  CHECK_THROWS_WITH(LineFile("a.svgz", "\x1f\x8b\x08"), Contains("compressed"));
  CHECK_THROWS_WITH(LineFile("a.svg", ""), Contains("empty"));
  CHECK_THROWS_WITH(LineFile("a.dxf", "0"), Contains(".svg or .obj"));
  if (lacks_librsvg()) return;
  CHECK_THROWS_WITH(drawing("<g/>"), Contains("nothing to draw"));
}

TEST_CASE("A small file that would take for ever is refused", "[svg]") {
  CHECK_THROWS_WITH(LineFile("a.svg", "<!DOCTYPE svg [<!ENTITY a 'a'><!ENTITY b '&a;&a;'>]><svg/>"),
                    Contains("holds others"));
  CHECK_THROWS_WITH(drawing(times(1000, "<g>") + times(1000, "</g>")), Contains("128 deep"));
  CHECK_THROWS_WITH(drawing("<g id='a'><use href='#a'/></g>"), Contains("copies itself"));

  std::string copies = "<circle id='0' r='9'/>";
  for (int i = 0; i < 9; ++i)
    copies +=
        fmt::format("<g id='{}'>{}</g>", i + 1, times(10, fmt::format("<use href='#{}'/>", i)));
  CHECK_THROWS_WITH(drawing(copies), Contains("100000 elements"));

  // Two chords of a square cross 25 times in 108, so these cross 2.9 million times.
  std::minstd_rand random(1);
  std::string points;
  for (int i = 0; i < 2 * 5000; ++i) points += fmt::format("{} ", random() % 100);
  CHECK_THROWS_WITH(drawing("<path d='M" + points + "'/>"), Contains("cross themselves"));
  CHECK_THROWS_WITH(drawing("<polygon points='" + points + "'/>"), Contains("cross themselves"));
}

}  // namespace
}  // namespace animac::test
