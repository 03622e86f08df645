#include <fmt/format.h>
#include <zlib.h>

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

std::string gzipped(std::string text) {
  z_stream stream{};
  REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  std::string packed(deflateBound(&stream, text.size()), 0);
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

constexpr const char* oblong = "<rect x='10' y='10' width='80' height='40'/>";  // 3 widths round
constexpr const char* squares =
    "<rect x='10' y='10' width='50' height='50' fill='red'/>"
    "<rect x='40' y='40' width='50' height='50' fill='blue'/>";

TEST_CASE("A drawing's lines have the length that geometry gives", "[svg]") {
  if (lacks_librsvg()) return;
  const auto [content, widths] = GENERATE(table<std::string, double>({
      {oblong, 3},
      {"<circle cx='50' cy='50' r='30'/>", std::numbers::pi},
      {"<path d='M10 50a40 40 0 0180 0' fill='none' stroke='red'/>", std::numbers::pi / 2},
      {"<path d='M10 50H90' stroke='red' stroke-width='9'/>", 1},
      {"<path d='M10 50H85' stroke='red' stroke-dasharray='15'/>", 0.6},
      {"<path d='M10 50H85' stroke='red' pathLength='5' stroke-dasharray='1'/>", 0.6},
      {"<g stroke-dasharray='3 1' fill='none'><circle cx='50' cy='50' r='30' stroke='red' "
       "pathLength='4'/></g>",
       0.75 * std::numbers::pi},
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
      {std::string(oblong) + "<g xmlns='urn:notes'><circle cx='50' cy='70' r='9'/></g>", 3},
      {"<g xmlns:s='http://www.w3.org/2000/svg'><s:rect width='80' height='40'/></g>", 3},
      // Of two squares that overlap by a corner, the lower loses half a width if it is covered.
      {fmt::format("<g opacity='.5'>{}</g>", squares), 4.5},
      {fmt::format("<g opacity='.5'><g opacity='.8'>{}</g></g>", squares), 4.5},
      {fmt::format("<g fill-opacity='.5'>{}</g>", squares), 5},
      {fmt::format("<path d='M20 20H50V30' stroke='lime' fill='none'/><g opacity='.5'>{}</g>",
                   squares),
       5},
      {fmt::format("<g opacity='.5'><path d='M20 20H50' stroke='lime'/>{}</g>", squares), 4.5},
      {fmt::format("<clipPath id='c' clip-rule='evenodd'>{}</clipPath>"
                   "<rect x='5' y='5' width='90' height='90' clip-path='url(#c)'/>",
                   squares),
       4},
      {std::string(oblong) + "<path d='M10 70H50' stroke='var(--ink, rgb(0, 0, 0))'/>", 3.5},
      {std::string(oblong) +
           "<style>:root { --a: red; --b: var(--a) } path { stroke: var(--b, none) }"
           "</style><path d='M10 70H50'/>",
       3.5},
      {std::string(oblong) +
           "<path d='M60 50H100' stroke='red' transform='rotate(90)' transform-origin='50 50'/>",
       280.0 / 90},
      {std::string(oblong) + "<path d='M10 10H50' stroke='red' transform='rotate(180)' "
                             "style='transform-origin: center'/>",
       3.5},
  }));
  CAPTURE(content);
  const LineFile file = drawing(content);
  CHECK(file.finest().length == Approx(widths).epsilon(0.015));
  CHECK(file.warnings.empty());
}

TEST_CASE("A dotted line has a dot for each period, unless its caps are butts", "[svg]") {
  if (lacks_librsvg()) return;
  const auto [style, dots] = GENERATE(table<std::string, std::size_t>({
      {"stroke-linecap='round' stroke-width='3' stroke-dasharray='0 10'", 7},
      {"stroke-linecap='square' stroke-width='3' stroke-dasharray='.01 20'", 4},
      {"stroke-linecap='round' stroke-width='.5' stroke-dasharray='0 10' stroke-dashoffset='5'", 6},
      {"stroke-width='3' stroke-dasharray='0 10'", 0},
  }));
  CAPTURE(style);
  const LineFile file =
      drawing(fmt::format("{}<path d='M20 70H81' stroke='red' {}/>", oblong, style));
  CHECK(file.finest().ends.size() == 1 + dots);
}

TEST_CASE("A drawing is fitted to its page as it asks, however small that is", "[svg]") {
  if (lacks_librsvg()) return;
  const auto [page, aspect] = GENERATE(table<std::string, double>({
      {"width='300' height='100' viewBox='0 0 100 100'", 1},
      {"width='300' height='100' viewBox='0 0 100 100' preserveAspectRatio='none'", 3},
      {"width='200' height='100' viewBox='0 0 100 100' preserveAspectRatio='xMinYMin slice'", 2},
      {"viewBox='0 0 100 100' preserveAspectRatio='none'", 1},
      {"viewBox='0 0 .002 .001'", 2},
      {"viewBox='0 0 3e-7 1e-7'", 3},
  }));
  CAPTURE(page);
  const LineFile file(
      "a.svg", fmt::format("<svg {}><rect x='10%' y='10%' width='80%' height='80%'/></svg>", page));
  CHECK(file.art.extent.x / file.art.extent.y == Approx(aspect).epsilon(0.01));
}

TEST_CASE("Each letter goes to the place that its text lists", "[svg]") {
  if (lacks_librsvg()) return;
  const LineFile listed = drawing("<text x='10 45 80' y='30,60' font-size='20'>\n TéL </text>");
  const LineFile apart = drawing(
      "<g font-size='20'><text x='10' y='30'>T</text><text x='45' y='60'>é</text>"
      "<text x='80' y='60'>L</text></g>");
  CHECK(listed.art.extent.y == Approx(apart.art.extent.y).epsilon(0.01));
  CHECK(listed.finest().length == Approx(apart.finest().length).epsilon(0.01));
  CHECK(listed.warnings.empty());
}

TEST_CASE("What would be drawn wrong is named at its place, and the rest is drawn", "[svg]") {
  if (lacks_librsvg()) return;
  const auto [content, feature] = GENERATE(table<std::string, std::string>({
      {"<text>\n<textPath href='#p'>a</textPath></text>", "textPath"},
      {"<style>g { stroke-dasharray: 1 }</style>\n<path d='M0 0H9' pathLength='1'/>", "pathLength"},
      {"\n<text x='1 2'>a<tspan>b</tspan></text>", "letters"},
      {"\n<text rotate='30'>a</text>", "rotate"},
      {"\n<g transform='scale(2)' style='transform-box: fill-box'/>", "transform-box"},
      {"\n<style>g { transform-origin: center }</style>", "transform-origin"},
      {"<g style='--a: red'/>\n<g style='--a: blue; fill: var(--a)'/>", "variable"},
      {"\n<g style='--a: var(--a) var(--a)'/>", "variable"},
      {"\n<clipPath><path d='M0 0H9V9Z'/><circle r='9'/></clipPath>", "clipPath"},
      {"\n<symbol viewBox='0 0 .001 .001'/>", "viewBox"},
  }));
  CAPTURE(content);
  const LineFile file = drawing(content + oblong);
  REQUIRE(file.warnings.size() == 1);
  CHECK_THAT(to_string(file.warnings[0]), Contains("a.svg:3:1") && Contains(feature));
}

TEST_CASE("A compressed drawing is unpacked, up to the limit", "[svg]") {
  CHECK_THROWS_WITH(LineFile("a.svgz", gzipped(svg_page(std::string(16U << 20U, ' ')))),
                    Contains("limit of 16 MB"));
  const std::string packed = gzipped(svg_page(oblong));
  CHECK_THROWS_WITH(LineFile("a.svgz", packed.substr(0, packed.size() - 9)), Contains("cut short"));
  if (lacks_librsvg()) return;
  for (const char* name : {"a.svgz", "a.svg"})
    CHECK(LineFile(name, packed).finest().length == Approx(3).epsilon(0.01));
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

TEST_CASE("A comment in a style sheet hides no variable", "[svg]") {
  if (lacks_librsvg()) return;
  const TempDir folder;
  const std::string content =
      "<style>:root{/* Ours: -- */ --ink:black} rect{stroke:var(--ink)}</style>"
      "<rect x='10' y='10' width='80' height='40' fill='none'/>";
  std::vector<Diagnostic> warnings;
  const LineArt art = read_line_art(disk(), folder.write("a.svg", svg_page(content)), warnings);
  CHECK(art.levels.at(0).length == Approx(3).epsilon(0.01));
}

TEST_CASE("What a workaround would draw wrong is warned of instead", "[svg]") {
  if (lacks_librsvg()) return;
  const TempDir folder;
  const std::string content =
      GENERATE("<text x='10' y='90' dx='0 1 1 1'>שלום</text>",
               "<style>tspan{font-size:50%}</style><text x='10 40 70' y='90'>ABC</text>",
               "<g style='--c:none'/><path d='M20 70H80' style='stroke:var(--c,black)'/>");
  std::vector<Diagnostic> warnings;
  read_line_art(disk(), folder.write("a.svg", svg_page(content + oblong)), warnings);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(to_string(warnings[0]), Contains("a.svg:2:"));
}

TEST_CASE("A broken drawing is refused at its place", "[svg]") {
  CHECK_THROWS_WITH(drawing("<g>"), Contains("a.svg:2:") && Contains("mismatched tag"));
  CHECK_THROWS_WITH(drawing("<path d='M0 0L1e999 5'/>"),
                    Contains("a.svg:2:1") && Contains("not finite"));
  CHECK_THROWS_WITH(LineFile("a.svg", "<html/>"), Contains("not an SVG"));
  CHECK_THROWS_WITH(LineFile("a.svg", ""), Contains("empty"));
  CHECK_THROWS_WITH(LineFile("a.dxf", "0"), Contains("name a .svg, "));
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
