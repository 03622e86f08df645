// Grease Pencil films, from their bytes to the beam.

#include <catch2/catch.hpp>
#include <numbers>

#include "app/files/load_program.hpp"
#include "app/video/gpla_writer.hpp"
#include "app/video/offline_videos.hpp"
#include "load/import/gpla/file.hpp"
#include "load/resources/memory_resources.hpp"
#include "support/process.hpp"

using namespace animac;
using namespace animac::test;
using Catch::Contains;

namespace {

struct ReadFilm {
  explicit ReadFilm(const std::string& bytes) {
    MemoryResources files(FileTexts{{"/a.gpla", bytes}});
    std::vector<Diagnostic> warnings;
    try {
      film = read_gpla(files, "/a.gpla", warnings);
    } catch (const Error& error) {
      said = error.what();
    }
    for (const Diagnostic& warning : warnings) said += to_string(warning);
  }

  const LineArt::Level& finest(std::size_t frame) const {
    return film.drawings.at(film.frames.at(frame)).levels.at(0);
  }

  LineFilm film;  // with no frames, if it was refused
  std::string said;
};

// Whether the lines have exactly these points, given in screen units.
bool has_points(const LineArt::Level& level, const std::vector<glm::vec2>& points) {
  return level.points.size() == points.size() && std::ranges::all_of(points, [&](glm::vec2 wanted) {
           return std::ranges::any_of(level.points, [&](const glm::vec3& point) {
             return glm::distance(1.8F * point, glm::vec3(wanted, 0)) < 1e-4F;
           });
         });
}

}  // namespace

TEST_CASE("Both forms of film show what the camera sees, where it sees it", "[gpla]") {
  const std::vector<GplaFrame> frames{
      // Turned a quarter about Z and moved, through a 100 mm lens.
      {{{{0.2, 0, 0}, {0.2, 0.4, -10}}}, {0, -1, 0, 1, 1, 0, 0, 0, 0, 0, 1, -10, 0, 0, 0, 1}, -5},
      {},
      {{{{0, 1, 0}, {1e30, 1, 0}}, {{9, 9, 0}, {9, -9, 0}}}},  // off the page
      {{{{0, 1, 0}, {0, 1, 9}}, {{0, 0, 6}, {1, 1, 7}}}},      // behind the camera
      {{{{-1, 0, 0}, {-1, 1, 0}, {NAN, 0, 0}, {1, 1, 0}, {1, 0, 0}}, {{0, 0, 0}}, {}}}};
  for (const std::string& bytes : {binary_gpla(frames, 24, -1), json_gpla(frames)}) {
    const ReadFilm read(bytes);
    REQUIRE(read.film.frames.size() == 5);
    CHECK(has_points(read.finest(0), {{0.5, 0.1}, {0.15, 0.05}}));
    CHECK(has_points(read.finest(1), {}));
    CHECK(has_points(read.finest(2), {{0, 0.5}, {0.9, 0.5}}));
    CHECK(has_points(read.finest(3), {{0, 0.5}, {0, 0.9}}));
    CHECK(has_points(read.finest(4), {{-0.5, 0}, {-0.5, 0.5}, {0.5, 0.5}, {0.5, 0}}));
    CHECK(read.finest(4).ends.size() == 2);
    CHECK_THAT(read.said, Contains("not finite, first in frame 5"));
  }
}

TEST_CASE("A film cut anywhere plays its whole frames, and says so", "[gpla]") {
  const std::vector<GplaFrame> frames{square_at(0), square_at(0.1), square_at(0.2)};
  for (const bool is_json : {false, true}) {
    const auto write = [&](std::ptrdiff_t count) {
      const std::vector<GplaFrame> some(frames.begin(), frames.begin() + count);
      return is_json ? json_gpla(some) : binary_gpla(some);
    };
    const std::string bytes = write(3);
    const std::size_t tail = is_json ? 2 : 8;
    const std::array ends{write(1).size() - tail, write(2).size() - tail, bytes.size() - tail};
    std::vector<std::size_t> wrong;
    for (std::size_t size = 1; size < bytes.size(); size += 3) {
      const ReadFilm read(bytes.substr(0, size));
      const auto whole = std::ranges::count_if(ends, [&](std::size_t end) { return end <= size; });
      if (std::ssize(read.film.frames) != whole || read.said.empty()) wrong.push_back(size);
    }
    CAPTURE(wrong);
    CHECK(wrong.empty());
  }
}

TEST_CASE("Damage to a film is named, and holds the frame before or is refused", "[gpla]") {
  std::vector<GplaFrame> frames{square_at(0), square_at(0.1), square_at(0.2)};
  std::string scratched = binary_gpla(frames);
  scratched.replace(scratched.find("VERTICES", scratched.size() / 3 + 100), 8, "VERTIGO ");
  std::string newer = binary_gpla(frames);
  newer[8] = 3;
  frames[1].matrix.pop_back();
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  std::string endless = R"({"frames":[{})";
  for (std::size_t i = 0; i < max_gpla_frames; ++i) endless += ",{}";

  using Frames = std::vector<std::uint32_t>;
  const std::vector<std::tuple<std::string, Frames, std::string>> cases{
      {scratched, {0, 0, 1}, "frame 2 is damaged, so the one before is held"},
      {binary_gpla(frames), {0, 0, 1}, "frame 2 has an object with no matrix"},
      {json_gpla(frames), {0, 0, 1}, "frame 2 has an object with no matrix"},
      {binary_gpla({frames[0], frames[0]}, 0), {0, 0}, "rate of 0, so it plays at 24"},
      {json_gpla({{}}), {0}, "sees no strokes"},
      {fmt::format(R"({{"notes":{},"frames":[{}]}})", deep, json_frame(frames[0])), {0}, ""},
      {fmt::format("{{\"frames\":\n{}}}", deep), {}, "a.gpla:2:2: this kind of value"},
      {json_gpla({frames[0]}) + json_gpla(frames), {0}, "the JSON is broken"},
      {newer, {}, "version 3"},
      {binary_gpla({}), {}, "no frames"},
      {"<svg/>", {}, "not a Grease Pencil film"},
      {endless + "]}", {}, "over 50000 frames"}};
  for (const auto& [bytes, shown, said] : cases) {
    const ReadFilm read(bytes);
    CHECK_THAT(read.said, Contains(said));
    CHECK(read.film.frames == shown);
  }
}

TEST_CASE("A busy drawing has short jumps, and a level that 48 kHz can hold", "[gpla]") {
  constexpr int dashes = 200;
  GplaFrame ring;
  for (int i = 0; i < dashes; ++i) {
    GplaStroke& dash = ring.strokes.emplace_back();
    for (const double part : {0.0, 0.5}) {
      const double angle = 2 * std::numbers::pi * (i * 77 % dashes + part) / dashes;
      dash.emplace_back(1.44 * std::cos(angle), 1.44 * std::sin(angle), 0);
    }
  }
  const LineArt art = ReadFilm(binary_gpla({ring})).film.drawings.at(0);
  const LineArt::Level& finest = art.levels.at(0);
  REQUIRE(finest.ends.size() == dashes);
  CHECK(length_of(finest.points) == Approx(2 * std::numbers::pi * 0.4).epsilon(0.02));
  CHECK(finest.samples(1.8F) > 1000);
  CHECK(art.levels[art.level_for(1000, 1.8F)].samples(1.8F) < 1000);
}

TEST_CASE("An imported film loops at its own rate, and a still shows its frame", "[gpla]") {
  const TempDir folder;
  folder.write("a.gpla", binary_gpla({square_at(-0.5), {}, square_at(0.25)}, 12));
  REQUIRE(run_animac({"import", folder / "a.gpla", "-o", folder / "a.toml"}).status == 0);
  CHECK_THAT(run_animac({"check", folder / "a.gpla"}).out, Contains("3 frames at 12 a second"));
  Program program = load_program({folder / "a.toml"}).program;

  Processor processor(program, {48000});
  next_light(processor);  // it fades in
  std::string shown;
  for (int frame = 1; frame < 21; ++frame) {
    const Bounds light = next_light(processor);
    shown += is_square_at(light, -0.5)   ? 'a'
             : is_square_at(light, 0.25) ? 'b'
             : light.greatest() == 0     ? '-'
                                         : '?';
  }
  CHECK(shown == "aaa----bbbbaaaa----b");

  freeze_videos(program, 5.0 / 12);
  Processor still(program, {48000});
  next_light(still);
  CHECK(is_square_at(next_light(still), 0.25));

  folder.write("b.toml", "bone = [{ name = 'a', length = 1, art = 'a.gpla', weights = 'auto' }]");
  CHECK_THROWS_WITH(load_program({folder / "b.toml"}), Contains("cannot be blended or skinned"));
}
