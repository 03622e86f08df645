#include "load/import/stroke_font.hpp"

#include "load/import/reading.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

LineArt lettered(const std::string& text, const std::string& font = "", std::size_t warned = 0) {
  std::vector<Diagnostic> warnings;
  LineArt art = text_to_line_art({text, {}}, {font, {}}, warnings);
  CHECK(warnings.size() == warned);
  return art;
}

bool lacks_fonts() {
  return skip_if_unavailable("hershey", [] { return lettered("A"); });
}

TEST_CASE("Hershey's L is 21 high, with a foot of 12 at the bottom right", "[lettering]") {
  if (lacks_fonts()) return;
  const LineArt::Level level = lettered("L").levels.at(0);
  CHECK(level.length == Approx(33.0 / 21));
  for (const glm::vec3& point : level.points) CHECK((point.x < 0 || point.y == Approx(-0.5)));
}

TEST_CASE("Accents are dropped, and characters that the font lacks get a warning", "[lettering]") {
  if (lacks_fonts()) return;
  CHECK(lettered("“Café”\r\nß").levels[0].points == lettered("\"Cafe\"\nss").levels[0].points);
  CHECK(lettered("A猫", "", 1).levels[0].points == lettered("A?").levels[0].points);
}

TEST_CASE("Fonts are found by either name, and errors say what to do", "[lettering]") {
  if (lacks_fonts()) return;
  CHECK(lettered("Ab", "Serif Bold").levels[0].points ==
        lettered("Ab", "timesrb").levels[0].points);
  CHECK_THROWS_WITH(lettered("A", "comic"), Contains("choose simplex, duplex"));
  CHECK_THROWS_WITH(lettered(" \n"), Contains("nothing to draw"));
  CHECK_THROWS_WITH(lettered(std::string(2001, 'a')), Contains("2000 characters"));
}

}  // namespace
}  // namespace animac::test
