#include <fmt/format.h>

#include <glm/matrix.hpp>
#include <iostream>
#include <map>
#include <sstream>

#include "app/edit/disk_rig_player.hpp"
#include "app/edit/import/import_rig.hpp"
#include "load/import/bvh_file.hpp"

namespace animac::test {
namespace {

namespace fs = std::filesystem;

// In eight frames of an eighth of a second, it goes a unit to the right and tips its stalk over.
std::string stalk_bvh(double tip_deg = 10) {
  std::string text =
      "HIERARCHY\nROOT Base\n{\n OFFSET 0 0 0\n CHANNELS 4 Xposition Yposition Zposition "
      "Zrotation\n"
      " JOINT Top\n {\n  OFFSET 0 2 0\n  CHANNELS 1 Xrotation\n  End Site\n  {\n   OFFSET 0 1 0\n  "
      "}\n }\n}\n"
      "MOTION\nFrames: 8\nFrame Time: 0.125\n";
  for (int i = 0; i < 8; ++i) text += fmt::format("{} 0 0 {} 0.0\n", i / 8.0, -tip_deg * i);
  return text;
}

Capture parsed(const std::string& text, std::vector<Diagnostic>* warnings = nullptr) {
  std::vector<Diagnostic> unheard;
  return parse_bvh(text, "a.bvh", warnings != nullptr ? *warnings : unheard);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string imported(const TempDir& folder, const std::string& file) {
  import_rig({.file = file, .output = folder / "imported.toml", .overwrite = true});
  return folder / "imported.toml";
}

std::vector<fs::path> captures() {
  const fs::path folder = ANIMAC_SOURCE_DIR "/../shared/corpus/bvh";
  std::vector<fs::path> files;
  if (exists(folder)) files.assign(fs::directory_iterator(folder), {});
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".bvh"; });
  if (files.empty()) std::cout << "SKIPPED: there is no corpus\n";
  return files;
}

// The greatest miss after the best shift, turn and scale, as a share of `size`.
double worst_miss(std::vector<Point> ours, std::vector<Point> theirs, double size) {
  for (std::vector<Point>* points : {&ours, &theirs}) {
    Point middle(0);
    for (const Point& point : *points) middle += point / static_cast<double>(points->size());
    for (Point& point : *points) point -= middle;
  }
  glm::dmat3 turn(0);
  double our_spread = 0, their_spread = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    turn += glm::outerProduct(theirs[i], ours[i]);
    our_spread += dot(ours[i], ours[i]);
    their_spread += dot(theirs[i], theirs[i]);
  }
  for (int i = 0; i < 100; ++i) turn = (turn + transpose(inverse(turn))) / 2.0;  // its polar factor
  CHECK(determinant(turn) == Approx(1));
  double worst = 0;
  for (std::size_t i = 0; i < ours.size(); ++i)
    worst =
        std::max(worst, distance(turn * ours[i] * std::sqrt(their_spread / our_spread), theirs[i]));
  return worst / size;
}

TEST_CASE("Every capture of the corpus, once imported, matches its joints and fits the screen",
          "[clip]") {
  for (fs::path file : captures()) {
    CAPTURE(file);
    const TempDir folder;
    DiskRigPlayer player(imported(folder, file.string()),
                         {"clip.clip.run=off", "clip.clip.loop=off"});
    const double frame_s = player.loaded.program.motion.clips[0].fit.analysis->capture->frame_s;
    std::istringstream rows(read_file(file.replace_extension(".joints.csv")));
    std::vector<Point> ours, theirs;
    double size = 0, farthest = 0;
    std::string row;
    for (std::getline(rows, row); std::getline(rows, row);) {
      std::istringstream cells(replaced(row, ",", " "));
      double frame = 0;
      std::string joint;
      Point& place = theirs.emplace_back();
      cells >> frame >> joint >> place.x >> place.y >> place.z;
      player.set("clip.clip.at", frame * frame_s);
      ours.push_back(player.step().step().end(joint));
      if (frame == 0)
        size = std::max(
            size, distance(place, theirs.back() == place ? theirs[theirs.size() / 2] : place));
      if (player["bone." + joint + ".brightness"] > 0 && player["bone." + joint + ".length"] > 0)
        farthest = std::max({farthest, std::abs(ours.back().x), std::abs(ours.back().y)});
    }
    CHECK(worst_miss(ours, theirs, size) < 1e-4);
    CHECK((farthest < 0.95 && farthest > 0.5));
  }
}

TEST_CASE("The dancer copies each capture's limbs, at her own size", "[clip]") {
  for (const fs::path& file : captures()) {
    CAPTURE(file);
    if (file.stem() == "rotation_first_root") continue;  // it is no person
    const TempDir folder;
    DiskRigPlayer own(imported(folder, file.string()), {"clock.refresh=48"});
    DiskRigPlayer dancer(
        fmt::format("use = [{{ file = 'dancer' }}]\nclip = [{{ figure = 'dancer', file = '{}' }}]",
                    file.string()),
        {"oscillator.*.depth=0"});
    const Body& body = own.loaded.program.motion.clips[0].fit.analysis->body;
    REQUIRE((body.has_legs() && body.has_arms()));
    own.play_to(0.4);
    dancer.play_to(0.4);
    for (const auto& [bone, limb, part] :
         {std::tuple("thigh_l", body.legs[0], 0), std::tuple("shin_r", body.legs[1], 1),
          std::tuple("forearm_l", body.arms[0], 1)}) {
      const Point way =
          normalize(own.posed[limb[part + 1]].end.position - own.posed[limb[part]].end.position);
      CHECK(distance(dancer.bone(std::string("dancer.") + bone).start.axes[1], way) < 1e-3);
    }
    const auto across = [](const Point& left, const Point& right) {
      return normalize(left - right);
    };
    CHECK(dot(across(dancer.bone("dancer.arm_l").start.position,
                     dancer.bone("dancer.arm_r").start.position),
              across(own.posed[body.arms[0][0]].end.position,
                     own.posed[body.arms[1][0]].end.position)) > 0.9);
    CHECK(dancer["bone.dancer.shin_l.length"] == Approx(0.42));
  }
}

TEST_CASE("A clip plays in its own time, loops, changes speed, and stays in place or travels",
          "[clip]") {
  const TempDir folder;
  const std::string rig = imported(folder, folder.write("a.bvh", stalk_bvh()));
  const auto tip_deg = [](const RigPlayer& player) {
    const Point way = player.end("Top") - player.end("Base");
    return std::atan2(way.x, way.y) / radians(1);
  };
  const auto at = [&](double time_s, std::vector<std::string> settings = {}) {
    settings.emplace_back("clock.refresh=48");
    return tip_deg(DiskRigPlayer(rig, settings).play_to(time_s));
  };
  CHECK(at(0.375) == Approx(30));
  CHECK(at(0.4375) == Approx(35));
  CHECK(at(1.25) == Approx(20));
  CHECK(at(1.25, {"clip.clip.loop=off"}) == Approx(70));
  CHECK(at(0.25, {"clip.clip.speed=2"}) == Approx(40));
  CHECK(at(0.5, {"clip.clip.beats=4"}) == Approx(20));
  CHECK(at(0.75, {"clip.clip.seam=0.25"}) == Approx(60));
  CHECK(at(0.875, {"clip.clip.seam=0.25"}) == Approx(40));

  for (const double travel : {0.0, 1.0}) {
    DiskRigPlayer player(rig, {fmt::format("clip.clip.travel={}", travel)});
    const double start = player.end("Base").x;
    CHECK(player.play_to(0.5).end("Base").x - start ==
          Approx(travel * player["bone.Top.length"] / 4).margin(1e-4));
  }

  folder.write("b.bvh", stalk_bvh(-10));
  const std::string both =
      folder.write("both.toml", read_file(rig) + "[[clip]]\nname = 'b'\nfile = 'b.bvh'\n");
  CHECK(tip_deg(DiskRigPlayer(both).play_to(0.5)) == Approx(0).margin(1e-3));
  CHECK(
      tip_deg(DiskRigPlayer(both, {"clip.clip.weight=0.25", "clip.b.weight=0.75"}).play_to(0.25)) ==
      Approx(-10).margin(0.1));
}

TEST_CASE("A knob bends a captured limb the same way as that swings through straight", "[clip]") {
  const TempDir folder;
  std::string bvh = replaced(stalk_bvh(0), "1 Xrotation", "2 Xrotation Zrotation");
  bvh.resize(bvh.find("0.125\n") + 6);
  for (int i = 0; i < 8; ++i) bvh += fmt::format("0 0 0 0 {} -0.5\n", i - 3.5);
  DiskRigPlayer player(imported(folder, folder.write("a.bvh", bvh)));
  player.send(Nudge{player.id("bone.Top_end.phi"), 60});
  for (player.play_to(1.05); player.time_s() < 1.8;) {
    const Point before = player.end("Top_end");
    REQUIRE(distance(player.step().end("Top_end"), before) < 0.01 * player["bone.Top_end.length"]);
  }
}

TEST_CASE("A capture reads the same however it was saved", "[clip]") {
  const std::string clean = stalk_bvh();
  std::string wide = "\xff\xfe";
  for (const char c : clean) wide += {c, '\0'};
  for (const std::string& text :
       {"\xef\xbb\xbf" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
        replaced(clean, " ", " \t"), wide,
        replaced(replaced(clean, "End Site\n  {", "end site {"), "Frames: ", "FRAMES :"),
        clean.substr(0, clean.size() - 1), clean + "1 2 3 4 5\n\n"}) {
    const Capture capture = parsed(text);
    CHECK(capture.numbers == parsed(clean).numbers);
    CHECK(capture.joints.back().name == "Top_end");
  }
}

TEST_CASE("A capture that is cut short anywhere gives its whole frames and a warning, or an error",
          "[clip]") {
  const std::string whole = stalk_bvh();
  const std::size_t first_row = whole.find("0.125\n") + 6;
  for (std::size_t size = 0; size + 4 < whole.size(); ++size) {
    CAPTURE(size);
    const std::string text = whole.substr(0, size);
    const auto rows =
        size > first_row
            ? std::count(text.begin() + static_cast<std::ptrdiff_t>(first_row), text.end(), '\n')
            : 0;
    std::vector<Diagnostic> warnings;
    if (rows == 0) {
      CHECK_THROWS_AS(parsed(text), Error);
    } else {
      CHECK(std::cmp_equal(parsed(text, &warnings).frames, rows));
      CHECK(warnings.size() == 1);
    }
  }
}

TEST_CASE("Each root of a capture keeps its own place", "[clip]") {
  // Upright sticks of 10. One starts 10 to the right of the other, and goes 90 toward the eye.
  const TempDir folder;
  const std::string rig = imported(folder, folder.write("two.bvh", R"(HIERARCHY
ROOT a { OFFSET -5 0 0 CHANNELS 1 Zrotation End Site { OFFSET 0 10 0 } }
ROOT b { OFFSET 5 0 0 CHANNELS 1 Zposition End Site { OFFSET 0 10 0 } }
MOTION
Frames: 3
Frame Time: 1
0 0
0 90
0 90
)"));
  const auto check_apart = [](const RigPlayer& player, const Point& sticks) {
    const Point stick = player.end("b_end") - player.end("b");
    CHECK(stick.y == Approx(length(stick)));
    CHECK(distance((player.end("b") - player.end("a")) / stick.y, sticks) < 0.01);
  };
  DiskRigPlayer playing(rig);
  check_apart(playing.play_to(0), {1, 0, 0});
  check_apart(playing.play_to(1.5), {1, 0, 9});
  DiskRigPlayer resting(rig, {"clip.clip.weight=0"});
  check_apart(resting.play_to(0), {1, 0, 6});
}

TEST_CASE("A wrong channel count or a bad number is refused at its line", "[clip]") {
  const auto with = [](const std::string& from, const std::string& to) {
    return parsed(replaced(stalk_bvh(), from, to));
  };
  CHECK_THROWS_WITH(with("CHANNELS 4", "CHANNELS 6"),
                    Contains("a.bvh:5:11: this counts 6 channels, and names 4"));
  CHECK_THROWS_WITH(with("1 Xrotation", "2 Xrotation Yrotation"),
                    Contains("a.bvh:19:1:") && Contains("5 numbers"));
  CHECK_THROWS_WITH(with("0.25 ", "0,25 "), Contains("a.bvh:21:1: there is a comma"));
  CHECK_THROWS_WITH(with("0.25 ", "nan "), Contains("a.bvh:21:1:"));
  CHECK(with("Frames: 8", "Frames: 99999999999").frames == 8);
}

}  // namespace
}  // namespace animac::test
