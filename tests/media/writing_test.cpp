#include <catch2/catch.hpp>
#include <cmath>

#include "core/base/diagnostic.hpp"
#include "media/csv.hpp"
#include "media/output_file.hpp"
#include "media/wav_file.hpp"
#include "support/temp_dir.hpp"

namespace animac {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using test::read_file;
using Names = std::vector<std::string>;

// A little-endian field, found by the layout of RIFF and not by libsndfile.
std::uint32_t field(const std::string& wav, std::string_view chunk, std::size_t offset, int bytes) {
  const std::size_t at = wav.find(chunk) + offset;
  std::uint32_t value = 0;
  while (bytes-- > 0) value = value << 8U | static_cast<unsigned char>(wav.at(at + bytes));
  return value;
}

TEST_CASE("An output file is written atomically", "[formats]") {
  const test::TempDir folder;
  const std::string path = folder.write("take.wav", "old");
  {
    OutputFile abandoned(path, Replace::anything);
    abandoned.write(std::string(1000000, 'x'));
    CHECK(read_file(path) == "old");
  }
  CHECK(read_file(path) == "old");
  CHECK(folder.names() == Names{"take.wav"});

  write_file(path, "new");
  CHECK(read_file(path) == "new");
  CHECK(folder.names() == Names{"take.wav"});
}

TEST_CASE("Replacing a file keeps its permissions and any link to it", "[formats]") {
  const test::TempDir folder;
  const std::string path = folder.write("real", "old");
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, own);
  fs::create_symlink("real", folder / "link");

  write_file(folder / "link", "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(read_file(path) == "new");
  CHECK(fs::status(path).permissions() == own);
}

TEST_CASE("An output that cannot be written is refused at once", "[formats]") {
  const test::TempDir folder;
  CHECK_THROWS_WITH(OutputFile(folder / "no/such.wav", Replace::render),
                    Contains("make its folder first"));
  CHECK_THROWS_WITH(OutputFile(folder.path(), Replace::anything), Contains("is a directory"));
  CHECK_THROWS_WITH(WavWriter(folder / "vast.wav", {192000, 256}, std::int64_t{1} << 50U),
                    Contains("the disk has space for"));
  CHECK(folder.names().empty());
}

TEST_CASE("A WAV file holds its samples, and full scale does not wrap", "[formats]") {
  const int bits = GENERATE(16, 24, 32);
  const auto frames = GENERATE(std::optional<std::int64_t>(2), std::optional<std::int64_t>());
  const std::vector<float> samples{0, 1, -1, 0.5F, -0.25F, 0.1F};
  const test::TempDir folder;
  WavWriter writer(folder / "a.wav", {48000, 3, bits}, frames);
  writer.write(samples);
  writer.commit();

  const std::string wav = read_file(folder / "a.wav");
  CHECK(wav.starts_with("RIFF"));
  CHECK(field(wav, "RIFF", 4, 4) == wav.size() - 8);
  CHECK(field(wav, "fmt ", 10, 2) == 3);
  CHECK(field(wav, "fmt ", 12, 4) == 48000);
  CHECK(field(wav, "fmt ", 22, 2) == static_cast<unsigned>(bits));
  CHECK(field(wav, "data", 4, 4) == samples.size() * bits / 8);
  CHECK(wav.find("PEAK") == std::string::npos);  // it would hold the time of day

  std::vector<float> back(samples.size());
  CHECK(WavReader(folder / "a.wav").read(back) == 2);
  const double step = bits == 32 ? 0 : std::ldexp(1, 1 - bits);
  for (std::size_t i = 0; i < back.size(); ++i) CHECK(std::abs(back[i] - samples[i]) <= step);
}

TEST_CASE("Text stays text in CSV", "[formats]") {
  CHECK(csv_text("left arm") == "left arm");
  CHECK(csv_text("a,\"b\"") == "\"a,\"\"b\"\"\"");
  CHECK(csv_text("=1+1") == "'=1+1");
  CHECK(csv_number(-0.0) == "0");
  CHECK(csv_number(1.0 / 3) == "0.333333333");
}

}  // namespace
}  // namespace animac
