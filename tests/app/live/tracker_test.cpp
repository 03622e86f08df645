// Live bodies. Poses are written as Unity has them: X is the avatar's right, Y up and Z forward.

#include <arpa/inet.h>
#include <unistd.h>

#include <bit>
#include <random>
#include <regex>
#include <sstream>

#include "app/live/input/vmc_decoder.hpp"
#include "app/live/live_config.hpp"
#include "app/live/player.hpp"
#include "app/live/trackers.hpp"
#include "app/playback/saved_setup.hpp"
#include "core/engine/processor.hpp"
#include "core/motion/live/live_body.hpp"
#include "load/formats/tracker_setup.hpp"

namespace animac::test {
namespace {

// The figure faces the eye.
constexpr glm::dvec3 its_left(1, 0, 0), its_up(0, 1, 0), its_front(0, 0, 1);

std::string osc_text(const std::string& text) { return text + std::string(4 - text.size() % 4, 0); }

std::string osc_word(std::uint32_t word) {
  word = htonl(word);
  return {reinterpret_cast<const char*>(&word), 4};
}

std::string vmc_message(const std::string& what, const std::string& name,
                        const std::vector<double>& numbers) {
  std::string bytes = osc_text("/VMC/Ext/" + what) +
                      osc_text(",s" + std::string(numbers.size(), 'f')) + osc_text(name);
  for (const double number : numbers)
    bytes += osc_word(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
  return bytes;
}

// As Quaternion.AngleAxis, which turns clockwise seen from the axis's tip.
std::string vmc_bone(const std::string& name, double degrees = 0, glm::dvec3 axis = {0, 1, 0},
                     glm::dvec3 place = {0, 0, 0}) {
  axis *= std::sin(radians(degrees) / 2);
  return vmc_message(
      "Bone/Pos", name,
      {place.x, place.y, place.z, axis.x, axis.y, axis.z, std::cos(radians(degrees) / 2)});
}

// A T-pose, and then these.
std::string vmc_pose(std::vector<std::string> changes = {}) {
  for (const char* name :
       {"Hips", "Head", "LeftUpperArm", "RightUpperArm", "LeftUpperLeg", "RightUpperLeg"})
    changes.insert(changes.begin(), vmc_bone(name));
  std::string bytes = osc_text("#bundle") + osc_word(0) + osc_word(1);
  for (const std::string& change : changes) bytes.append(osc_word(change.size())).append(change);
  return bytes;
}

// The left arm forward with its forearm up, the right arm down, and the right knee raised.
const std::string salute =
    vmc_pose({vmc_bone("LeftUpperArm", 90, {0, 1, 0}), vmc_bone("LeftLowerArm", -90, {0, 0, 1}),
              vmc_bone("RightUpperArm", -90, {0, 0, 1}), vmc_bone("RightUpperLeg", -90, {1, 0, 0}),
              vmc_bone("RightLowerLeg", 90, {1, 0, 0})});

double degrees_between(const glm::dvec3& a, const glm::dvec3& b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) / radians(1);
}

glm::dvec3 way_of(const Rig& rig, const Values& values, const std::string& name) {
  const auto bone = std::ranges::find(rig.bone_names(), name) - rig.bone_names().begin();
  return pose(rig, values).at(bone).start.axes[1];
}

struct TrackedRig {
  explicit TrackedRig(const std::string& rig, const std::vector<std::string>& flags = {"0"})
      : engine(load_program({rig}).program, {48000}, 0, {.bodies = bodies.get()}) {
    for (std::size_t i = 0; i < flags.size(); ++i)
      (*bodies)[i].configure(parse_tracker(flags[i], i).body);
  }

  // Each sender's packet comes before each frame. Returns how many parts were malformed.
  int play(int frames, const std::vector<std::string>& packets = {}) {
    int errors = 0;
    while (frames-- > 0) {
      for (std::size_t i = 0; i < packets.size(); ++i) {
        std::string bytes = packets[i];
        const int unread = read_osc_packet(bytes, [&](const OscMessage& message) {
          errors += decoders[i].receive(message) ? 0 : 1;
        });
        errors += unread;
        (*bodies)[i].send(decoders[i].pose());
      }
      engine.begin_frame();
      std::vector<float> samples(engine.samples_left() * engine.channels());
      engine.process(samples);
    }
    return errors;
  }

  const Rig& rig() { return engine.instance()->program().rig; }
  const Values& values() { return engine.instance()->latest_frame().values; }
  double value(const std::string& path) { return values()[rig().params().match(path).at(0)]; }
  glm::dvec3 way(const std::string& bone) { return way_of(rig(), values(), bone); }
  bool points(const std::string& bone, const glm::dvec3& wanted) {
    UNSCOPED_INFO(bone << " is out by " << degrees_between(way(bone), wanted));
    return degrees_between(way(bone), wanted) < 0.5;
  }

  std::unique_ptr<LiveBodies> bodies = std::make_unique<LiveBodies>();
  std::array<VmcDecoder, 2> decoders;
  Processor engine;
};

TEST_CASE("A tracked body takes a figure from its oscillators, its clips or its gait", "[slow]") {
  const auto names = GENERATE(
      std::array{"dancer", "arm_l", "forearm_l", "arm_r", "thigh_r", "shin_r"},
      std::array{"pip", "LeftForeArm", "LeftHand", "RightForeArm", "RightLeg", "RightFoot"},
      std::array{"runner", "arm_l.upper", "arm_l.hand", "arm_r.upper", "leg_r.thigh",
                 "leg_r.shin"});
  TrackedRig figure(names[0]);
  figure.play(30, {salute});
  CHECK((figure.points(names[1], its_front) && figure.points(names[3], -its_up)));
  CHECK((figure.points(names[4], its_front) && figure.points(names[5], -its_up)));
  if (names[0] != std::string("runner"))  // whose elbow is a hinge
    CHECK(figure.points(names[2], its_up));

  figure.play(12, {vmc_pose({vmc_bone("Hips", 90), vmc_bone("LeftLowerArm")})});  // to its right
  CHECK(figure.points(names[1], its_front));
}

TEST_CASE("Two senders play two figures: one in a mirror, and one with its arms alone") {
  const TempDir folder;
  const std::string rig = folder.write(
      "two.toml", "use = [{file = 'dancer', name = 'a'}, {file = 'dancer', name = 'b'}]");
  TrackedRig pair(rig, {"0,mirror", "0,only=arms"}), untracked(rig);
  pair.play(30, {salute, vmc_pose({vmc_bone("LeftUpperArm", -90, {0, 0, 1})})});
  untracked.play(30);
  CHECK((pair.points("a.arm_r", its_front) && pair.points("a.thigh_l", its_front)));
  CHECK(pair.points("a.arm_l", -its_up));
  CHECK(pair.points("b.arm_l", pair.way("b.torso")));
  for (const char* path : {"bone.b.thigh_l.phi", "bone.b.torso.twist", "bone.b.navel.y"})
    CHECK(pair.value(path) == untracked.value(path));
}

TEST_CASE("An avatar's size, floor, place and bone axes make no difference") {
  TrackedRig plain("dancer"), odd("dancer");
  plain.play(30, {vmc_pose()});
  // In centimetres, far away, and with Y down each leg.
  std::vector<std::string> bones{vmc_bone("Hips", 0, {0, 1, 0}, {900, 500, -300})};
  for (const std::string side : {"Left", "Right"}) {
    bones.push_back(vmc_bone(side + "UpperLeg", 180, {1, 0, 0}));
    bones.push_back(vmc_bone(side + "LowerLeg", 0, {1, 0, 0}, {0, 40, 0}));
    bones.push_back(vmc_bone(side + "Foot", 0, {1, 0, 0}, {0, 40, 0}));
  }
  odd.play(30, {vmc_pose(bones)});
  CHECK((odd.points("shin_l", -its_up) && odd.points("foot_l", plain.way("foot_l"))));
  CHECK(odd.value("bone.hips.y") == Approx(plain.value("bone.hips.y")).margin(1e-3));
  CHECK(odd.value("bone.hips.x") == Approx(0).margin(1e-3));

  bones[0] = vmc_bone("Hips", 0, {0, 1, 0}, {5000, 500, -300});
  odd.play(10, {vmc_pose(bones)});
  CHECK(odd.value("bone.hips.x") == Approx(0).margin(1e-3));  // found anew, and so not moved
  for (int step = 1; step <= 25; ++step) {
    bones[0] = vmc_bone("Hips", 0, {0, 1, 0}, {5000 + 3 * step, 500, -300});
    odd.play(1, {vmc_pose(bones)});
  }
  CHECK(odd.value("bone.hips.x") == Approx(-0.35).margin(0.03));
}

TEST_CASE("A body never snaps: in, across a gap, into a mirror, through a change of rig, or out",
          "[slow]") {
  TrackedRig figure("dancer"), untracked("dancer");
  figure.play(1);
  glm::dvec3 last = figure.way("arm_l");
  double fastest = 0;
  const auto play = [&](int frames, const std::vector<std::string>& packets) {
    for (; frames > 0; --frames) {
      figure.play(1, packets);
      const glm::dvec3 now = figure.way("arm_l");
      fastest = std::max(fastest, degrees_between(std::exchange(last, now), now));
    }
  };
  play(30, {salute});
  play(12, {});
  play(20, {vmc_pose()});
  CHECK(figure.points("arm_l", its_left));
  play(12, {});
  play(20, {salute});
  (*figure.bodies)[0].configure({.mirrors = true});
  play(20, {salute});
  figure.engine.offer(load_program({"dancer"}).program, ProgramChangeKind::edit);
  play(1, {salute});
  CHECK(figure.points("arm_l", -its_up));
  const std::string lost = osc_text("/VMC/Ext/OK") + osc_text(",iiii") + osc_word(1) + osc_word(3) +
                           osc_word(0) + osc_word(0);
  play(1, {lost});
  play(70, {salute});
  untracked.play(187);
  CHECK(figure.values() == untracked.values());
  CHECK((fastest > 4 && fastest < 12));  // a right angle in 0.3 s peaks at 9.4° a frame

  figure.play(30, {vmc_pose({osc_text("/VMC/Ext/OK") + osc_text(",i") + osc_word(1)})});
  figure.engine.offer(load_program({"pip"}).program, ProgramChangeKind::next_figure);
  figure.play(1, {vmc_pose()});
  CHECK(figure.points("LeftForeArm", its_left));
}

TEST_CASE("A tracker's jumps are faded and its slow samples joined, but a punch is followed") {
  TrackedRig figure("stick");
  const auto arm_at = [](double degrees, double hips_deg = 0) {
    return vmc_pose({vmc_bone("LeftUpperArm", degrees), vmc_bone("Hips", hips_deg)});
  };
  const auto way_at = [](double degrees) {
    return glm::dvec3(std::cos(radians(degrees)), 0, std::sin(radians(degrees)));
  };
  double least = 0, most = 0;  // of the arm's steps
  const auto play = [&](int frames, const std::vector<std::string>& packets) {
    for (; frames > 0; --frames) {
      const glm::dvec3 before = figure.way("arm_l");
      figure.play(1, packets);
      least = std::min(least, degrees_between(before, figure.way("arm_l")));
      most = std::max(most, degrees_between(before, figure.way("arm_l")));
    }
  };
  figure.play(30, {arm_at(0)});
  SECTION("a glitch of two frames") {
    play(2, {arm_at(100)});
    play(5, {arm_at(0)});
    CHECK(most < 5);
  }
  SECTION("a body found anew, facing away") {
    play(20, {arm_at(0, 180)});
    CHECK((most < 20 && figure.points("arm_l", -its_left)));  // a half turn peaks at 18.8°
  }
  SECTION("a punch at 1,900 degrees a second") {
    for (const double degrees : {15, 55, 90, 90, 80}) {
      play(1, {arm_at(degrees)});
      CHECK(degrees_between(figure.way("arm_l"), way_at(degrees)) < 2);
    }
  }
  SECTION("30 samples a second, of 6 degrees a frame") {
    for (int frame = 1; frame < 80; ++frame) {
      if (frame == 56) std::tie(least, most) = std::pair(180, 0);
      const int sample = frame * 30 / 48;
      play(1, {arm_at(sample * 6 * 48 / 30.0)});
    }
    CHECK((least > 3 && most < 7.5));  // and not 0 and 9.6
    CHECK(degrees_between(figure.way("arm_l"), way_at(79 * 6)) < 2 * 6);
  }
}

TEST_CASE("Jitter is halved, while a moving limb trails by under two degrees") {
  TrackedRig figure("stick");
  std::mt19937 random(1);
  std::uniform_real_distribution<double> jitter(-1.5, 1.5);
  const auto error_at = [&](double sent_deg, double true_deg) {
    figure.play(1, {vmc_pose({vmc_bone("LeftUpperArm", sent_deg, {0, 0, 1})})});
    return degrees_between(figure.way("arm_l"),
                           {std::cos(radians(true_deg)), -std::sin(radians(true_deg)), 0});
  };
  figure.play(30, {vmc_pose()});
  double sent = 0, shown = 0, trail = 0;
  for (int frame = 0; frame < 200; ++frame) {
    const double noise = jitter(random);
    sent += noise * noise;
    shown += std::pow(error_at(noise, 0), 2);
  }
  for (int frame = 0; frame < 100; ++frame) {
    const double angle = 80 * std::sin(0.002 * frame * frame);
    trail = std::max(trail, error_at(angle, angle));
  }
  UNSCOPED_INFO("jitter " << std::sqrt(shown / sent) << ", trail " << trail);
  CHECK((std::sqrt(shown / sent) < 0.5 && trail < 2));
}

TEST_CASE("Blend values find a face by any of their usual names, and bad numbers change nothing",
          "[slow]") {
  const auto blend = [](const char* name, double value) {
    return vmc_message("Blend/Val", name, {value});
  };
  const std::string talk =
      vmc_pose({blend("A", 0.5), blend("Blink_L", 1), blend("eyeBlinkRight", 1)});
  TrackedRig pip("pip"), face("face");
  pip.play(30, {talk});
  face.play(20, {talk});
  CHECK(pip.value("blend.oh.weight") == Approx(0.5));
  CHECK(pip.value("blend.blink.weight") == Approx(1));
  CHECK(face.value("warp.eyes.stretch_y") == Approx(0.25));
  CHECK(face.value("warp.mouth.stretch_y") > 5);

  const std::string bad = vmc_pose({blend("A", NAN), vmc_bone("LeftUpperArm", NAN),
                                    vmc_message("Bone/Pos", "Hips", {1}),
                                    vmc_message("Bone/Pos", "Hips", {0, 0, 0, 0, 0, 0, 0}),
                                    vmc_bone("Tail", 90), vmc_message("Cam", "x", {})});
  CHECK(pip.play(1, {bad}) == 4);
  CHECK((pip.value("blend.oh.weight") == Approx(0.5) && pip.points("LeftForeArm", its_left)));
}

TEST_CASE("A tracker's flag is written as it was read, and a wrong one says what to give") {
  const std::string flag = "0.0.0.0:5,mirror,only=head+left_leg+right_leg,figure=3,smooth=0";
  CHECK(tracker_flag(parse_tracker("0.0.0.0:5,smooth=0,figure=3,only=legs+head,mirror", 0), 0) ==
        flag);
  for (const char* wrong :
       {"", "x", "1,only=", "1,only=tail", "1,figure=1.5", "1,smooth=nan", "1,x"})
    CHECK_THROWS_AS(parse_tracker(wrong, 0), UsageError);
}

TEST_CASE("Trackers come from flags, a show or the saved set-up, and a show opens no network") {
  const TempDir folder;
  setenv("XDG_CONFIG_HOME", (folder / "settings").c_str(), 1);
  const auto show = [&](const std::string& vmc) {
    return folder.write("show.toml", "vmc = " + vmc + "\n[[rig]]\nfile = 'stick'\n");
  };
  const auto load = [](const std::string& rig, std::vector<std::string> flags, bool is_start) {
    LiveConfig config;
    config.play.tape.program.rig = rig;
    config.play.vmc = std::move(flags);
    const LoadedConfig loaded = load_config(config, is_start, [](auto /*warnings*/) {});
    return loaded.plan.saved_vmc.empty() ? loaded.config.play.vmc : loaded.plan.saved_vmc;
  };
  using Texts = std::vector<std::string>;
  CHECK(load(show("['5,mirror', '0.0.0.0:7']"), {}, true) == Texts{"5,mirror", "7"});
  CHECK_THAT(run_animac({"check", folder / "show.toml"}).err, Catch::Contains("--vmc 0.0.0.0:7"));
  CHECK(load(show("5"), {"9"}, true) == Texts{"9"});
  CHECK_THROWS_WITH(load(show("'5,only=tail'"), {}, true), Catch::Contains("show.toml:1:7"));

  save_setup({.vmc = {"3,smooth=4"}});
  CHECK(load("stick", {}, true) == Texts{"3,smooth=4"});
  CHECK(load("stick", {}, false).empty());  // it has since been switched off
  CHECK(load(show("5"), {}, true) == Texts{"5"});

  Trackers first, second;
  first.configure(Texts{"0"});
  CHECK(second.open_if_free(Texts{first.status().at(0).address, "0"}).size() == 1);
  CHECK(second.flags() == Texts{"0,figure=2"});
}

TEST_CASE("With two trackers, play's closing line says which port each count is for") {
  const std::string out =
      run_animac({"play", "--headless", "--rate=48000", "--seconds=0.05", "--vmc=0", "--vmc=0"})
          .out;
  std::smatch ports;
  REQUIRE(std::regex_search(out, ports, std::regex("VMC on (\\S+)\\n.*VMC on (\\S+)\\n")));
  CHECK_THAT(out, Catch::Contains("0 malformed on " + ports.str(1) +
                                  ", VMC packets 0 good, 0 malformed on " + ports.str(2)));
}

TEST_CASE("play counts VMC packets, records the body, and dubs a live arm over that tape") {
  const TempDir folder;
  const auto perform = [&](std::vector<std::string> flags, const std::string& packet) {
    flags.insert(flags.begin(),
                 {animac_path(), "play", "--headless", "--rate=48000", "--seconds=1.2"});
    Process player(flags);
    std::string said;
    std::smatch port;
    REQUIRE(eventually([&] {
      return std::regex_search(said = player.out(), port, std::regex("VMC on 127.0.0.1:(\\d+)\n"));
    }));
    const int sender = socket(AF_INET, SOCK_DGRAM, 0);
    const sockaddr_in to{.sin_family = AF_INET,
                         .sin_port = htons(std::stoi(port[1])),
                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const auto send = [&](const std::string& bytes) {
      sendto(sender, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&to),
             sizeof to);
    };
    send("junk");
    send(vmc_bone("Hips", NAN));
    eventually([&] { return send(packet), player.out().find("played") != std::string::npos; });
    close(sender);
    CHECK_THAT(player.wait().out, Catch::Contains(" good, 2 malformed"));
  };
  const auto error_on = [&](const std::string& tape, const std::string& bone,
                            const glm::dvec3& way) {
    const std::string text = run_animac({"pose", "--tape", folder / tape, "--time=1.15"}).out;
    glm::dvec3 start(0), end(0);
    std::istringstream row(text.substr(text.find('\n' + bone + ',') + bone.size() + 1));
    char comma = 0;
    for (glm::dvec3* point : {&start, &end})
      row >> comma >> point->x >> comma >> point->y >> comma >> point->z;
    REQUIRE(row);
    return glm::distance(glm::normalize(end - start), way) / radians(1);
  };
  perform({"dancer", "--vmc=0", "--record", folder / "one.wav"}, salute);
  CHECK(error_on("one.wav", "arm_l", its_front) < 1);
  perform({"--tape", folder / "one.wav", "--vmc=0,only=left_arm", "--count-in=0", "--record",
           folder / "two.wav"},
          vmc_pose());
  CHECK(error_on("two.wav", "arm_l", its_left) < 1);
  CHECK(error_on("two.wav", "thigh_r", its_front) < 1);
}

}  // namespace
}  // namespace animac::test
