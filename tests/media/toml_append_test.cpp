#include "media/toml_append.hpp"

#include <catch2/catch.hpp>

#include "load/text/text_file.hpp"
#include "support/temp_dir.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using test::read_file;

std::string appended(std::string_view bytes, std::string_view tables, std::string_view keys = {}) {
  const test::TempDir folder;
  const std::string path = folder.write("map.toml", bytes);
  append_to_toml(path, tables, keys);
  return read_file(path);
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8U);
    const auto low = static_cast<char>(unit);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

TEST_CASE("Tables are appended after one blank line", "[formats]") {
  CHECK(appended("", "[[c]]\n") == "[[c]]\n");
  CHECK(appended("a  =  1 # mine\n", "[[c]]\n") == "a  =  1 # mine\n\n[[c]]\n");
  CHECK(appended("a = 1 # mine", "[[c]]") == "a = 1 # mine\n\n[[c]]\n");
  CHECK(appended("[[c]]\n \n", "[[c]]\n") == "[[c]]\n \n[[c]]\n");
  CHECK(appended("a = 1", "") == "a = 1");
}

TEST_CASE("Top-level keys go below the opening comment", "[formats]") {
  const auto with_key = [](std::string_view text) { return appended(text, "", "k = 1\n"); };
  CHECK(with_key("[t]\n") == "k = 1\n[t]\n");
  CHECK(with_key("# a\n # b\n\n# of t\n[t]\n") == "# a\n # b\nk = 1\n\n# of t\n[t]\n");
  CHECK(with_key("\n# a\nformat = 1\n") == "\n# a\nk = 1\nformat = 1\n");
  CHECK(with_key("# a") == "# a\nk = 1\n");
}

TEST_CASE("Appended text takes the file's encoding and line ends", "[formats]") {
  const auto grown = [](std::string_view bytes) {
    return appended(bytes, "[t] # é€🎛\n", "k = 1\n");
  };
  CHECK(grown("# a\r\nb = 2\n") == "# a\r\nk = 1\r\nb = 2\n\r\n[t] # é€🎛\r\n");
  CHECK(grown("# a\rb = 2") == "# a\rk = 1\rb = 2\r\r[t] # é€🎛\r");
  CHECK(grown("\ufeffb = 2\n") == "\ufeffk = 1\nb = 2\n\n[t] # é€🎛\n");
  CHECK(grown("b = 2\r\n\x1a") == "k = 1\r\nb = 2\r\n\r\n[t] # é€🎛\r\n\x1a");

  const bool big_endian = GENERATE(false, true);
  const std::u16string mark = GENERATE(u"\ufeff", u"");
  // Each half of U+0A0D looks like a line end.
  CHECK(grown(utf16(mark + u"# \u0a0d\r\nb = 2", big_endian)) ==
        utf16(mark + u"# \u0a0d\r\nk = 1\r\nb = 2\r\n\r\n[t] # é€🎛\r\n", big_endian));
  CHECK(grown(utf16(u"\ufeff", big_endian)) == utf16(u"\ufeffk = 1\n\n[t] # é€🎛\n", big_endian));
}

TEST_CASE("Appending makes a missing file, and keeps a link and permissions", "[formats]") {
  const test::TempDir folder;
  fs::create_symlink("real", folder / "link");
  append_to_toml(folder / "link", "[[c]]\n", "format = 1\n");
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "real", own);

  append_to_toml(folder / "link", "[[c]]\n");
  CHECK(read_file(folder / "real") == "format = 1\n\n[[c]]\n\n[[c]]\n");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(fs::status(folder / "real").permissions() == own);
}

TEST_CASE("A file that could not be read afterward is left alone", "[formats]") {
  const auto [text, error] = GENERATE(table<std::string, std::string>({
      {"control = [{cc = 1}]\n", "map.toml: nothing was added"},
      {"[control]\n", "map.toml: nothing was added"},
      {"k = 2\n", "map.toml: nothing was added"},
      {"# mine\na = \n", "map.toml:2:5: this is not valid TOML"},
      {"# caf\xe9\n", "map.toml:1:6: this character is not in UTF-8"},
      {std::string(max_text_bytes, '#'), "would be over the limit of 8 MB"},
  }));
  const test::TempDir folder;
  const std::string path = folder.write("map.toml", text);
  CHECK_THROWS_WITH(append_to_toml(path, "[[control]]\ncc = 2\n", "k = 1\n"), Contains(error));
  CHECK((read_file(path) == text));
  CHECK(folder.names().size() == 1);
}

}  // namespace
}  // namespace animac
