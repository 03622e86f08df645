#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <functional>
#include <sstream>

#include "load/adl/pov_scene.hpp"
#include "load/adl/solve/solver.hpp"
#include "load/import/bvh_file.hpp"
#include "load/import/obj_file.hpp"
#include "load/import/svg/xml.hpp"
#include "load/text/csv_reader.hpp"
#include "load/text/text_decoder.hpp"
#include "load/text/toml/file.hpp"
#include "support/temp_dir.hpp"

namespace animac {
namespace {

using Catch::Contains;
using Bytes = const std::string&;

// The samples are in Latin-1, so that each byte is a code point and they are easy to encode.
std::string in_utf8(Bytes sample) {
  std::string bytes;
  for (const unsigned char c : sample) {
    if (c >= 0x80) bytes += static_cast<char>(0xc0 | c >> 6);
    bytes += static_cast<char>(c >= 0x80 ? c & 0xbf : c);
  }
  return bytes;
}

std::string widened(Bytes sample, std::size_t before, std::size_t after) {
  std::string bytes;
  for (const char c : sample) bytes += std::string(before, 0) + c + std::string(after, 0);
  return bytes;
}

std::string with_line_ends(Bytes sample, Bytes end) {
  std::string bytes;
  for (const char c : sample) bytes += c == '\n' ? end : std::string(1, c);
  return bytes;
}

std::string read_svg_id(Bytes bytes) {
  const std::string text =
      decode_text(bytes, "f", {.declared_encoding = svg::declared_encoding(bytes)});
  return std::string(
      svg::parse_xml(text, "f", {.bytes = 1000, .elements = 9, .depth = 9}).attribute("id"));
}

struct Reader {
  std::string format, sample, wanted;
  bool fixes_encoding;
  std::function<std::string(Bytes)> read;
};

std::vector<Reader> readers() {
  static std::vector<Diagnostic> warnings;
  return {
      {"TOML", "# 45\xb0\nname = 'K\xf6pfe'\n", "Köpfe", true,
       [](Bytes bytes) { return TomlFile(bytes, "f").root()["name"].text().value_or(""); }},
      {"ADL", "// 45\xb0\npovscene { filename \"s.pov\"; \"K\xf6pfe\" { change { linear {} } } }\n",
       "Köpfe", true,
       [](Bytes bytes) {
         return adl::read_script(decode_text(bytes, "f"), "f").components.at(0).path.front();
       }},
      {"SVG", "<!-- 45\xb0 -->\n<svg id='K\xf6pfe'/>\n", "Köpfe", true, read_svg_id},
      {"CSV", "time,45\xb0\n0,1.5\n", "1.5", false,
       [](Bytes bytes) {
         std::istringstream file(bytes);
         CsvReader csv({"f", bytes.size(), [&](std::span<char> out) {
                          return static_cast<std::size_t>(
                              file.read(out.data(), std::ssize(out)).gcount());
                        }});
         std::string cells;
         if (csv.find_header([](std::string_view cell) { return cell == "time"; })) {
           while (csv.next_row()) cells += csv[1];
         }
         return cells;
       }},
      {"OBJ", "v 0 0 0\n# 45\xb0\nv 1.5 0 0\nl 1 2\n", "1.5", false,
       [](Bytes bytes) { return fmt::format("{}", read_obj(bytes, "f", warnings).size); }},
      {"BVH",
       "HIERARCHY\nROOT K\xf6pfe {\nCHANNELS 1 Xrotation }\nMOTION Frames: 1\nFrame Time: 1\n1.5\n",
       "1.5", false,
       [](Bytes bytes) {
         return fmt::format("{}", parse_bvh(bytes, "f", warnings).numbers.at(0));
       }},
      {"POV", "#declare a = 0;\n// 45\xb0\n", "1.5", false,
       [](Bytes bytes) {
         adl::Script script = adl::read_script(
             "povscene { filename \"f\"; a { change { linear { startvalue 1; endvalue 2; } } } }",
             "s");
         adl::solve(script, 2);
         const std::string frame = adl::PovScene(script, 0, bytes, "f").frame_at(1);
         return frame.substr(frame.find("a = ") + 4, 3);
       }},
  };
}

TEST_CASE("Every reader takes text however it was saved", "[text]") {
  for (const Reader& reader : readers()) {
    const std::string& sample = reader.sample;
    const std::string windows = with_line_ends(sample, "\r\n");
    for (const auto& [variant, bytes] : std::vector<std::pair<std::string, std::string>>{
             {"UTF-8", in_utf8(sample)},
             {"UTF-8 with a mark", "\xef\xbb\xbf" + in_utf8(windows)},
             {"CR", in_utf8(with_line_ends(sample, "\r"))},
             {"DOS", in_utf8(windows) + '\x1a'},
             {"UTF-16LE", "\xff\xfe" + widened(windows, 0, 1)},
             {"UTF-16BE", "\xfe\xff" + widened(sample, 1, 0)},
             {"UTF-16LE with no mark", widened(sample, 0, 1)},
             {"UTF-16BE with no mark", widened(windows, 1, 0)},
             {"UTF-16 with an odd byte", "\xff\xfe" + widened(sample, 0, 1) + '\n'},
             {"UTF-32", std::string("\xff\xfe\0\0", 4) + widened(sample, 0, 3)},
         }) {
      CAPTURE(reader.format, variant);
      CHECK(reader.read(bytes) == reader.wanted);
    }
    CAPTURE(reader.format);
    CHECK_THROWS_WITH(reader.read(std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16)),
                      Contains("binary"));
    CHECK_THROWS_WITH(reader.read("\xff\xfe" + widened(sample, 0, 1) + "\x01\xdc"),
                      Contains("not in UTF-16"));
    if (reader.fixes_encoding) {
      CHECK_THROWS_WITH(reader.read(sample), Contains("f:1:") && Contains("not in UTF-8"));
    } else {
      CHECK(reader.read(sample) == reader.wanted);
    }
  }
}

TEST_CASE("XML is read in the encoding that it declares", "[text]") {
  const auto declaring = [](Bytes encoding, Bytes id) {
    return fmt::format("<?xml version='1.0' encoding='{}'?><svg id='{}'/>", encoding, id);
  };
  CHECK(read_svg_id(declaring("windows-1251", "\xf0\xf3\xea\xe0")) == "рука");
  CHECK(read_svg_id(declaring("Shift_JIS", "\x98\x72")) == "腕");
  CHECK(read_svg_id(declaring("UTF-16", "é")) == "é");
  CHECK(read_svg_id("\xef\xbb\xbf" + declaring("windows-1251", "é")) == "é");
  CHECK_THROWS_WITH(read_svg_id(declaring("runes", "a")), Contains("\"runes\""));
}

TEST_CASE("A stream decodes alike wherever it is cut", "[text]") {
  const std::string bytes(
      "\xff\xfe"
      "a\0\r\0\n\0\x3c\xd8\x9b\xdf\r\0\r\0\n\0",
      18);
  for (std::size_t cut = 2; cut <= bytes.size(); ++cut) {
    TextDecoder decoder(bytes, "f");
    std::string text;
    decoder.decode(bytes.substr(0, cut), false, text);
    decoder.decode(bytes.substr(cut), true, text);
    CHECK(text == "a\n🎛\n\n");
  }
}

}  // namespace
}  // namespace animac
