#include <fmt/format.h>

#include <csignal>

#include "app/files/disk.hpp"
#include "app/files/load_program.hpp"
#include "core/engine/animator.hpp"
#include "core/rig/camera.hpp"
#include "load/adl/scripts.hpp"
#include "load/import/picture_file.hpp"
#include "support/process.hpp"

namespace animac::test {
namespace {

const std::string two_bones = R"(
[camera]
perspective = 0.25
[[bone]]
name = "arm"
phi = 20
length = 0.5
[[bone]]
name = "left hand"
x = 0.1
phi = 90
length = 0.2
[[reach]]
name = "grab"
bone = "left hand"
weight = 0
[[control]]
cc = 1
target = "bone.arm.phi"
add = true
range = [0, 10]
smooth = 0
)";

struct ScriptedRig {
  explicit ScriptedRig(const std::string& components) {
    folder.write("arm.toml", two_bones);
    script = folder.write("s.adl", "rigscene { filename \"arm.toml\";\n" + components + "}");
    program = load_program({.script = script}).program;
  }

  Values at(double time_s) const { return frame_at(program, time_s).values; }
  double value(const std::string& path, double time_s) const {
    return at(time_s)[program.rig.params().match(path).at(0)];
  }
  PosedBone bone(std::size_t index, double time_s) const {
    return pose(program.rig, at(time_s))[index];
  }

  TempDir folder;
  std::string script;
  Program program;
};

TEST_CASE("A script animates any parameter of a rig, starting from its rest value", "[adl]") {
  const std::string ramp = " { change { linear { duration 2; endvalue 60; } } } ";
  const ScriptedRig rig("arm { phi" + ramp + "} camera { yaw" + ramp +
                        "} bone { \"left hand\" { twist" + ramp + "} }");
  CHECK(rig.value("bone.arm.phi", 1) == Approx(40));
  CHECK(rig.value("camera.yaw", 1) == Approx(30));
  CHECK(rig.value("bone.left hand.twist", 9) == Approx(60));
  CHECK(length_s(rig.program.rig, rig.program.motion) == 2);
  CHECK(run_animac({"script", rig.script, "--time", "0.01"}).out ==
        "component,x,y,z\narm.phi,20.2,0,0\ncamera.yaw,0.3,0,0\nbone.left hand.twist,0.3,0,0\n");

  CHECK(ScriptedRig("loop 3; arm { phi" + ramp + "}").value("bone.arm.phi", 7) == Approx(40));
  CHECK_THROWS_WITH(ScriptedRig("arn { phi" + ramp + "}"),
                    Contains("s.adl:2:7") && Contains("did you mean \"arm.phi\"?"));
  CHECK_THROWS_WITH(ScriptedRig("arm { phi" + ramp + "} bone { arm { phi" + ramp + "} }"),
                    Contains("animated twice"));
}

TEST_CASE("A knob adds to a script, which can follow the keys' clock", "[adl]") {
  ScriptedRig rig("clock \"keys\"; arm { phi { change { linear { startvalue 0; slope 10; } } } }");
  rig.program.rig.set_rest(param_id("keys.speed"), 2);
  Animator animator(rig.program);
  animator.receive(MidiMessage{0xb0, 1, 127}, 0);
  animator.seek(2);
  CHECK(animator.frame().values[param_id("bone.*.phi", 0)] == Approx(50));
}

TEST_CASE("A move carries a bone, the figure, a reach's target or the camera", "[adl]") {
  const std::string arc =
      "move { circle { startpos <0,0,1>; normal y; radius 1; angle 180; duration 2; } } }";
  const ScriptedRig bone("arm {" + arc);
  CHECK_THAT(bone.bone(0, 1).start.position, near({1, 0, 0}, 1e-6));
  CHECK_THAT(bone.bone(0, 1).end.position, near({1, 0, -0.5}, 1e-6));

  const Vector hand = ScriptedRig("").bone(1, 0).end.position;
  CHECK_THAT(ScriptedRig("navel {" + arc).bone(1, 1).end.position,
             near(hand + Vector(1, 0, 0), 1e-6));
  CHECK_THAT(ScriptedRig("navel { front x;" + arc).bone(1, 1).end.position,
             near({1, hand.y, -hand.x}, 1e-6));
  CHECK(ScriptedRig("grab {" + arc).value("reach.grab.z", 2) == Approx(-1));

  const Camera camera(
      ScriptedRig("camera { move { straight { endpos <1,1,-1>; duration 1; } } }").at(1));
  CHECK_THAT(camera.to_view({1, 1, -1}), near({0, 0, 1 / camera.lens.convergence}, 1e-5));
  CHECK(camera.zoom == Approx(4 / std::sqrt(3)));
}

TEST_CASE("A script's moves go on tape, and play back without it", "[adl]") {
  const ScriptedRig rig(
      "navel { front x; move { circle { normal y; radius 1; angle 90; duration 1; } } }");
  const std::string tape = rig.folder / "take.wav";
  REQUIRE(run_animac({"render", "--script", rig.script, "--record", tape}).status == 0);
  const ProcessResult played =
      run_animac({"render", "--tape", tape, "-o", "-", "--seconds", "0.5"});
  const ProcessResult live = run_animac({"render", "--script", rig.script, "-o", "-", "--seconds",
                                         "0.5", "--record", tape, "--overwrite"});
  CHECK((played.out == live.out && played.out.size() == std::size_t{96'000} * 12));
}

TEST_CASE("A script reloads on saving, and an invalid one does not stop playback", "[adl]") {
  const ScriptedRig rig("");
  Process show({animac_path(), "play", "--script", rig.script, "--headless", "--virtual", "--rate",
                "48000"});
  const auto hears = [&](const std::string& words) {
    return eventually([&] { return (show.out() + show.err()).find(words) != std::string::npos; });
  };
  REQUIRE(hears("playing"));
  rig.folder.write("s.adl",
                   "rigscene { filename \"arm.toml\";\n arm { phi { change { linear { } } } } }");
  CHECK(hears("s.adl:2:23: too little is known"));
  rig.folder.write(
      "s.adl",
      "rigscene { filename \"arm.toml\"; arm { phi { change { linear { slope 1; } } } } }");
  CHECK(hears("reloaded"));
  show.signal(SIGINT);
  CHECK(show.wait().status == 0);
}

TEST_CASE("In the shipped piece the rocket meets the aeroplane", "[adl]") {
  const Program program = load_program({.script = "flight"}).program;
  const auto place = [&](const std::vector<PosedBone>& posed, const std::string& name) {
    return posed[std::ranges::find(program.rig.bone_names(), name) -
                 program.rig.bone_names().begin()]
        .end.position;
  };
  double nearest = HUGE_VAL;
  for (int frame = 0; frame < 48 * 14; ++frame) {
    const std::vector<PosedBone> posed = pose(program.rig, frame_at(program, frame / 48.0).values);
    nearest = std::min(nearest, glm::distance(place(posed, "plane"), place(posed, "rocket")));
  }
  CHECK(nearest < 0.3);
}

TEST_CASE("POV-Ray frames differ from their scene only where it is animated", "[adl]") {
  const TempDir folder;
  const std::string head =
      "// caf\xe9 #declare Size = 9;\r\n/* { // Ball */ #debug \"{ // Ball \\\" }\"\r\n";
  const std::string middle =
      "\r\n#declare Size2 = Size;\r\nunion { // Ball <-- named\r\n sphere { // Ball core\r\n 0, 1 "
      "} "
      "// }\r\n";
  folder.write("s.pov",
               head + "#declare Size =\r\n 1 /* ; */;" + middle + "}#declare Size = 2;\r\n");
  const std::string script = folder.write("s.adl", R"(povscene { filename "s.pov";
    Size { change { linear { startvalue 1; endvalue 3; } } }
    Ball { move { straight { startdir y; startspeed 2; } } } })");
  REQUIRE(
      run_animac({"script", script, "-o", folder / "out", "--fps", "2", "--seconds", "2"}).status ==
      0);
  CHECK(std::distance(std::filesystem::directory_iterator(folder / "out"), {}) == 4);
  const std::string frame = read_file(folder / "out/s0001.pov");
  CHECK(frame.substr(0, frame.rfind("\n// animac")) ==
        head + "#declare Size = 1.5;\r\n" + middle +
            " matrix <0, 1, 0, -1, 0, 0, 0, 0, 1, 0, 1, 0> }\r\n");

  folder.write("s.pov", "#declare Size = 1; sphere { // ball\n 0, 1 }");
  const ProcessResult refused =
      run_animac({"script", script, "-o", folder / "none", "--seconds", "2"});
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, Contains("s.adl:3:5") && Contains("did you mean \"ball\"?"));
  CHECK_FALSE(std::filesystem::exists(folder / "none"));
}

TEST_CASE("POV-Ray draws an animated object where it belongs, and as bright", "[adl]") {
  if (Process({"sh", "-c", "command -v povray"}).wait().status != 0)
    return (void)std::puts("SKIPPED: no povray");
  const TempDir folder;
  // Seen from above, 10 units across, with x to the right and z up. The red nose is 1 ahead.
  folder.write("s.pov", R"(#version 3.7; global_settings { assumed_gamma 1 }
    camera { orthographic location 20 * y right 10 * x up 10 * z direction -y }
    #default { finish { emission 1 ambient 0 } }
    #declare Glow = 0;
    union { // Ship
      sphere { <5, 5, 5>, 0.4 pigment { rgb <0, Glow, 0> } }
      sphere { <5, 5, 6>, 0.3 pigment { rgb <1, 0, 0> } } })");
  const std::string script = folder.write("s.adl", R"(povscene { filename "s.pov";
    Glow { change { linear { startvalue 1; slope -0.2; } } }
    Ship { center 5; front z; up y; move { straight { startpos <-2,0,0>; length 3; startspeed 2; }
                                           circle { normal y; radius 2; angle 180; } } } })");
  REQUIRE(
      run_animac({"script", script, "-o", folder / "out", "--fps", "1", "--seconds", "4"}).status ==
      0);

  const double turn = 1.5;  // radians, at 3 s
  for (const auto& [frame, place, ahead] :
       {std::tuple(1, Vector(0, 0, 0), Vector(1, 0, 0)),
        std::tuple(3, Vector(1 + 2 * std::sin(turn), 0, 2 * std::cos(turn) - 2),
                   Vector(std::cos(turn), 0, -std::sin(turn)))}) {
    const ProcessResult drawn =
        Process({"sh", "-c",
                 fmt::format(
                     "cd \"$0\" && povray -D +W200 +H200 +WT1 File_Gamma=1 +Is000{}.pov +Of.png",
                     frame),
                 folder / "out"})
            .wait();
    INFO(drawn.err);
    REQUIRE(drawn.status == 0);
    const Image image = read_picture(disk(), folder / "out/f.png");
    std::array<Vector, 2> sums{};
    std::array<double, 2> weights{};
    int green = 0;
    for (int row = 0; row < 200; ++row) {
      for (int column = 0; column < 200; ++column) {
        const auto pixel = std::span(image.rgba).subspan(std::size_t{4} * (row * 200 + column));
        green = std::max<int>(green, pixel[1]);
        for (const int colour : {0, 1}) {
          sums.at(colour) += 1.0 * pixel[colour] * Vector(column - 99.5, 0, 99.5 - row) / 20.0;
          weights.at(colour) += pixel[colour];
        }
      }
    }
    CHECK_THAT(sums[1] / weights[1], near(place, 0.03));
    CHECK_THAT(sums[0] / weights[0], near(place + ahead, 0.03));
    CHECK(green == Approx(65535 * (1 - 0.2 * frame)).margin(257));
  }
}

}  // namespace
}  // namespace animac::test
