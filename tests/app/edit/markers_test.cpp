#include <random>

#include "app/edit/disk_rig_player.hpp"
#include "app/edit/import/import_rig.hpp"
#include "app/edit/marked_walker.hpp"
#include "load/import/markers/assignment.hpp"
#include "load/import/markers/c3d_file.hpp"

namespace animac::test {
namespace {

constexpr double walk_rate_hz = 48;

C3dBuilder marked_walk() { return MarkedWalker::take(96, walk_rate_hz); }

void hide_markers(C3dBuilder& file, std::string_view labels, int first = 0, int end = 96) {
  for (std::size_t i = 0; i < file.labels.size(); ++i) {
    for (int frame = first; frame < end && labels.find(file.labels[i]) != labels.npos; ++frame)
      file.frames[frame][i].reset();
  }
}

// Returns the warnings, or the error.
std::string import_take(const TempDir& folder, const C3dBuilder& file,
                        std::optional<std::string> as = {}) try {
  std::string said;
  for (const Diagnostic& warning : import_rig({.file = folder.write("take.c3d", file.bytes()),
                                               .as = std::move(as),
                                               .output = folder / "take.toml",
                                               .overwrite = true}))
    said += to_string(warning);
  return said;
} catch (const Error& error) {
  return error.what();
}

// Distances need no common axes. Returns how far those between the rig's points differ from those
// between the walker's, in its millimetres. `points` gives the two for a frame.
template <class Points>
double mean_error_mm(const std::string& rig, int first, int end, const Points& points) {
  DiskRigPlayer player(rig);
  std::vector<std::pair<Point, Point>> all;
  for (int frame = first; frame < end; frame += 3) {
    player.play_to((frame + 0.5) / walk_rate_hz);
    points(player, MarkedWalker(frame / walk_rate_hz), all);
  }
  const auto sum = [&](const auto& term) {
    double total = 0;
    for (const auto& one : all) {
      for (const auto& other : all)
        total += term(distance(one.first, other.first), distance(one.second, other.second));
    }
    return total / static_cast<double>(all.size() * all.size());
  };
  const double scale = sum([](double, double theirs) { return theirs; }) /
                       sum([](double ours, double) { return ours; });
  return sum([&](double ours, double theirs) { return std::abs(scale * ours - theirs); });
}

double joint_error_mm(const TempDir& folder, std::string_view only = "", int first = 0,
                      int end = 96) {
  return mean_error_mm(folder / "take.toml", first, end,
                       [&](const RigPlayer& player, const MarkedWalker& walker, auto& all) {
                         for (const auto& [bone, place] : walker.joints) {
                           if (only.empty() || only.find(bone) != only.npos)
                             all.emplace_back(player.bone(bone).start.position, place);
                         }
                       });
}

markers::Take parsed_take(const std::string& bytes, std::vector<Diagnostic> warnings = {}) {
  return markers::parse_c3d(bytes, "a.c3d", warnings);
}

TEST_CASE("C3D points are read alike from every processor, number type, unit and axis",
          "[markers]") {
  for (const auto processor : {C3dBuilder::intel, C3dBuilder::dec, C3dBuilder::mips}) {
    for (const double scale : {-0.1, 0.01}) {
      CAPTURE(processor, scale);
      const C3dBuilder::Frame frame{Point(10, -20, 150), Point(1), std::nullopt};
      const markers::Take take = parsed_take(
          C3dBuilder{{"A", "Bend", "B"}, {frame, frame}, 50, processor, scale, "cm", "+Z", {"Bend"}}
              .bytes());
      REQUIRE(take.labels == std::vector<std::string>{"A", "B"});
      REQUIRE(take.frames == 2);
      CHECK(take.frame_s == Approx(0.02));
      CHECK(distance(take.row(1)[0], glm::vec3(0.1, 1.5, 0.2)) < 1e-5);
      CHECK(!markers::is_seen(take.row(1)[1]));
    }
  }
}

TEST_CASE("A C3D file may pass 65,535 frames and 255 labels, and a broken one is refused",
          "[markers]") {
  C3dBuilder file{.frames = {66'000, {Point(1)}}, .rate_hz = 300, .scale = 1};
  CHECK(parsed_take(file.bytes()).frames == 33'000);
  file.frames = {3, C3dBuilder::Frame(300, Point(1))};
  file.labels.assign(299, "A");
  file.labels.emplace_back("last");
  const std::string whole = file.bytes();
  CHECK(parsed_take(whole).labels.back() == "last");

  std::vector<Diagnostic> warnings;
  markers::parse_c3d(whole.substr(0, whole.size() - 1), "a.c3d", warnings);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0].what, Contains("2 of its 3 frames"));
  const auto with = [&](std::size_t at, char byte) {
    return std::string(whole).replace(at, 1, 1, byte);
  };
  for (const auto& [bytes, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"HIERARCHY", "not a C3D file"},
           {whole.substr(0, 100), "before its parameters"},
           {whole.substr(0, 700), "before one whole frame"},
           {with(515, 9), "Intel, DEC or MIPS"},
           {with(3, 127), "too many points"},
           {with(23, 127), "frames a second"},
           {with(16, 0), "header is damaged"}})
    CHECK_THROWS_WITH(parsed_take(bytes), Contains("a.c3d: ") && Contains(complaint));
}

TEST_CASE("Points are paired at the least total cost, and not greedily", "[markers]") {
  const auto pairs = markers::cheapest_pairs(std::vector<double>{-9, -8, -7, -1, 3, 2}, 2);
  REQUIRE(pairs.size() == 2);
  CHECK((pairs[0].row == 1 && pairs[0].column == 0 && pairs[1].row == 0 && pairs[1].column == 1));
}

TEST_CASE("A figure solved from markers has its joints where the person's were", "[markers]") {
  const TempDir folder;
  C3dBuilder file = marked_walk();
  std::string said;
  SECTION("by their labels") {}
  SECTION("by another set's, with a prefix") {
    const std::map<std::string, std::string> others{
        {"LASI", "WaistLFront"}, {"RASI", "R.ASIS"}, {"LKNE", "l_fle"}, {"RTHI", "unheard"}};
    for (std::string& label : file.labels)
      label = "Ann:" + (others.contains(label) ? others.at(label) : label);
  }
  SECTION("with a heel and a toe mislabelled") {
    std::iter_swap(std::ranges::find(file.labels, "LHEE"), std::ranges::find(file.labels, "LTOE"));
    said = "labels are exchanged";
  }
  SECTION("with no labels, in any order, among strays, and through gaps") {
    hide_markers(file, "RKNE LWRA LASI", 30, 60);
    file.labels.clear();
    std::mt19937 random(1);
    for (C3dBuilder::Frame& frame : file.frames) {
      frame.emplace_back(Point(900, 30, -400));
      std::ranges::shuffle(frame, random);
    }
  }
  const std::string warnings = import_take(folder, file);
  CHECK((said.empty() ? warnings.empty() : warnings.find(said) != warnings.npos));
  CHECK(joint_error_mm(folder) < 6);
}

TEST_CASE("A limb that is hidden moves on to where it is next seen, with no jump", "[markers]") {
  const TempDir folder;
  C3dBuilder file = marked_walk();
  hide_markers(file, "LELB LWRA LWRB LFIN", 40, 64);
  hide_markers(file, "RKNE RASI", 20, 80);
  REQUIRE(import_take(folder, file).empty());
  CHECK(joint_error_mm(folder, "shin_r foot_r", 20, 80) < 6);

  DiskRigPlayer player(folder / "take.toml");
  Point last = player.play_to(0.5).end("forearm_l");
  std::array<double, 2> longest{};  // step, while it is seen and while it is not
  for (int frame = 25; frame < 90; ++frame) {
    const Point now = player.step().end("forearm_l");
    double& step = longest[frame > 38 && frame < 67 ? 1 : 0];
    step = std::max(step, distance(now, std::exchange(last, now)));
  }
  CHECK(longest[1] < 1.2 * longest[0]);
}

TEST_CASE("A passing reflection is not taken for a hidden marker that has no label", "[markers]") {
  const TempDir folder;
  C3dBuilder file = marked_walk();
  hide_markers(file, "LANK LHEE", 30, 60);
  file.labels.clear();
  for (C3dBuilder::Frame& frame : file.frames) frame.emplace_back();
  for (const int frame : {44, 45, 46})
    file.frames[frame].back() =
        MarkedWalker(frame / walk_rate_hz).markers.at("LANK") + Point(0, 60, 90);
  REQUIRE(import_take(folder, file).empty());
  const auto shin = [&](const RigPlayer& player, const MarkedWalker& walker, auto& all) {
    for (const char* bone : {"foot_l", "foot_r", "shin_l", "hand_r"})
      all.emplace_back(player.bone(bone).start.position, walker.joints.at(bone));
  };
  CHECK(mean_error_mm(folder / "take.toml", 45, 46, shin) < 6);
}

TEST_CASE("Markers shown alone fill the screen, though one lies far off", "[markers]") {
  const TempDir folder;
  C3dBuilder file = marked_walk();
  file.labels.emplace_back("far");
  for (C3dBuilder::Frame& frame : file.frames) frame.emplace_back(Point(9000, 0, 0));
  REQUIRE(import_take(folder, file, "markers").empty());
  DiskRigPlayer player(folder / "take.toml");
  const auto height_of = [&](const char* label) {
    const auto number = std::ranges::find(file.labels, label) - file.labels.begin() + 1;
    return player.play_to(0.1).end("marker" + std::to_string(number)).y;
  };
  CHECK(height_of("LFHD") - height_of("LHEE") > 1.2);
}

TEST_CASE("Markers are shown where they were, with the figure or alone", "[markers]") {
  const TempDir folder;
  C3dBuilder file = marked_walk();
  hide_markers(file, "C7", 10, 20);
  for (const std::string as : {"both", "markers"}) {
    REQUIRE(import_take(folder, file, as).empty());
    const std::string rig = read_file(folder / "take.toml");
    const auto bead = [&](const std::string& label) {
      const std::size_t end = rig.find("\"  # \"" + label), start = rig.rfind('"', end - 1) + 1;
      return rig.substr(start, end - start);
    };
    const auto points = [&](const RigPlayer& player, const MarkedWalker& walker, auto& all) {
      for (const char* label : {"LTOE", "RFIN", "LBHD"}) {
        all.emplace_back((player.bone(bead(label)).start.position + player.end(bead(label))) / 2.0,
                         walker.markers.at(label));
      }
      if (as == "both") all.emplace_back(player.end("thigh_l"), walker.joints.at("shin_l"));
    };
    CHECK(mean_error_mm(folder / "take.toml", 0, 96, points) < (as == "both" ? 3 : 0.2));
    CHECK(DiskRigPlayer(folder / "take.toml").play_to(0.3)["bone." + bead("C7") + ".length"] == 0);
  }
}

TEST_CASE("A take says which markers it lacks, and gives what figure it can", "[markers]") {
  const TempDir folder;
  C3dBuilder file = marked_walk();
  hide_markers(
      file,
      "C7 CLAV STRN T10 LSHO RSHO LELB RELB LWRA RWRA LWRB RWRB LFIN RFIN LFHD RFHD LBHD RBHD");
  CHECK_THAT(import_take(folder, file), Contains("lacks the markers C7") && Contains("waist"));
  CHECK(joint_error_mm(folder, "shin_l shin_r foot_l foot_r") < 6);
  hide_markers(file, "LKNE RKNE LTHI RTHI");
  CHECK_THAT(import_take(folder, file), Contains("LKNE") && Contains("no standing person"));
}

TEST_CASE("Opened markers are solved once, replace nothing, and can drive the dancer",
          "[markers]") {
  const TempDir folder;
  C3dBuilder file = marked_walk();
  const std::string take = folder.write("take.c3d", file.bytes());
  folder.write("take.solved.bvh", "another's");
  std::vector<Diagnostic> warnings;
  const std::string rig = rig_beside(take, folder.path(), warnings);
  CHECK(rig_beside(take, folder.path(), warnings) == rig);
  CHECK(read_file(folder / "take.solved.bvh") == "another's");
  file.frames.resize(10);
  CHECK(rig_beside(folder.write("take.c3d", file.bytes()), folder.path(), warnings) != rig);

  std::filesystem::remove(take);
  DiskRigPlayer solved(rig);
  DiskRigPlayer dancer(folder.write("dance.toml",
                                    "use = [{ file = 'dancer' }]\n"
                                    "clip = [{ file = 'take.solved-2.bvh', figure = 'dancer' }]"),
                       {"oscillator.*.depth=0"});
  for (const std::string bone : {"arm_l", "forearm_r", "thigh_r", "shin_l"}) {
    const auto way = [](RigPlayer& player, const std::string& name) {
      return player.play_to(1.01).bone(name).start.axes[1];
    };
    CHECK(dot(way(solved, bone), way(dancer, "dancer." + bone)) > 0.999);
  }
}

}  // namespace
}  // namespace animac::test
