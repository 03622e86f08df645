#include "load/import/font/lettering.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <random>

#include "app/files/load_program.hpp"
#include "core/base/utf8.hpp"
#include "load/import/reading.hpp"
#include "load/program/asset_loader.hpp"
#include "load/resources/memory_resources.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

LineArt lettered(const std::string& text, const std::string& font = "",
                 Resources& resources = disk()) {
  std::vector<Diagnostic> warnings;
  LineArt art = text_to_line_art(resources, {text, {}}, {font, {}}, warnings);
  CHECK(warnings.empty());
  return art;
}

std::vector<glm::vec3> letter_points(const std::string& text, const std::string& font = "") {
  return lettered(text, font).levels.at(0).points;
}

float text_aspect(const std::string& text, const std::string& font = "") {
  const glm::vec3 extent = lettered(text, font).extent;
  return extent.x / extent.y;
}

std::size_t letter_strokes(const std::string& text, const std::string& font = "") {
  return lettered(text, font).levels.at(0).ends.size();
}

// How far the farthest point of one text is from every point of the other.
float texts_apart(const std::string& one, const std::string& other) {
  const std::vector<glm::vec3> others = letter_points(other, "FreeMono");
  float farthest = 0;
  for (const glm::vec3& point : letter_points(one, "FreeMono")) {
    float nearest = 1;
    for (const glm::vec3& near : others) nearest = std::min(nearest, glm::distance(point, near));
    farthest = std::max(farthest, nearest);
  }
  return farthest;
}

bool lacks_fonts() {
  return skip_if_unavailable("hershey", [] { return lettered("A"); });
}

bool lacks_freefont() {
  return skip_if_unavailable("no font is named", [] { return lettered("A", "FreeSerif"); });
}

std::string bytes_of_font(const std::string& name) {
  return read_file(disk().installed_fonts(name).at(0).path);
}

TEST_CASE("Hershey's L is 21 high, with a foot of 12 at the bottom right", "[lettering]") {
  if (lacks_fonts()) return;
  const LineArt::Level level = lettered("L").levels.at(0);
  CHECK(level.length == Approx(33.0 / 21));
  for (const glm::vec3& point : level.points) CHECK((point.x < 0 || point.y == Approx(-0.5)));
}

TEST_CASE("Stroke fonts spell punctuation and ligatures in ASCII", "[lettering]") {
  if (lacks_fonts()) return;
  CHECK(letter_points("“Ca\u200bfe”\u00a0ﬁ\r\nß…") == letter_points("\"Cafe\" fi\nss..."));
}

TEST_CASE("Greek and Cyrillic letters are Hershey's, and Latin stays Latin beside them",
          "[lettering]") {
  if (lacks_fonts()) return;
  CHECK(letter_points("δξφ", "greek") == letter_points("dnu", "greek"));
  CHECK(letter_points("ΑΩ αρσω") == letter_points("ΑΩ αρσω", "greek"));
  CHECK(letter_points("Жар-птица ЪЫЬЭЮЯ", "cyrillic") ==
        letter_points("Жар-птица ЪЫЬЭЮЯ", "serif"));
  CHECK(letter_points("ЖУК", "cyrillic") == letter_points("HYK", "cyrillic"));
  CHECK(letter_points("Lδ", "greek") == letter_points("Lδ"));
  CHECK(letter_points("δL") != letter_points("δΜ"));
}

TEST_CASE("Each letter of these alphabets has a stroke glyph of its own", "[lettering]") {
  if (lacks_fonts()) return;
  MemoryResources no_fonts;
  for (std::string_view rest :
       {"αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊΐἀἁῶῳΆΏ", "абвгдеёжзийклмнопрстуфхцчшщъыьэюяґєіїўЪЫЬЭЮЯҐ",
        "aàáâãäåāăąạảấầcçćčdďđeęěėgģğiıíïlłľnñņoöőøơsșšuůư?¿"}) {
    std::vector<std::vector<glm::vec3>> seen;
    while (!rest.empty()) {
      const std::string letter(take_character(rest).bytes);
      INFO(letter);
      const auto points = lettered("H" + letter, "", no_fonts).levels.at(0).points;
      CHECK(std::ranges::count(seen, points) == 0);
      seen.push_back(points);
    }
  }
}

TEST_CASE("An accent lies clear of its letter, and takes the place of a dot", "[lettering]") {
  if (lacks_fonts()) return;
  CHECK(letter_points("é") == letter_points("e\u0301"));
  CHECK(letter_strokes("ö") == 3);
  CHECK(text_aspect("É") < text_aspect("E"));
  for (const char* font : {"simplex", "duplex", "serif", "serif-bold", "italic", "script", "gothic",
                           "roman-triplex"}) {
    INFO(font);
    CHECK(letter_points("í", font) == letter_points("ı\u0301", font));
    CHECK(text_aspect("nı", font) > 1.2 * text_aspect("ni", font));
  }
}

TEST_CASE("A letter that a font lacks comes from another, or is reported", "[lettering]") {
  if (lacks_fonts() || lacks_freefont()) return;
  CHECK(letter_points("©") == letter_points("©", "sans"));
  CHECK(letter_points("אב") == letter_points("אב", "sans"));
  CHECK(text_aspect("aकमल", "FreeMono") > 2 * text_aspect("a", "FreeMono"));

  MemoryResources no_fonts;
  std::vector<Diagnostic> warnings;
  text_to_line_art(no_fonts, {"A猫猫", {"r.toml", 3}}, {}, warnings);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(to_string(warnings[0]), Contains("r.toml:3") && Contains("\"猫\""));
}

// Unicode has a character for each of these shapes, which needs no shaping.
TEST_CASE("Outline fonts are kerned, ligated, joined and ordered", "[lettering]") {
  if (lacks_freefont()) return;
  const std::string font = "FreeSerif";
  CHECK(text_aspect("AV", font) < 0.97 * (text_aspect("A", font) + text_aspect("V", font)));
  CHECK(letter_points("fi", font) == letter_points("\ufb01", font));
  CHECK(text_aspect("ببب", font) == Approx(text_aspect("\ufe91\ufe92\ufe90", font)).epsilon(0.02));
  CHECK(text_aspect("ببب", font) < 0.7 * text_aspect("ب\u200cب\u200cب", font));
  const std::string left_to_right = {'\xe2', '\x80', '\xad'};  // the override, U+202D
  CHECK(texts_apart("a אב 12 ג", left_to_right + "a ג 12 בא") < 0.01);
  CHECK(texts_apart("אב (a)", left_to_right + "(a) בא") < 0.01);
  CHECK(texts_apart("אב (a)", left_to_right + "אב (a)") > 0.02);
  CHECK(text_aspect("क्ष", font) < 0.8 * text_aspect("कष", font));
  // The vowel sign is typed after its consonant, and rises before it.
  CHECK(std::ranges::max(letter_points("ममकिममम", font), {}, &glm::vec3::y).x <
        std::ranges::max(letter_points("ममकीममम", font), {}, &glm::vec3::y).x);
}

TEST_CASE("Letters that overlap have one outline", "[lettering]") {
  if (lacks_freefont()) return;
  const LineArt rule = lettered("───", "FreeMono");
  CHECK(rule.levels.at(0).length == Approx(2 * (rule.extent.x + rule.extent.y)).epsilon(0.005));
}

TEST_CASE("Fonts are found by any of their names, and errors say what to do", "[lettering]") {
  if (lacks_fonts() || lacks_freefont()) return;
  CHECK(letter_points("Ab", "Serif Bold") == letter_points("Ab", "timesrb"));
  const auto file_of = [](const char* name) {
    return std::filesystem::path(disk().installed_fonts(name).at(0).path).stem();
  };
  CHECK(file_of("free serif") == "FreeSerif");
  CHECK(file_of("FreeSerif Bold Italic") == "FreeSerifBoldItalic");
  CHECK_THROWS_WITH(lettered("A", "no such"), Contains("installed font") && Contains("simplex"));
  CHECK_THROWS_WITH(lettered(" \n"), Contains("nothing to draw"));
  CHECK_THROWS_WITH(lettered(std::string(2001, 'a')), Contains("2000 characters"));
}

TEST_CASE("A font file is watched and cited, and read again when it changes", "[lettering]") {
  if (lacks_freefont()) return;
  const TempDir folder;
  const std::string font = folder.write("f.ttf", bytes_of_font("FreeMono"));
  const std::string rig =
      folder.write("r.toml",
                   "[[bone]]\nname = 'a'\nlength = 1\ntext = 'L'\nfont = 'f.ttf'\n"
                   "[[bone]]\nname = 'b'\nlength = 1\ntext = 'T'\nfont = 'f.ttf'\n");
  const LoadedProgram before = load_program({rig});
  CHECK(before.program.rig.artwork().at(0).lines->levels.at(0).points ==
        letter_points("L", "FreeMono"));
  CHECK(std::ranges::count(before.files, std::filesystem::path(font)) == 1);
  REQUIRE(before.program.asset_digests.size() == 1);

  folder.write("f.ttf", bytes_of_font("FreeSans"));
  LoadedProgram after = load_program({rig});
  CHECK(after.program.rig.artwork().at(0).lines->levels.at(0).points ==
        letter_points("L", "FreeSans"));
  compare_artwork(after, before.program.asset_digests, {"take.wav"});
  CHECK_THAT(to_string(after.warnings.at(0)), Contains("f.ttf") && Contains("changed"));

  folder.write("f.ttf", bytes_of_font("FreeSans").substr(0, 20'000));
  CHECK_THROWS_WITH(load_program({rig}),
                    Contains("r.toml:5") && Contains("f.ttf") && Contains("damaged"));
}

TEST_CASE("A letter under hundreds of accents is refused", "[lettering]") {
  std::string text = "a";
  for (int i = 0; i < 500; ++i) text += "\u0301";
  MemoryResources files;
  std::vector<Diagnostic> warnings;
  CHECK_THROWS_WITH(text_to_line_art(files, {text, {}}, {"simplex", {}}, warnings),
                    Contains("accents"));
}

TEST_CASE("A font with any bytes changed is drawn finitely or refused", "[lettering]") {
  if (lacks_freefont()) return;
  const std::string whole = bytes_of_font("FreeMono Bold");
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    std::string bytes = whole;
    for (int i = 0; i < 100; ++i) bytes[random() % 30'000] = static_cast<char>(random());
    MemoryResources files({{"f.ttf", bytes}});
    std::vector<Diagnostic> warnings;
    try {
      const LineArt art = text_to_line_art(files, {"Ab&8", {}}, {"f.ttf", {}}, warnings);
      CHECK(std::isfinite(art.levels.at(0).length));
    } catch (const Error& error) {
      CHECK_THAT(error.what(), Contains("f.ttf") || Contains("nothing to draw"));
    }
  }
}

}  // namespace
}  // namespace animac::test
