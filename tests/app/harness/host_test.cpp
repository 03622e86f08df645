#include <catch2/catch.hpp>
#include <csignal>
#include <cstdio>
#include <random>

#include "app/files/load_program.hpp"
#include "app/harness/fake_serial_port.hpp"
#include "app/harness/harness_fitter.hpp"
#include "core/engine/animator.hpp"
#include "devices/midi/serial_decoder.hpp"
#include "support/process.hpp"

namespace animac::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes pair_of(int sensor, int position) {
  const auto byte = [](int number) { return static_cast<std::uint8_t>(number); };
  return {0xbf, byte(sensor), byte(position / 128), byte(sensor + 32), byte(position % 128)};
}

std::vector<int> positions_in(SerialDecoder& decoder, const Bytes& bytes) {
  std::vector<int> positions;
  for (const std::uint8_t byte : bytes) {
    if (const auto pair = decoder.take(byte))
      positions.push_back(128 * pair->front().data2 + pair->back().data2);
  }
  return positions;
}

TEST_CASE("A serial line is read with or without running status, and resynchronises", "[harness]") {
  SerialDecoder decoder;
  CHECK(positions_in(decoder, {0xbf, 0, 1, 32, 2, 3, 4, 35, 5, 0xb0, 7, 1, 39, 0, 0xf0}).empty());
  CHECK(positions_in(decoder, {1, 2, 0xbf, 0, 1, 32, 2, 3, 4, 35, 5}) == std::vector{130, 517});
  CHECK(positions_in(decoder, {0xb0, 7, 1, 0xb0, 39, 0}) == std::vector{128});
  CHECK(positions_in(decoder, {0xbf, 0, 32, 2, 3, 4, 35, 5, 0xbf, 3, 4, 35, 6}) ==
        std::vector{518});
  CHECK(positions_in(decoder, {0xfc, 0xc0, 3, 0x90, 1, 2, 33, 4}).empty());
}

TEST_CASE("No corrupt byte moves a joint far, and a real jump gets through", "[harness]") {
  for (std::size_t at = 0; at < 5; ++at) {
    for (int byte = 0; byte < 256; ++byte) {
      SerialDecoder decoder;
      for (int i = 0; i < 2; ++i) positions_in(decoder, pair_of(3, 8000));
      Bytes corrupted = pair_of(3, 8000);
      corrupted[at] = static_cast<std::uint8_t>(byte);
      for (const int position : positions_in(decoder, corrupted))
        REQUIRE(std::abs(position - 8000) < 2048);
      REQUIRE(positions_in(decoder, pair_of(3, 8001)) == std::vector{8001});
    }
  }
  SerialDecoder decoder;
  for (int i = 0; i < 2; ++i) positions_in(decoder, pair_of(3, 0));
  CHECK(positions_in(decoder, pair_of(3, 16000)).empty());
  CHECK(positions_in(decoder, pair_of(3, 16010)) == std::vector{16010});
}

TEST_CASE("The fit finds each joint's sensor, direction and range, however they are wired",
          "[harness]") {
  const Program dancer = load_program({"dancer"}).program;
  const std::vector<FitMove> moves = default_fit_moves(dancer.rig.params());
  REQUIRE(moves.size() == 16);
  std::mt19937 random(5);
  std::vector<int> wiring(moves.size());
  std::iota(wiring.begin(), wiring.end(), 7);
  std::ranges::shuffle(wiring, random);
  constexpr std::size_t unwired = 3, clumsy = 5;
  const auto position = [](std::size_t joint, double share) {
    return static_cast<int>(8000 + 100.0 * static_cast<double>(joint) +
                            (joint % 2 == 0 ? 5000 : -3000) * share);
  };

  // The wearer is slow, trembles, and drags the next joint along: once nearly as far.
  std::optional<std::size_t> asked;
  bool has_fumbled = false;
  HarnessFitter fit(moves, [&](const std::string& line) {
    has_fumbled |= line.starts_with("Two sensors");
    asked = std::isdigit(line.front()) != 0 ? std::optional(std::stoul(line) - 1) : std::nullopt;
  });
  std::vector<double> shares(moves.size());
  for (int tick = 0; tick < 50 * 300 && !fit.is_done(); ++tick) {
    for (std::size_t joint = 0; joint < moves.size(); ++joint) {
      const double drag = asked == clumsy && !has_fumbled ? 0.6 : 0.1;
      const double goal = asked == joint ? 1 : asked == joint - 1 ? drag : 0;
      shares[joint] += std::clamp(goal - shares[joint], -0.02, 0.02);
      if (joint != unwired)
        fit.receive({16, wiring[joint]},
                    position(joint, shares[joint]) + static_cast<int>(random() % 41) - 20,
                    tick / 50.0);
    }
    fit.service(tick / 50.0);
  }
  CHECK(has_fumbled);
  REQUIRE(fit.found() == 15);

  const TempDir folder;
  const Program fitted =
      load_program({.rig = "dancer", .maps = {folder.write("me.toml", fit.map_text(dancer))}})
          .program;
  Animator animator(fitted);
  for (std::size_t joint = 0; joint < moves.size(); ++joint) {
    const Bytes bytes = pair_of(wiring[joint], position(joint, 0.5));
    animator.receive(MidiMessage{bytes[0], bytes[1], bytes[2]}, 0);
    animator.receive(MidiMessage{bytes[0], bytes[3], bytes[4]}, 0);
  }
  animator.seek(1.3);
  for (std::size_t joint = 0; joint < moves.size(); ++joint) {
    const FitMove& move = moves[joint];
    CAPTURE(move.target);
    if (joint != unwired)
      CHECK(animator.frame().values[fitted.rig.params().match(move.target).front()] ==
            Approx((move.straight + move.posed) / 2).margin(1));
  }
}

// Holds sensor 0 at a position, and sends that fifty times a second.
void hold(HarnessFitter& fit, int position, double from_s, double to_s) {
  for (int tick = 0; from_s + tick / 50.0 < to_s; ++tick) {
    fit.receive({16, 0}, position, from_s + tick / 50.0);
    fit.service(from_s + tick / 50.0);
  }
}

TEST_CASE("A fitted mouth is shut at rest, though its sensor can go where a mouth cannot",
          "[harness]") {
  const Program face = load_program({"face"}).program;
  HarnessFitter fit({{"warp.mouth.stretch_y", 1, 12, "Open"}}, [](const std::string&) {});
  hold(fit, 8000, 0, 2);
  hold(fit, 11000, 2, 4);
  REQUIRE(fit.found() == 1);

  const TempDir folder;
  const Program fitted =
      load_program({.rig = "face", .maps = {folder.write("me.toml", fit.map_text(face))}}).program;
  const auto [position, stretch] =
      GENERATE(table<int, double>({{8000, 1}, {11000, 12}, {0, 0.25}}));
  Animator animator(fitted);
  const Bytes bytes = pair_of(0, position);
  animator.receive(MidiMessage{bytes[0], bytes[1], bytes[2]}, 0);
  animator.receive(MidiMessage{bytes[0], bytes[3], bytes[4]}, 0);
  animator.seek(1);
  CHECK(animator.frame().values[fitted.rig.params().match("warp.mouth.stretch_y").front()] ==
        Approx(stretch).margin(0.01));
}

TEST_CASE("A fit skips no joint while its cable is out, and asks for that move again",
          "[harness]") {
  int prompts = 0;
  HarnessFitter fit({{"camera.yaw", 0, 90, "Turn"}}, [&](const std::string& line) {
    prompts += line.starts_with("1 of 1") ? 1 : 0;
  });
  hold(fit, 8000, 0, 2);
  fit.on_link_lost();
  for (int second = 2; second < 60; ++second) fit.service(second);
  CHECK_FALSE(fit.is_done());
  hold(fit, 8000, 60, 62);
  hold(fit, 11000, 62, 64);
  CHECK(prompts == 2);
  CHECK(fit.found() == 1);
}

TEST_CASE("fit waits for its port, speaks to the wearer and writes a map", "[harness]") {
#ifdef __APPLE__
  return (void)std::puts("SKIPPED: on macOS a pseudo-terminal cannot stand in for a serial port");
#endif
  const TempDir folder;
  Process fit({animac_path(), "fit", "--serial", folder / "port", "--joint", "camera.yaw=0:90",
               "-o", folder / "box.toml"});
  const auto says = [&](const char* words) { return fit.out().find(words) != std::string::npos; };
  REQUIRE(eventually([&] { return says("no such serial port yet"); }));
  const FakeSerialPort cable(folder / "port");
  REQUIRE(eventually([&] {
    cable.send(pair_of(9, says("1 of 1") ? 0 : 16383));
    return says("Wrote 1 joint");
  }));
  CHECK(fit.wait().status == 0);
  CHECK_THAT(read_file(folder / "box.toml"),
             Catch::Contains("cc = 9") && Catch::Contains("range = [90, 0]"));

  CHECK(run_animac({"fit", "-o", folder / "box.toml"}).status == 1);
  CHECK(run_animac({"fit", "-o", folder / "new.toml", "--joint", "camera.yaw=5"}).status == 2);
  const ProcessResult played = run_animac(
      {"play", "--virtual", "--headless", "--seconds", "0.5", "--serial", folder / "box.toml"});
  CHECK(played.status == 0);
  CHECK_THAT(played.err, Catch::Contains("not a serial port"));
}

}  // namespace
}  // namespace animac::test
