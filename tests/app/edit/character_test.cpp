#include <filesystem>
#include <iostream>
#include <numbers>

#include "app/edit/disk_rig_player.hpp"
#include "app/edit/gltf_builder.hpp"
#include "app/edit/import/import_rig.hpp"
#include "load/import/kd_tree.hpp"
#include "load/import/line_file.hpp"
#include "load/import/model/model_art.hpp"
#include "load/import/model/scene_codec.hpp"
#include "load/import/model/scene_file.hpp"

namespace animac::test {
namespace {

constexpr float root_half = std::numbers::sqrt2_v<float> / 2;

// Joints at heights 0, 1 and 2 under a rig node, and one triangle. Its corners are (0, 0, 0) on the
// first joint, (1, 1, 0) half on that and half on the second, and (1, 2, 0) on the second.
GltfBuilder arm_model(const std::string& rig_node = "", const std::string& elbow = "rig:Elbow.L",
                      float reach = 1) {
  GltfBuilder model;
  model.nodes = {R"({"name":"Rig","children":[1,4])" + rig_node + "}",
                 R"({"name":"Base","children":[2]})",
                 R"({"name":")" + elbow + R"(","translation":[0,1,0],"children":[3]})",
                 R"({"translation":[0,1,0]})", R"({"name":"Base","mesh":0,"skin":0})"};
  using Bytes = std::vector<std::uint8_t>;
  const std::array parts{model.add("VEC3", 3, std::vector<float>{0, 0, 0, 1, 1, 0, reach, 2, 0}),
                         model.add("VEC4", 4, Bytes(12, 0)),
                         model.add("VEC4", 4, Bytes{255, 0, 0, 0, 100, 0, 0, 0, 0, 0, 0, 0}, true),
                         model.add("VEC4", 4, Bytes(12, 1)),
                         model.add("VEC4", 4, Bytes{0, 0, 0, 0, 100, 0, 0, 0, 255, 0, 0, 0}, true),
                         model.add("VEC3", 3, std::vector<float>{0, 0, 0, 0, 0, 0, 0, 0, 1})};
  model.meshes = {fmt::format(
      R"({{"extras":{{"targetNames":["bulge"]}},"primitives":[{{"attributes":{{"POSITION":{},"JOINTS_0":{},)"
      R"("WEIGHTS_0":{},"JOINTS_1":{},"WEIGHTS_1":{}}},"targets":[{{"POSITION":{}}}]}}]}})",
      parts[0], parts[1], parts[2], parts[3], parts[4], parts[5])};
  std::vector<float> unbind;
  for (const float height : {0.F, 1.F, 2.F})
    unbind.insert(unbind.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -height, 0, 1});
  model.skins = {fmt::format(R"({{"joints":[1,2,3],"inverseBindMatrices":{}}})",
                             model.add("MAT4", 16, unbind))};
  model.animate("bend", 2, "rotation", {0, 0, 0, 1, 0, 0, root_half, root_half});
  model.animate("jerk", 2, "rotation", {0, 0, root_half, root_half, 0, 0, 0, 1}, "STEP");
  model.animate("grow", 2, "scale", {1, 1, 1, 3, 3, 3});
  model.animate("toss", 1, "translation", {0, 0, 0, 0, 0, 0, 0, 4, 0, 0, -4, 0, 0, 0, 0, 0, 0, 0},
                "CUBICSPLINE");
  model.animate("puff", 4, "weights", {0, 1});
  return model;
}

std::string rig_of_model(const TempDir& folder, const std::string& file) {
  import_rig({.file = file, .output = folder / "model.toml", .overwrite = true});
  return folder / "model.toml";
}

// Where each point of the wireframe is, by the definition of a bind, from the navel.
std::vector<Point> skin_of(const RigPlayer& player, const LineArt::Level* other = nullptr) {
  const Rig& rig = player.loaded.program.rig;
  const Values& values = player.animator.frame().values;
  const LineArt& art = *rig.artwork().back().lines;
  const LineArt::Level& level = other != nullptr ? *other : art.levels.front();
  std::vector<Point> points;
  for (std::size_t i = 0; i < level.points.size(); ++i) {
    glm::vec3 point = level.points[i];
    for (std::size_t n = 0; n < art.blends.size(); ++n)
      point += values[rig.params().ids<spec::blend_rows>(art.blends[n]).first] * level.shifts[n][i];
    Point& sum = points.emplace_back(-player["navel.x"], -player["navel.y"], -player["navel.z"]);
    for (std::size_t n = 0; n < 4; ++n) {
      const LineArt::Bind& bind = art.binds[level.skin_weights[i].binds[n]];
      const double girth = bind.r > 0 ? values[param_id("bone.*.r", bind.bone)] / bind.r : 1;
      const Point own = Point(bind.to_bone * glm::vec4(point, 1)) *
                        Point(girth, stretched_length(values, bind.bone) / bind.length, girth);
      const BoneEnd& start = player.posed[bind.bone].start;
      sum += double{level.skin_weights[i].weights[n]} * (start.position + start.axes * own);
    }
  }
  return points;
}

// In units of the arm's first bone.
double skin_miss(const RigPlayer& player, const Point& wanted) {
  const double unit = player.loaded.program.rig.rest()[player.id("bone.rig:Elbow.L.length")];
  double miss = HUGE_VAL;
  for (const Point& point : skin_of(player)) miss = std::min(miss, distance(point / unit, wanted));
  return miss;
}

std::string import_error(const std::string& file) {
  const ProcessResult result = run_animac({"import", file, "-o", "-"});
  CHECK(result.status == 1);
  return result.err;
}

TEST_CASE("A character's skin goes where its weights and keys put it, under any armature",
          "[model]") {
  struct Armature {
    const char* json;
    Point axes;
  };
  struct Moment {
    std::vector<std::string> settings;
    Point middle, top;
  };
  const double h = root_half;
  const std::vector<Moment> moments{
      {{}, {1, 1, 0}, {1, 2, 0}},
      {{"clip.bend.weight=1"}, {(1 + h) / 2, 1 + h / 2, 0}, {0, 1 + 2 * h, 0}},
      {{"clip.jerk.weight=1"}, {0.5, 1.5, 0}, {-1, 2, 0}},
      {{"clip.jerk.weight=0.5", "clip.puff.weight=0.5"},
       {(1 + h) / 2, 1 + h / 2, 0},
       {0, 1 + 2 * h, 0.25}},
      {{"clip.grow.weight=1"}, {1.5, 1, 0}, {2, 3, 0}},
      {{"clip.toss.weight=1"}, {1, 2, 0}, {1, 3, 0}},
      {{"blend.bulge.weight=1"}, {1, 1, 0}, {1, 2, 1}},
      {{"bone.joint.r=0.2"}, {1.5, 1, 0}, {2, 2, 0}}};
  for (const Armature& armature : {Armature{"", {1, 1, 1}},
                                   {R"(,"scale":[100,100,100],"rotation":[0,1,0,0])", {-1, 1, -1}},
                                   {R"(,"scale":[-0.01,0.01,0.01])", {-1, 1, 1}}}) {
    const TempDir folder;
    const std::string rig = rig_of_model(folder, arm_model(armature.json).write(folder));
    const DiskRigPlayer keeps_cached(rig);
    for (auto [settings, middle, top] : moments) {
      CAPTURE(armature.json, settings);
      settings.insert(settings.begin(), {"clip.*.weight=0", "clip.*.run=off", "clip.*.at=0.5"});
      DiskRigPlayer player(rig, settings);
      player.step();
      CHECK(std::max(skin_miss(player, armature.axes * middle),
                     skin_miss(player, armature.axes * top)) < 2e-3);
    }
  }
}

TEST_CASE("A saved model is read again, and says what to do if its joints no longer fit",
          "[model]") {
  const TempDir folder;
  const std::string file = arm_model().write(folder);
  const std::string rig = rig_of_model(folder, file);
  DiskRigPlayer old(rig, {"clip.*.weight=0"});
  const std::filesystem::path buffer = canonical(folder.path()) / "a b.bin";
  CHECK(std::ranges::count(old.loaded.files, buffer) == 1);

  const auto saved = std::filesystem::last_write_time(file);
  arm_model("", "rig:Elbow.L", 3).write(folder);
  std::filesystem::last_write_time(file, saved);
  last_write_time(buffer, saved + std::chrono::seconds(5));
  CHECK(skin_miss(DiskRigPlayer(rig, {"clip.*.weight=0"}).step(), {3, 2, 0}) < 2e-3);

  arm_model("", "Renamed").write(folder);
  CHECK_THAT(load_error(rig, disk()), Contains("renamed") && Contains("animac import"));
  std::vector<Diagnostic> warnings;
  CHECK(rig_beside(file, ".", warnings) == rig);
  folder.write("model.toml", "# the user's own");
  CHECK(rig_beside(file, ".", warnings) == folder / "model-2.toml");
  CHECK(read_file(rig) == "# the user's own");
}

TEST_CASE(
    "A chain of a hundred animated nodes, alike in name and with no skin, is followed to its end",
    "[model]") {
  constexpr int links = 100;
  GltfBuilder model;
  const std::size_t points = model.add("VEC3", 3, std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0});
  model.meshes = {fmt::format(R"({{"primitives":[{{"attributes":{{"POSITION":{}}}}}]}})", points)};
  const std::size_t times = model.add("SCALAR", 1, std::vector<float>{0});
  const float half = std::numbers::pi_v<float> / links;
  const std::size_t turn =
      model.add("VEC4", 4, std::vector<float>{0, 0, std::sin(half), std::cos(half)});
  std::vector<std::string> channels;
  for (int i = 0; i <= links; ++i) {
    model.nodes.push_back(
        fmt::format(R"({{"name":"é.*","translation":[0,1,0],{}}})",
                    i < links ? fmt::format(R"("children":[{}])", i + 1) : R"("mesh":0)"));
    channels.push_back(
        fmt::format(R"({{"sampler":0,"target":{{"node":{},"path":"rotation"}}}})", i));
  }
  model.animations = {fmt::format(R"({{"samplers":[{{"input":{},"output":{}}}],"channels":[{}]}})",
                                  times, turn, fmt::join(channels, ","))};
  const TempDir folder;
  DiskRigPlayer player(rig_of_model(folder, model.write(folder)));
  CHECK(distance(player.step().end("é._"), player.end("é.__101")) < 1e-4);  // it closes a circle
}

TEST_CASE("A model opens nothing outside its folder", "[model]") {
  const TempDir outer, folder;
  GltfBuilder model = arm_model();
  model.write(outer);
  std::filesystem::create_symlink(outer / "a b.bin", folder / "link.bin");
  const std::string name = outer.path().filename().string();
  for (const std::string& uri :
       {"../" + name + "/a b.bin", "%2e%2e/" + name + "/a b.bin", outer / "a b.bin",
        "file://" + outer / "a b.bin", std::string("link.bin")}) {
    model.uri = uri;
    CHECK_THROWS_WITH(read_model(disk(), model.write(folder)), Contains("outside its folder"));
  }
}

TEST_CASE(
    "STL and PLY stand with Z up on one bone, and a file that is cut short or lies is refused",
    "[model]") {
  const TempDir folder;
  const std::string stl =
      "solid a\nfacet normal 0 -1 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 "
      "2\nendloop\nendfacet\n";
  const auto ply = [](const char* vertices, const char* face) {
    return fmt::format(
        "ply\r\nformat ascii 1.0\r\ncomment Created by Blender 3.4\r\nelement vertex "
        "{}\r\nproperty float x\r\n"
        "property float y\r\nproperty float z\r\nelement face 1\r\nproperty list uchar int "
        "vertex_indices\r\n"
        "end_header\r\n0 0 0\r\n1 0 0\r\n1 0 2\r\n0 0 2\r\n{}",
        vertices, face);
  };
  for (const std::string& file :
       {folder.write("a.STL", stl + "endsolid a"), folder.write("a.ply", ply("4", "4 0 1 2 3"))}) {
    const DiskRigPlayer player(rig_of_model(folder, file));
    REQUIRE(player.loaded.program.rig.bones().size() == 1);
    const LineArt& art = *player.loaded.program.rig.artwork()[0].lines;
    CHECK((art.solid && distance(art.extent, glm::vec3(0.5, 1, 0)) < 1e-5F));
  }
  const std::string glb = read_file(ANIMAC_SOURCE_DIR "/rigs/art/pip.glb");
  for (const std::string& file :
       {folder.write("cut.stl", stl), folder.write("vast.ply", ply("2000000000", "3 0 1 2")),
        folder.write("astray.ply", ply("4", "4 0 1 2 900000000")),
        folder.write("cut.glb", glb.substr(0, glb.size() / 2)),
        folder.write("obj.fbx", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")})
    CHECK_THAT(import_error(file), Contains(file) && Contains("damaged"));

  const std::string encoded = encode_model_file(disk(), arm_model().write(folder));
  for (std::size_t size = 0; size < encoded.size(); size += 37)
    CHECK_THROWS_AS(decode_scene(encoded.substr(0, size), "a"), Error);
}

TEST_CASE("An FBX node turns about its pivot, with Z up", "[model]") {
  const TempDir folder;
  // A quarter turn about Z before the keys, and another by 1 s, both about (1, 0, 0).
  const std::string file = folder.write("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
GlobalSettings: {
Properties70: {
P: "UpAxis", "int", "Integer", "",2
P: "FrontAxis", "int", "Integer", "",1
P: "FrontAxisSign", "int", "Integer", "",-1
P: "TimeMode", "enum", "", "",11
}
}
Objects: {
Geometry: 1, "Geometry::", "Mesh" {
Vertices: *9 {
a: 1,0,0,3,0,0,1,0,1
}
PolygonVertexIndex: *3 {
a: 0,1,-3
}
}
Model: 2, "Model::Door", "Mesh" {
Properties70: {
P: "RotationActive", "bool", "", "",1
P: "RotationPivot", "Vector3D", "Vector", "",1,0,0
P: "PreRotation", "Vector3D", "Vector", "",0,0,90
}
}
AnimationStack: 3, "AnimStack::swing", "" {
Properties70: {
P: "LocalStop", "KTime", "Time", "",46186158000
}
}
AnimationLayer: 4, "AnimLayer::", "" {
}
AnimationCurveNode: 5, "AnimCurveNode::R", "" {
}
AnimationCurve: 6, "AnimCurve::", "" {
KeyTime: *2 {
a: 0,46186158000
}
KeyValueFloat: *2 {
a: 0,90
}
}
}
Connections: {
C: "OO",2,0
C: "OO",1,2
C: "OO",4,3
C: "OO",5,4
C: "OP",5,2, "Lcl Rotation"
C: "OP",6,5, "d|Z"
}
)");
  const Model model = read_model(disk(), file);
  REQUIRE(model.joints.size() == 1);
  const Capture capture = capture_of(model, 0);
  std::vector<Capture::Placed> placed(1);
  capture.sample(0.5 / capture.frame_s, placed);
  std::vector<Point> points;
  visit_posed_points(model, placed, [&](const Point& point) { points.push_back(point); });
  const std::vector<Point> wanted{{1, 0, 0}, {1 - 2 * root_half, 0, -2 * root_half}, {1, 1, 0}};
  for (std::size_t i = 0; i < wanted.size(); ++i) CHECK(distance(points.at(i), wanted[i]) < 1e-4);
}

TEST_CASE("Pip stays on the screen, has limbs on the first knobs, and takes a reach and a capture",
          "[model]") {
  const TempDir folder;
  std::filesystem::copy(ANIMAC_SOURCE_DIR "/rigs/art/pip.glb", folder.path());
  const std::string rig = rig_of_model(folder, folder / "pip.glb");
  const std::string text = read_file(rig);
  DiskRigPlayer dancing(rig);
  const std::vector<std::string>& names = dancing.loaded.program.rig.bone_names();
  CHECK(std::vector(names.begin(), names.begin() + 4) ==
        std::vector<std::string>{"Chest", "Head_end", "LeftForeArm", "LeftHand"});
  const Point navel_place(dancing.step()["navel.x"], dancing["navel.y"], dancing["navel.z"]);
  double farthest = 0;
  for (int i = 1; i < 16; ++i) {
    for (const Point& point : skin_of(dancing.play_to(i / 4.0)))
      farthest = std::max(
          {farthest, std::abs(point.x + navel_place.x), std::abs(point.y + navel_place.y)});
  }
  CHECK((farthest > 0.7 && farthest < 0.95));

  const Point goal = dancing.end("LeftArm") + Point(0.1, 0.1, 0.2);
  folder.write("model.toml",
               text + fmt::format("[[reach]]\nbone = 'LeftHand'\nx = {}\ny = {}\nz = {}\n", goal.x,
                                  goal.y, goal.z));
  CHECK(distance(DiskRigPlayer(rig).play_to(3.75).end("LeftHand"), goal) < 1e-4);

  // Someone with their arms straight up, and their shins swung back.
  std::string bvh = "HIERARCHY ROOT hips { OFFSET 0 0 0 CHANNELS 1 Yposition\n";
  for (const auto& [side, x] : {std::pair("Left", 1), std::pair("Right", -1)}) {
    bvh += fmt::format(
        "JOINT {0}Thigh {{ OFFSET {1} 0 0\nJOINT {0}Shin {{ OFFSET 0 -4 0\nJOINT {0}Foot {{ OFFSET "
        "0 0 -4 }} }} }}\n"
        "JOINT {0}Arm {{ OFFSET {1} 5 0\nJOINT {0}Elbow {{ OFFSET 0 3 0\nJOINT {0}Hand {{ OFFSET 0 "
        "3 0 }} }} }}\n",
        side, x);
  }
  folder.write("up.bvh", bvh + "}\nMOTION\nFrames: 1\nFrame Time: 1\n4\n");
  folder.write("model.toml", text + "[[clip]]\nfile = 'up.bvh'\nup = 'y'\n");
  DiskRigPlayer copying(rig, {"clip.dance.weight=0"});
  copying.step();
  CHECK(normalize(copying.end("RightHand") - copying.end("RightArm")).y > 0.999);
  CHECK(normalize(copying.end("LeftFoot") - copying.end("LeftLeg")).z < -0.999);
}

TEST_CASE("The corpus's robot, which is bound with Z up, points its feet as a capture does",
          "[corpus]") {
  const std::string corpus = ANIMAC_SOURCE_DIR "/../shared/corpus/";
  if (!std::filesystem::exists(corpus)) {
    std::cout << "SKIPPED: there is no corpus\n";
    return;
  }
  const TempDir folder;
  const std::string text =
      read_file(rig_of_model(folder, corpus + "character/RobotExpressive.glb"));
  DiskRigPlayer player(
      folder.write("model.toml", text + "[[clip]]\nfile = '" + corpus + "bvh/cmu_walk.bvh'\n"),
      {"clip.Dance.weight=0"});
  player.step();  // a T-pose
  for (const char* foot : {"Foot.L_end", "Foot.R_end"})
    CHECK(player.bone(foot).start.axes[1].z > 0.8);
}

TEST_CASE("The corpus's FBX character is skinned as Maya skins it", "[corpus]") {
  const std::string stem = ANIMAC_SOURCE_DIR "/../shared/corpus/character/maya_kenney_character_";
  const std::string file = stem + "7700_binary.fbx";
  if (!std::filesystem::exists(file)) {
    std::cout << "SKIPPED: there is no corpus\n";
    return;
  }
  const TempDir folder;
  DiskRigPlayer player(rig_of_model(folder, file), {"clip.*.run=off"});
  const SkinnedMesh mesh = read_model(disk(), file).mesh;
  const LineArt::Level vertices{.points = mesh.points, .skin_weights = mesh.skin_weights};
  for (const int frame : {4, 9}) {
    player.set("clip.#1.at", frame / 24.0);
    const std::vector<Point> skin = skin_of(player.step().step(), &vertices);
    const Polyline ours(skin.begin(), skin.end());
    const Bounds bounds = bounds_of(ours);
    const Mesh theirs = read_mesh(disk(), fmt::format("{}{}.obj", stem, frame));
    const KdTree tree(theirs.points);
    float worst = 0;
    for (glm::vec3 point : ours) {
      point = (point - bounds.centre()) / bounds.greatest();
      worst = std::max(worst, distance(point, theirs.points[tree.nearest(point)]));
    }
    CHECK(worst < 1e-3F);
  }
}

}  // namespace
}  // namespace animac::test
