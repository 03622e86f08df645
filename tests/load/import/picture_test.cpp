#include "app/files/disk.hpp"
#include "load/import/picture_file.hpp"
#include "load/import/reading.hpp"

namespace animac::test {
namespace {

using Catch::Contains;

std::string big_endian(std::size_t number) {
  std::string bytes;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

// One row of 8-bit greys, stored as it is. The checksums are left at 0, since stb_image skips them.
std::string grey_png(const std::string& row, std::size_t claimed_height = 1) {
  const auto chunk = [](const char* kind, const std::string& data) {
    return big_endian(data.size()) + kind + data + big_endian(0);
  };
  const std::string size = big_endian(row.size() + 1);
  const std::string header{
      0x78, 1, 1, size[3], size[2], static_cast<char>(~size[3]), static_cast<char>(~size[2])};
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR",
               big_endian(row.size()) + big_endian(claimed_height) + '\x08' + big_endian(0)) +
         chunk("IDAT", header + '\0' + row + big_endian(0)) + chunk("IEND", "");
}

Image picture_of(const std::string& bytes) {
  const TempDir folder;
  return read_picture(disk(), folder.write("a.jpg", bytes));  // the name does not matter
}

TEST_CASE("A picture's greys are widened to 16 bits", "[picture]") {
  CHECK(picture_of(grey_png("\x33\xff")).rgba ==
        std::vector<std::uint16_t>{0x3333, 0x3333, 0x3333, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff});
}

TEST_CASE("Stripes too fine to keep shrink to their mean", "[picture]") {
  std::string row;
  for (int i = 0; i < max_picture_side; ++i) row += {'\0', '\xff'};
  const Image image = picture_of(grey_png(row));
  CHECK(image.width == max_picture_side);
  CHECK(image.rgba.at(400) == Approx(65535 / 2.0).margin(1));
}

TEST_CASE("A JPEG is refused unless it has the tables that its scans use", "[picture]") {
  const auto segment = [](char marker, const std::string& body) {
    return std::string{'\xff', marker} + big_endian(body.size() + 2).substr(2) + body;
  };
  // One code, of one bit, for 0: no difference from the last block, or the end of this one.
  const auto codes = [&](char kind) {
    return segment('\xc4', std::string{kind, 1} + std::string(16, '\0'));
  };
  const std::string steps = segment('\xdb', std::string(1, '\0').append(64, '\1'));
  const auto jpeg = [&](const std::string& tables) {
    return "\xff\xd8" + segment('\xc0', {8, 0, 1, 0, 1, 1, 1, 0x11, 0}) + tables +
           segment('\xda', {1, 1, 0, 0, 63, 0}) + "\x3f\xff\xd9";
  };
  CHECK(picture_of(jpeg(steps + codes(0) + codes(0x10))).rgba.at(0) == 0x8080);
  const std::string too_long = segment('\xc4', std::string(1, '\1').append(16 + 16 * 127, '\x7f'));
  const std::vector invalid{steps + codes(0), steps + codes(0x10), codes(0) + codes(0x10),
                            steps + codes(0) + codes(0x10) + too_long};
  for (const std::string& tables : invalid)
    CHECK_THROWS_WITH(picture_of(jpeg(tables)), Contains("a table is missing or damaged"));
}

TEST_CASE("A missing, broken or huge picture is refused", "[picture]") {
  const TempDir folder;
  CHECK_THROWS_WITH(read_picture(disk(), folder / "none.png"),
                    Contains("none.png: cannot read it"));
  CHECK_THROWS_WITH(read_picture(disk(), folder.path()), Contains("this is a folder"));
  CHECK_THROWS_WITH(picture_of("GIF89a"), Contains("not a PNG or JPEG"));
  CHECK_THROWS_WITH(picture_of(grey_png("ab").substr(0, 45)), Contains("cut short"));
  CHECK_THROWS_WITH(picture_of(grey_png("ab", 9)), Contains("broken"));
  CHECK_THROWS_WITH(picture_of(grey_png("ab", 99999)), Contains("2 by 99999 pixels"));
}

}  // namespace
}  // namespace animac::test
