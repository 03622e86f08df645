// Which files a command may replace.

#include <catch2/catch.hpp>
#include <map>

#include "media/png_file.hpp"
#include "support/process.hpp"

namespace animac::replacing {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Catch::Contains;
using test::read_file;

// A tenth of a second of 16-bit mono at 48 kHz.
const std::string song =
    "RIFF\xa4\x25\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xbb\0\0\0\x77\1\0\2\0\x10\0data\x80\x25\0\0"s +
    std::string(9600, '\1');

constexpr const char* swaying = R"(
oscillator = [{ target = "camera.yaw", rate = 2, depth = 30 }]
[[bone]]
name = "a"
length = 0.5
r = 0.1
)";

// As before there were marks: the first chunk after the header is taken out.
std::string unmarked_png(std::uint8_t grey) {
  return encode_png(4, 4, std::vector<std::uint8_t>(48, grey)).erase(33, 28);
}

struct Project {
  Project() {
    dir.write("rig.toml", swaying);
    dir.write("song.wav", song);
  }

  // A shell's line, in the folder.
  test::ProcessResult run(const std::string& line) const {
    return test::Process({"sh", "-c", R"(cd "$0" && exec "$1" )" + line, dir.path().string(),
                          test::animac_path()})
        .wait();
  }

  void works(const std::string& line) const {
    const test::ProcessResult outcome = run(line);
    INFO(line << '\n' << outcome.err);
    REQUIRE(outcome.status == 0);
  }

  std::map<fs::path, std::string> contents() const {
    std::map<fs::path, std::string> all;
    for (const fs::path& path : fs::recursive_directory_iterator(dir.path()))
      all[path] = is_regular_file(path) ? read_file(path) : "";
    return all;
  }

  void refuses(const std::string& line, const std::string& why) const {
    INFO(line);
    const auto before = contents();
    const test::ProcessResult outcome = run(line);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, Contains(why));
    CHECK((contents() == before));
  }

  void never(const std::string& line) const { refuses(line + " --overwrite", "being read"); }

  test::TempDir dir;
};

const std::string brief = " --seconds 0.1 --rate 48000 --channels x,y";
const std::string small = brief + " --size 16";

TEST_CASE_METHOD(Project, "No command replaces what it reads, even with --overwrite", "[cli]") {
  dir.write("show.toml", "sound = 'song.wav'\n[[rig]]\nfile = 'rig.toml'\n");
  fs::create_symlink("song.wav", dir / "soft.wav");
  fs::create_hard_link(dir / "song.wav", dir / "hard.wav");
  for (const char* name : {"song.wav", "soft.wav", "hard.wav"})
    never("render rig.toml --sound song.wav -o "s + name);
  never("render show.toml -o song.wav");
  never("play show.toml --virtual --headless --seconds 0.1 --record-beam song.wav");
  never("tape new show.toml -o song.wav");

  dir.write("map.toml", "control = [{ cc = 1, target = 'camera.yaw' }]");
  dir.write("scope.toml", "[x]\ngain = 0.5");
  dir.write("whole.toml", "[[use]]\nfile = 'rig.toml'\n");
  for (const char* name : {"rig.toml", "map.toml", "scope.toml", "whole.toml"})
    never("render whole.toml --map map.toml --scope scope.toml --record "s + name);
  never("fit rig.toml --joint camera.yaw=0:90 -o rig.toml");
  never("calibrate --virtual --scope scope.toml -o scope.toml");
}

TEST_CASE_METHOD(Project, "A rig's picture is kept, even if it is an earlier render", "[cli]") {
  works("render rig.toml -o f0001.png" + small);
  never("import f0001.png -o f0001.png");
  works("import f0001.png -o raster.toml");
  never("render raster.toml -o f0001.png" + small);
  never("render raster.toml -o f%04d.png" + small);
  works("render raster.toml --record take.wav" + brief);
  never("tape info take.wav --lanes camera.yaw -o f0001.png");

  // Nor is it taken for the end of a longer film.
  works("render raster.toml -o f%04d.png --fps 10" + small);
  CHECK(fs::exists(dir / "f0001.png"));
}

TEST_CASE_METHOD(Project, "A tape's further reels are kept, and their neighbours are not",
                 "[cli]") {
  works("render rig.toml --record take.wav" + brief);
  for (int twice = 0; twice < 2; ++twice) works("render --tape take.wav -o take-2.wav" + brief);

  std::string rig = "oscillator = [{ target = 'clock.refresh', rate = 1, depth = 60 }]\n";
  for (int bone = 0; bone < 80; ++bone)
    rig += "[[bone]]\nlength = 0.1\nname = 'b" + std::to_string(bone) + "'\n";
  dir.write("hurry.toml", rig);
  works("render hurry.toml --record long.wav --seconds 0.3 --rate 48000");
  REQUIRE(fs::exists(dir / "long-2.wav"));
  never("render --tape long.wav -o long-2.wav");
  never("tape export long.wav -o long-2.wav");
}

TEST_CASE_METHOD(Project, "What could not be made again is replaced only if asked", "[cli]") {
  works("render rig.toml --record take.wav" + brief);
  const std::string take = read_file(dir / "take.wav");
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {"render rig.toml" + brief, "a.wav", take},
      {"render --tape take.wav" + brief, "a.wav", song},
      {"render rig.toml" + small, "a.png", unmarked_png(200)},
      {"view a.wav --size 16", "a.png", "a drawing"},
      {"tape info take.wav", "a.png", "a drawing"},
      {"tape export take.wav", "a.wav", song},
      {"tape export take.wav", "a.mid", "MThd"},
      {"tape export take.wav", "a.csv", "time,camera.yaw\n0,0\n4,90\n"},
      {"tape thin take.wav", "a.toml", "# mine"}};
  for (const auto& [command, name, bytes] : cases) {
    dir.write(name, bytes);
    const std::string line = (command + " -o ").append(name);
    refuses(line, "--overwrite");
    works(line + " --overwrite");
    CHECK((read_file(dir / name) != bytes));
    if (name != "a.toml") works(line);
  }
  dir.write("a.mp4", "a holiday");
  refuses("render rig.toml -o a.mp4" + small, "--overwrite");
}

TEST_CASE_METHOD(Project, "An export or a frame that has been edited is kept", "[cli]") {
  works("render rig.toml --record take.wav" + brief);
  works("tape export take.wav -o a.csv --lanes camera.zoom --lanes camera.yaw");
  works("tape export take.wav -o a.csv");
  const std::string csv = read_file(dir / "a.csv");
  for (const std::string& edited : {csv + "9\n", csv.substr(0, csv.size() - 2) + "7\n"}) {
    dir.write("a.csv", edited);
    refuses("tape export take.wav -o a.csv", "--overwrite");
  }

  dir.write("s.pov", "#declare Size = 1;");
  dir.write("s.adl", "povscene { filename \"s.pov\"; Size { change { linear { slope 1; } } } }");
  works("script s.adl -o out --fps 4 --seconds 1");
  works("script s.adl -o out --fps 3 --seconds 1");
  CHECK_FALSE(fs::exists(dir / "out/s0003.pov"));
  dir.write("out/s0002.pov", "// mine\n" + read_file(dir / "out/s0002.pov"));
  refuses("script s.adl -o out --fps 3 --seconds 1", "s0002.pov");
  fs::remove(dir / "out/s0002.pov");
  fs::create_hard_link(dir / "s.pov", dir / "out/s0002.pov");
  never("script s.adl -o out --fps 3 --seconds 1");
}

TEST_CASE_METHOD(Project, "A numbered film replaces an earlier one, and nothing else", "[cli]") {
  const std::string film = "render rig.toml -o f%d.png" + small;
  works(film + " --fps 60");
  dir.write("f6.png", "a drawing");
  works(film);
  CHECK(dir.names() ==
        std::vector{"f0.png"s, "f1.png"s, "f2.png"s, "f6.png"s, "rig.toml"s, "song.wav"s});
  refuses(film + " --seconds 100000", "f6.png");
  fs::permissions(dir / "f2.png", fs::perms::owner_read);
  refuses(film, "f2.png: this is read-only");
  works(film + " --overwrite");
}

TEST_CASE_METHOD(Project, "Renders from before there were marks are known by their form", "[cli]") {
  dir.write("a.png", unmarked_png(0));
  works("render rig.toml -o a.png" + small);
  dir.write("a.wav",
            "RIFF\x58\0\0\0WAVEfmt \x10\0\0\0\3\0\3\0\0\xee\2\0\0\x28\x23\0\x0c\0\x20\0"
            "fact\4\0\0\0\0\0\0\0PAD \x20\0\0\0"s +
                std::string(32, '\0') + "data\0\0\0\0"s);
  works("render rig.toml -o a.wav" + brief);
}

TEST_CASE_METHOD(Project, "A take that is recorded over lives on under its other names", "[cli]") {
  fs::create_hard_link(dir / "song.wav", dir / "backup.wav");
  works("render rig.toml --record song.wav --overwrite" + brief);
  CHECK((read_file(dir / "backup.wav") == song));
}

TEST_CASE_METHOD(Project, "A render of no length is refused", "[cli]") {
  works("render rig.toml --record take.wav -o a.wav" + brief);
  refuses("render --tape take.wav -o a.wav --start 9", "--start");
  refuses("render rig.toml --sound song.wav -o a.wav --start 9", "--start");
  refuses("render rig.toml -o a.wav --seconds 0", "--seconds");
}

TEST_CASE_METHOD(Project, "A dash is never a file, and 50%done is no number", "[cli]") {
  works("render rig.toml --record take.wav" + brief);
  CHECK_THAT(run("tape thin take.wav -o -").out, Contains("[[key]]"));
  for (const char* line :
       {"render rig.toml --record -", "tape new rig.toml -o -", "fit -o -", "script flight -o -"})
    refuses(line, "standard output");
  works("render rig.toml -o 50%done.png --size 16");
  CHECK(dir.names() == std::vector{"50%done.png"s, "rig.toml"s, "song.wav"s, "take.wav"s});
}

}  // namespace
}  // namespace animac::replacing
