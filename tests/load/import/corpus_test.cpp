#include <filesystem>

#include "app/files/disk.hpp"
#include "load/import/picture_file.hpp"
#include "load/import/reading.hpp"

namespace animac::test {
namespace {

std::vector<std::filesystem::path> corpus_of(const std::string& kind) {
  const std::filesystem::path folder = ANIMAC_SOURCE_DIR "/../shared/corpus/" + kind;
  if (exists(folder)) return {std::filesystem::directory_iterator(folder), {}};
  std::cout << "SKIPPED: there is no corpus\n";
  return {};
}

TEST_CASE("Every drawing and mesh of the corpus fits a frame at 48 kHz", "[corpus]") {
  if (lacks_librsvg()) return;
  for (const std::filesystem::path& path : corpus_of(GENERATE("svg", "obj"))) {
    CAPTURE(path);
    std::vector<Diagnostic> warnings;
    const LineArt art = read_line_art(disk(), path, warnings);
    const LineArt::Level& level = art.levels.at(art.level_for(1000, 1.5F));
    CHECK(level.samples(1.5F) <= 1000);
    CHECK(bounds_of(level.points).greatest() == Approx(1).margin(0.1));
  }
}

TEST_CASE("Every picture of the corpus is read at its own size, and is not plain", "[corpus]") {
  for (const std::filesystem::path& path : corpus_of("png")) {
    CAPTURE(path);
    const Image image = read_picture(disk(), path);
    if (path.stem().string().starts_with("bas"))  // PngSuite's
      CHECK(std::pair(image.width, image.height) == std::pair(32, 32));
    CHECK(std::cmp_equal(image.rgba.size(), 4 * image.width * image.height));
    CHECK(!std::equal(image.rgba.begin() + 4, image.rgba.end(), image.rgba.begin()));
  }
}

}  // namespace
}  // namespace animac::test
