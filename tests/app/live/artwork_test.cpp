// Loading artwork, from the rig's line up to the beam: files, reloads, tapes, videos and `import`.

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "app/edit/rig_document.hpp"
#include "app/files/disk.hpp"
#include "app/files/load_program.hpp"
#include "app/inspect/check.hpp"
#include "app/live/player.hpp"
#include "app/live/program_manager.hpp"
#include "app/video/live_videos.hpp"
#include "app/video/offline_videos.hpp"
#include "core/rig/colour.hpp"
#include "core/rig/pose.hpp"
#include "load/import/import_file.hpp"
#include "load/import/picture_file.hpp"
#include "media/png_file.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

namespace fs = std::filesystem;

std::string grey_png(int grey, int width = 8, int height = 8) {
  return encode_png(width, height,
                    std::vector(std::size_t{3} * width * height, static_cast<std::uint8_t>(grey)));
}

const std::string oblong_svg =
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 50 50'>"
    "<path d='M5 5h40v20h-40z' fill='none' stroke='black'/></svg>";

std::string bone_with(const std::string& lines, const std::string& name = "b") {
  return fmt::format("[[bone]]\nname = '{}'\nlength = 1\n{}\n", name, lines);
}

// The sRGB grey, out of 255, that is nearest to its red. -1 if there is none.
int grey_of(const Texture* texture) {
  if (texture == nullptr) return -1;
  const float light = static_cast<float>(texture->level(1, 1).texels[0] & 1023) / 1023;
  int grey = 0;
  while (srgb_to_linear((static_cast<float>(grey) + 0.5F) / 255) < light) ++grey;
  return grey;
}

// Picture n of 200, at 25 a second, is the grey 56 + n.
constexpr int first_grey = 56;
std::vector<std::string> counting_video(const std::string& path, const std::string& format) {
  return {"ffmpeg",      "-v",
          "error",       "-y",
          "-f",          "lavfi",
          "-i",          "color=s=32x24:r=25:d=8,format=gbrp,geq=r=56+N:g=56+N:b=56+N",
          "-c:v",        "ffv1",
          "-g",          "40",
          "-f",          format,
          "file:" + path};
}

bool has_ffmpeg() {
  static const bool found = Process({"sh", "-c", "command -v ffprobe"}).wait().status == 0;
  if (!found) WARN("skipped, as there is no ffmpeg");
  return found;
}

std::string all_messages(MessageQueue& messages) {
  std::string all;
  while (const auto item = messages.take()) all += item->text + '\n';
  return all;
}

}  // namespace

TEST_CASE("A file is found from the rig's folder, read once, and read again when saved", "[art]") {
  const TempDir folder;
  folder.write("rigs/art/a.png", grey_png(200));
  const ProgramRequest request{
      folder.write("rigs/r.toml", bone_with("paint = 'art/a.png'\nthickness = 'art/a.png'") +
                                      bone_with("raster = '../rigs/art/a.png'", "c"))};
  const LoadedProgram first = load_program(request);
  const std::vector<Artwork>& worn = first.program.rig.artwork();
  CHECK(grey_of(worn[0].paint.get()) == 200);
  CHECK((worn[0].thickness->level(1, 1).texels[0] & 0xffff) == Approx(200 * 257).margin(2));
  CHECK(worn[0].paint == worn[1].raster);
  CHECK(load_program(request).program.rig.artwork()[0].paint == worn[0].paint);

  MessageQueue messages;
  Processor engine(first.program, {48000});
  SharedProcessor shared(engine);
  ProgramManager programs(request, first, shared, messages);
  const auto after_saving = [&](const std::string& bytes) {
    folder.write("rigs/art/a.png", bytes);
    for (int look = 0; look < 2; ++look) programs.reload_if_saved();
    std::vector<float> out(6000);
    engine.process(out);
    return grey_of(engine.instance()->program().rig.artwork()[0].paint.get());
  };
  CHECK(after_saving("half a picture") == 200);
  CHECK_THAT(all_messages(messages), Contains("r.toml:4:") && Contains("a.png"));
  CHECK(after_saving(grey_png(100, 9)) == 100);
}

TEST_CASE("Every error in a rig's artwork is reported at once, in order, at its line", "[art]") {
  const TempDir folder;
  folder.write("broken.svg", "<svg");
  REQUIRE(mkfifo((folder / "pipe.png").c_str(), 0600) == 0);
  const std::string rig = folder.write(
      "r.toml", bone_with("paint = 'missing.png'") + bone_with("art = 'broken.svg'", "c") +
                    bone_with("thickness = 'pipe.png'", "d") + bone_with("raster = '.'", "e") +
                    bone_with("paint = 'missing.png'", "f"));
  const ProcessResult checked = run_animac({"check", rig});
  CHECK(checked.status == 1);
  CHECK_THAT(checked.err, Catch::Matches(".*r.toml:4:9: .*missing.png: cannot read it.*\n"
                                         ".*r.toml:8:7: .*broken.svg.*\n"
                                         ".*r.toml:12:13: .*pipe.png: this is a pipe.*\n"
                                         ".*r.toml:16:10: .*this is a folder.*\n"));
}

TEST_CASE("Each command warns once of line art that it simplifies", "[art][slow]") {
  const TempDir folder;
  std::string mesh;
  for (int i = 0; i < 40; ++i) mesh += fmt::format("v 0 {0} 0\nv 40 {0} 0\nl -1 -2\n", i);
  folder.write("bars.obj", mesh);
  const std::string rig = folder.write("r.toml", bone_with("art = 'bars.obj'"));
  for (std::vector<std::string> words : {std::vector<std::string>{"check", rig},
                                         {"render", rig, "-o", folder / "r.wav", "--seconds=0.1"},
                                         {"play", rig, "--headless", "--seconds=0.1"}}) {
    CAPTURE(words);
    const auto said = [&](const char* rate) {
      words.emplace_back(rate);
      const ProcessResult outcome = run_animac(words);
      words.pop_back();
      return outcome.out + outcome.err;
    };
    const std::string low = said("--rate=44100");
    CHECK_THAT(low, Contains("simplified"));
    CHECK(low.find("simplified") == low.rfind("simplified"));
    CHECK_THAT(said("--rate=192000"), !Contains("simplified"));
  }
}

TEST_CASE("A JPEG is read, and turned as its camera was held", "[art]") {
  if (!has_ffmpeg()) return;
  const TempDir folder;
  Process({"ffmpeg", "-f", "lavfi", "-i", "color=white:s=16x16,pad=32:16", "-frames:v", "1",
           folder / "a.jpg"})
      .wait();
  const Image level = read_picture(disk(), folder / "a.jpg");
  REQUIRE((level.width == 32 && level.height == 16));
  CHECK((level.rgba.front() > 60000 && level.rgba[124] < 5000));

  // Exif's orientation 6 asks for a quarter turn clockwise, which takes the left to the top.
  using namespace std::string_literals;
  const std::string exif =
      "\xff\xe1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s;
  const Image turned = read_picture(
      disk(), folder.write("b.jpg", read_import_file(disk(), folder / "a.jpg", 1).insert(2, exif)));
  REQUIRE((turned.width == 16 && turned.height == 32));
  CHECK((turned.rgba[60] > 60000 && turned.rgba[turned.rgba.size() - 4] < 5000));
}

TEST_CASE("A picture is never rendered over the rig's own artwork", "[art]") {
  const TempDir folder;
  const std::string picture =
      folder.write("a.png", read_file(ANIMAC_SOURCE_DIR "/rigs/art/title.png"));
  const ProcessResult outcome =
      run_animac({"render", folder.write("r.toml", bone_with("raster = 'a.png'")), "-o", picture});
  CHECK_THAT(outcome.err, Contains("one of the files being read"));
}

TEST_CASE("A rig may have 256 different pieces of artwork", "[art][slow]") {
  std::string rig;
  for (int i = 0; i < 256; ++i)
    rig += bone_with(fmt::format("text = '{}'", i), fmt::format("b{}", i));
  CHECK_NOTHROW(program_from(rig + bone_with("text = '7'")));
  CHECK_THROWS_WITH(program_from(rig + bone_with("text = 'more'")), Contains("at most 256"));
}

TEST_CASE("A rig that is saved in another folder keeps its artwork", "[art]") {
  const TempDir folder;
  folder.write("old/art/a.png", grey_png(200));
  const std::string text = bone_with("paint = 'art/a.png'");
  RigDocument(folder.write("old/r.toml", text), text).save_as(folder / "r.toml");
  CHECK(grey_of(load_program({folder / "r.toml"}).program.rig.artwork()[0].paint.get()) == 200);
}

TEST_CASE("A tape finds its artwork where it was or beside itself, and notices a change", "[art]") {
  const TempDir folder;
  folder.write("home/a.png", grey_png(200));
  const std::string rig = folder.write("home/r.toml", bone_with("raster = 'a.png'"));
  const std::string tape = folder / "t.wav";
  REQUIRE(run_animac({"render", rig, "--record", tape, "--seconds", "0.1"}).status == 0);
  const LoadedProgram at_home = load_program({.tape = {tape}});
  CHECK(grey_of(at_home.program.rig.artwork()[0].raster.get()) == 200);
  CHECK(at_home.warnings.empty());

  fs::remove_all(folder / "home");
  CHECK_THROWS_WITH(load_program({.tape = {tape}}), Contains("a.png: cannot read it"));
  folder.write("a.png", grey_png(100));
  const LoadedProgram away = load_program({.tape = {tape}});
  CHECK(grey_of(away.program.rig.artwork()[0].raster.get()) == 100);
  REQUIRE(away.warnings.size() == 1);
  CHECK_THAT(away.warnings[0].what, Contains("has changed"));
}

TEST_CASE("A video file follows the time, forward or backward", "[art][video]") {
  if (!has_ffmpeg()) return;
  const TempDir folder;
  const std::string name = "-i http:$(x) %d.mkv";
  REQUIRE(Process(counting_video(folder / name, "matroska")).wait().status == 0);
  const ProgramRequest request{folder.write("r.toml", bone_with("raster = '" + name + "'"))};
  const Program program = load_program(request).program;
  CHECK(program.rig.artwork()[0].raster->aspect() == Approx(4.0 / 3));
  CHECK(grey_of(program.rig.artwork()[0].raster.get()) == first_grey);

  SECTION("off line, exactly") {
    OfflineVideos videos;
    const auto feed = videos.opened(program).videos.at(0);
    for (const int picture : {153, 154, 152, 199, 200, 201, 30, 29, 28, 100'077}) {
      CHECK(grey_of(feed->picture_at(picture / 25.0)) == first_grey + picture % 200);
      CHECK(grey_of(feed->picture_at((picture + 0.99) / 25)) == first_grey + picture % 200);
    }
    videos.check();
    Program still = program;
    freeze_videos(still, 3);
    CHECK(grey_of(still.rig.artwork()[0].raster.get()) == first_grey + 75);
  }
  SECTION("live, and through a reload") {
    MessageQueue messages;
    LiveVideos videos(messages);
    const auto feed = videos.opened(program).videos.at(0);
    CHECK(eventually([&] { return grey_of(feed->picture_at(6)) == first_grey + 150; }));
    CHECK(videos.opened(load_program(request).program).videos.at(0) == feed);
    CHECK(eventually([&] { return grey_of(feed->picture_at(9)) == first_grey + 25; }));
    CHECK(all_messages(messages).empty());
  }
}

TEST_CASE("A pipe is read only by what plays it, and holds its last picture", "[art][video]") {
  if (!has_ffmpeg()) return;
  const TempDir folder;
  const std::string pipe = folder / "pipe";
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  const std::string rig = folder.write("r.toml", bone_with("raster = 'pipe'"));
  const Program program = load_program({rig}).program;

  SECTION("off line") {
    const Process writer(counting_video(pipe, "nut"));
    OfflineVideos videos;
    const auto feed = videos.opened(program).videos.at(0);
    CHECK(grey_of(feed->picture_at(2)) == first_grey + 50);
    CHECK(grey_of(feed->picture_at(20)) == first_grey + 199);
    videos.check();
  }
  SECTION("live, from one writer after another") {
    MessageQueue messages;
    LiveVideos videos(messages);
    const auto feed = videos.opened(program).videos.at(0);
    std::string log;
    for (const int grey : {100, 200}) {
      Process({"ffmpeg", "-y", "-f", "lavfi", "-i",
               fmt::format("color=0x{0:x}{0:x}{0:x}:s=8x6:d=0.1,format=rgb24", grey), "-c:v",
               "rawvideo", "-f", "nut", pipe})
          .wait();
      CHECK(eventually([&] {
        log += all_messages(messages);
        return log.ends_with("has ended, send it a video\n");
      }));
      CHECK(grey_of(feed->picture_at(0)) == Approx(grey).margin(2));
      log.clear();
    }
  }
  SECTION("with no writer, it holds up neither the show nor its end") {
    const ProcessResult played = run_animac({"play", rig, "--headless", "--seconds", "0.3"});
    CHECK(played.status == 0);
    CHECK_THAT(played.out, Contains("played 0."));
  }
}

TEST_CASE("The test camera moves, and a missing one is reported", "[art][video]") {
  if (!has_ffmpeg()) return;
  const TempDir folder;
  const std::string rig =
      folder.write("r.toml", bone_with("camera = 'test'") +
                                 bone_with("camera = '" + folder / "none" + "'", "c"));
  MessageQueue messages;
  LiveVideos videos(messages);
  const Program program = videos.opened(load_program({rig}).program);
  VideoFeed& test = *program.videos.at(program.rig.artwork()[0].video);
  REQUIRE(eventually([&] { return test.picture_at(0) != nullptr; }));
  const auto texels = [&] {
    const Texture::Level level = test.picture_at(0)->level(16, 16);
    return std::vector(level.texels, level.texels + std::ptrdiff_t{level.pitch()} * level.height);
  };
  CHECK(eventually([&, first = texels()] { return texels() != first; }));
  CHECK(eventually([&] { return all_messages(messages).find("none: ") != std::string::npos; }));

  const ProcessResult rendered = run_animac({"render", rig, "-o", folder / "o.wav"});
  CHECK(rendered.status == 1);
  CHECK_THAT(rendered.err, Contains("r.toml:8:10: ") && Contains("this camera gives no picture"));
  CHECK(!fs::exists(folder / "o.wav"));
}

TEST_CASE("A broken video, or no ffmpeg, is an error at the rig's line", "[art][video]") {
  const TempDir folder;
  folder.write("a.mp4", "no video");
  const std::string rig = folder.write("r.toml", bone_with("raster = 'a.mp4'"));
  CHECK_THAT(run_animac({"check", rig}, {"PATH=" + folder.path().string()}).err,
             Contains("r.toml:4:10: ") && Contains("needs ffmpeg"));
  if (has_ffmpeg())
    CHECK_THROWS_WITH(load_program({rig}), Contains("r.toml:4:10: ") && Contains("nor a video"));
}

TEST_CASE("An imported picture's sections tile the middle of the screen", "[art][import]") {
  const TempDir folder;
  const auto [width, height] = GENERATE(std::pair(30, 20), std::pair(20, 30));
  const std::string picture = folder.write("art/it's \"a\".png", grey_png(200, width, height));
  fs::create_directory(folder / "rigs");
  const std::string path = folder / "rigs/r.toml";
  REQUIRE(run_animac({"import", picture, "-o", path, "--sections", "7"}).status == 0);
  CHECK_THAT(read_file(path), Contains("\"../art/"));

  const Rig rig = load_program({path}).program.rig;
  const std::vector<PosedBone> posed = pose(rig, rig.rest());
  REQUIRE(posed.size() == 7);
  const glm::dvec2 size = glm::dvec2(width, height) * (1.7 / 30);
  double area = 0;
  for (std::size_t bone = 0; bone < posed.size(); ++bone) {
    const ArtworkSpec& artwork_spec = rig.bones()[bone].artwork_spec;
    const glm::dvec2 low = (glm::dvec2(artwork_spec.crop.low) - 0.5) * size;
    const glm::dvec2 high = (glm::dvec2(artwork_spec.crop.high) - 0.5) * size;
    const glm::dvec2 half =
        (high - low) * (artwork_spec.along == Along::up ? glm::dvec2(0, 0.5) : glm::dvec2(0.5, 0));
    CHECK(glm::distance(glm::dvec2(posed[bone].start.position), (low + high) / 2.0 - half) < 1e-5);
    CHECK(glm::distance(glm::dvec2(posed[bone].end.position), (low + high) / 2.0 + half) < 1e-5);
    area += (high.x - low.x) * (high.y - low.y);
  }
  CHECK(area == Approx(size.x * size.y));
}

TEST_CASE("Import writes a valid rig for each kind of input, or nothing", "[art][import]") {
  const TempDir folder;
  const std::string rig = folder / "r.toml";
  const std::string svg = folder.write("a.svg", oblong_svg);
  const std::string png = folder.write("a.png", grey_png(200));
  const auto imported = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"import", "-o", rig});
    return run_animac(words);
  };
  CHECK(imported({}).status == 2);
  CHECK(imported({svg, "--as", "skin"}).status == 2);
  CHECK(imported({folder.write("b.svg", "<svg")}).status == 1);
  CHECK(imported({"--text", "a", "--font", "no such"}).status != 0);
  CHECK(!fs::exists(rig));

  REQUIRE(imported({svg}).status == 0);
  CHECK_THAT(imported({png}).err, Contains("--overwrite"));
  CHECK_THAT(check_file(rig, 192000).summary, Contains("1 bone, 1 artwork file"));

  const std::string words = "\"Two\"\n[[lines]] \\";
  REQUIRE(imported({"--text", words, "--overwrite"}).status == 0);
  CHECK(load_program({rig}).program.rig.bones().at(0).artwork_spec.text.text == words);

  REQUIRE(imported({png, "--as", "skin", "--overwrite"}).status == 0);
  CHECK(grey_of(load_program({rig}).program.rig.artwork().at(0).paint.get()) == 200);
  CHECK_THAT(imported({folder.write("b.png", grey_png(5)), "--overwrite"}).err, Contains("dark"));
}
