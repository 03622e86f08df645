#include <catch2/catch.hpp>
#include <csignal>
#include <numbers>
#include <random>
#include <sstream>

#include "app/harness/fake_serial_port.hpp"
#include "app/harness/simulator.hpp"
#include "support/process.hpp"

namespace animac::test {
namespace {

Approx position_of(double counts, double low = 0, double high = 1023) {
  return Approx(16383 * (counts - low) / (high - low)).margin(16383 / (high - low));
}

double resting(int sensor) { return 100 + 26 * sensor; }

TEST_CASE("Each of 32 inputs is sent as its own control, and sent again every second",
          "[harness]") {
  Simulator chip;
  chip.voltage = [](int sensor, double) { return sensor == 5 ? 0 : resting(sensor); };
  chip.run(2.2);
  for (int sensor = 0; sensor < 32; ++sensor) {
    CAPTURE(sensor);
    if (sensor == 5) {
      CHECK(chip.sent(sensor).empty());
    } else {
      CHECK(chip.position(sensor) == position_of(resting(sensor)));
      CHECK_FALSE(chip.sent(sensor, 1.2).empty());
    }
  }
}

TEST_CASE("The converter is clocked at the 50 to 200 kHz that ten bits need", "[harness]") {
  Simulator chip;
  chip.run(0.02);
  CHECK(chip.fastest_adc_hz >= 50e3);
  CHECK(chip.fastest_adc_hz <= 200e3);
}

TEST_CASE("Sensors that all move share the line fairly, sixteen at over 40 a second", "[harness]") {
  const int moving = GENERATE(16, 32);
  Simulator chip;
  chip.voltage = [&](int sensor, double t) {
    return sensor < moving ? 512 + 400 * std::sin(2 * std::numbers::pi * t + sensor)
                           : resting(sensor);
  };
  chip.run(2.5);
  for (int sensor = 0; sensor < moving; ++sensor) {
    const auto sent = chip.sent(sensor, 0.5);
    CAPTURE(moving, sensor);
    CHECK(std::ssize(sent) >= 2 * 40 * 16 / moving);
    for (const auto& value : sent)  // no more than 15 ms stale
      REQUIRE(std::abs(value.position / 16383.0 * 1023 - chip.voltage(sensor, value.time_s)) <
              400 * 2 * std::numbers::pi * 0.015);
  }
  CHECK(chip.values.back().time_s < 2.5 + 2 * Simulator::byte_s);  // the line carried it all
  CHECK(chip.flash_bytes <= 32768 / 2);
  CHECK(chip.ram_bytes() <= 2048 / 2);
}

TEST_CASE("A lone move is on the wire within 10 ms", "[harness]") {
  Simulator chip;
  std::array<double, 32> counts{};
  counts.fill(500);
  chip.voltage = [&](int sensor, double) { return counts.at(sensor); };
  chip.run(0.5);
  std::mt19937 random(1);
  for (int sensor = 0; sensor < 32; ++sensor) {
    chip.run(0.1 + 1e-5 * static_cast<double>(random() % 600));
    const int before = chip.position(sensor);
    const double moved_s = chip.now();
    counts.at(sensor) += std::array{10, -60, 300}.at(sensor % 3);
    chip.run(0.06);
    const auto sent = chip.sent(sensor, moved_s);
    const auto first =
        std::ranges::find_if(sent, [&](const auto& value) { return value.position != before; });
    CAPTURE(sensor);
    REQUIRE(first != sent.end());
    CHECK(first->time_s - moved_s < 0.010);
    CHECK(chip.position(sensor) == position_of(counts.at(sensor)));
  }
}

TEST_CASE("Two counts of noise send nothing but the refresh, also after a move", "[harness]") {
  std::mt19937 random(2);
  Simulator chip;
  chip.voltage = [&](int sensor, double t) {
    const double noise = sensor % 4 == 0 ? static_cast<double>(random() % 5) - 2
                         : sensor % 4 == 1
                             ? 2 * std::sin(2 * std::numbers::pi * 50 * t)
                             : std::copysign(2, std::sin(t * (3 + 20 * (sensor % 8))));
    return resting(sensor) + noise + (sensor < 16 && t > 0.5 ? 30 : 0);
  };
  chip.run(4);
  for (int sensor = 0; sensor < 32; ++sensor) {
    const auto sent = chip.sent(sensor, sensor < 16 ? 2 : 0.5);
    CAPTURE(sensor);
    CHECK(std::ssize(sent) <= (sensor < 16 ? 3 : 5));
    CHECK(std::ranges::count(sent, chip.position(sensor), &Simulator::Value::position) ==
          std::ssize(sent));
  }
}

TEST_CASE("A broken wire freezes its joint, until it is mended", "[harness]") {
  std::mt19937 random(3);
  Simulator chip;
  chip.voltage = [&](int sensor, double t) -> double {
    if (t < 0.4 || t > 1.5) return t < 0.4 ? 600 : 400;
    if (sensor < 16)
      return 600 * std::exp((0.4 - t) / 1e-4);  // the cable drains through its resistor
    if (sensor == 16) return 1010;
    if (sensor == 17) return std::sin(90 * t) > 0 ? 0 : 600;
    if (sensor == 18) return static_cast<double>(random() % 1024);
    return sensor == 19 ? std::max(600 - 2000 * (t - 0.4), 0.0) : 600;
  };
  chip.run(1.5);
  for (int sensor = 0; sensor < 19; ++sensor) {
    CAPTURE(sensor);
    CHECK(chip.position(sensor) == position_of(600));
    for (const auto& value : chip.sent(sensor))
      CHECK(std::abs(value.position - chip.position(sensor)) <= 16383 / 15);
  }
  CHECK(chip.position(19) == position_of(0));  // a knob may be turned to its end
  chip.run(0.5);
  for (int sensor = 0; sensor < 20; ++sensor) CHECK(chip.position(sensor) == position_of(400));
}

TEST_CASE("An open wire is not mistaken for a sensor because of its neighbour's charge",
          "[harness]") {
  const double cable_pf = GENERATE(0, 100, 300, 1000);
  Simulator chip;
  chip.voltage = [](int sensor, double) {
    return sensor % 2 == 0 ? 100 + 60 * (sensor % 16) : 500;
  };
  chip.run(0.3);
  for (int sensor = 1; sensor < 32; sensor += 2) chip.open_pf[sensor] = cable_pf;
  chip.run(0.6);
  for (int sensor = 1; sensor < 32; sensor += 2) {
    CAPTURE(cable_pf, sensor);
    CHECK(chip.position(sensor) == position_of(500));
  }
}

TEST_CASE("An open wire does not follow a neighbour that creeps past its level", "[harness]") {
  Simulator chip;
  chip.voltage = [](int sensor, double t) {
    return sensor == 0 ? 200 + 300 * t : sensor == 1 ? 300 : 0;
  };
  chip.run(0.3);
  chip.open_pf[1] = 50;
  chip.run(2.4);
  for (const auto& value : chip.sent(1)) CHECK(value.position == position_of(300));
  CHECK_FALSE(chip.sent(1, 1.5).empty());
}

TEST_CASE("The watchdog restarts a hang", "[harness]") {
  Simulator chip;
  chip.voltage = [](int, double t) { return t < 0.45 ? 300 : 700; };
  chip.run(0.4);
  chip.hang();
  chip.run(0.15);
  CHECK(chip.position(0) == position_of(300));
  chip.run(0.65);
  CHECK(chip.position(0) == position_of(700));
}

// Sensor 0 goes through this travel between two presses, and ends at 500. Sensor 1 stays there.
void calibrate(Simulator& chip, double low, double high) {
  double counts = 500;
  chip.voltage = [&](int sensor, double) { return sensor == 0 ? counts : sensor == 1 ? 500 : 0; };
  chip.run(0.3);
  chip.press();
  for (const double next : {low, 500.0, high, 500.0}) {
    counts = next;
    chip.run(0.12);
  }
  chip.press();
  chip.voltage = [](int sensor, double) { return sensor < 2 ? 500 : 0; };
}

int position_after_restart(const Simulator::Eeprom& eeprom, int sensor = 0) {
  Simulator chip(eeprom);
  chip.voltage = [](int each, double) { return each < 2 ? 500 : 0; };
  chip.run(0.3);
  return chip.position(sensor);
}

TEST_CASE("Calibration survives a power cut at any byte of its writing, and a corrupt copy",
          "[harness]") {
  const Approx first = position_of(500, 402, 798), second = position_of(500, 202, 598),
               third = position_of(500, 302, 698);
  Simulator chip;
  calibrate(chip, 400, 800);
  chip.run(1);
  CHECK(chip.position(0) == first);
  CHECK(position_after_restart(chip.eeprom()) == first);
  CHECK(position_after_restart(chip.eeprom(), 1) == position_of(500));
  calibrate(chip, 200, 600);
  chip.run(1);

  calibrate(chip, 300, 700);
  std::vector<Simulator::Eeprom> states{chip.eeprom()};
  for (int step = 0; step < 1000; ++step) {
    chip.run(0.001);
    if (chip.eeprom() != states.back()) states.push_back(chip.eeprom());
  }
  REQUIRE(states.size() > 5);
  for (std::size_t i = 0; i + 1 < states.size(); ++i) {
    Simulator::Eeprom torn = states[i];
    CHECK(position_after_restart(torn) == second);
    *std::ranges::mismatch(torn, states[i + 1]).in1 = 0x5a;  // the byte that was being written
    CHECK(position_after_restart(torn) == second);
  }
  CHECK(position_after_restart(states.back()) == third);

  Simulator::Eeprom corrupted = states.back();
  corrupted.at(std::ranges::mismatch(states[0], states[1]).in1 - states[0].begin() + 40) ^= 1U;
  CHECK(position_after_restart(corrupted) == second);

  chip.press(6);
  chip.run(1);
  CHECK(position_after_restart(chip.eeprom()) == position_of(500));
}

TEST_CASE("A simulated elbow bends, and the bone in play follows, across noise and a pulled cable",
          "[harness]") {
  const bool is_usb = GENERATE(true, false);
  CAPTURE(is_usb);
  const TempDir folder;
  const std::string tape = folder / "take.wav";
  std::optional<FakeSerialPort> cable(folder / "port");
  Process show({animac_path(), "play", "dancer", "--virtual", "--headless", "--rate", "48000",
                "--serial", folder / "port", "--record", tape},
               {is_usb ? "LD_PRELOAD=" FAKE_UART : "LD_PRELOAD="});

  constexpr int elbow = 6;
  double counts = 1023 * 0.25;
  Simulator chip;
  chip.voltage = [&](int sensor, double) { return sensor == elbow ? counts : 0; };
  const auto until = [&](const std::function<bool()>& happened) {
    return eventually([&] {
      chip.run(0.1);
      if (cable) cable->send(chip.bytes);
      chip.bytes.clear();
      return happened();
    });
  };
  const auto bends_to = [&](double degrees) {
    return until([&] {
      const std::string csv = run_animac({"params", "--tape", tape, "--time", "100000"}).out;
      const std::string label = "bone.forearm_l.phi,";
      const std::size_t row = csv.find(label);
      return row != std::string::npos &&
             std::abs(std::stod(csv.substr(row + label.size())) - degrees) < 0.3;
    });
  };
  REQUIRE(bends_to(-35));
  CHECK((show.out().find("baud 31250") != std::string::npos) == is_usb);

  std::mt19937 random(4);
  std::vector<std::uint8_t> noise(3000);
  std::ranges::generate(noise, [&] { return static_cast<std::uint8_t>(random()); });
  cable->send(noise);
  counts = 1023 * 0.75;
  REQUIRE(bends_to(-105));

  cable.reset();
  REQUIRE(until([&] { return show.err().find("has gone") != std::string::npos; }));
  counts = 1023 * 0.5;
  cable.emplace(folder / "port");
  CHECK(bends_to(-70));
  show.signal(SIGINT);
  CHECK(show.wait().status == 0);
}

}  // namespace
}  // namespace animac::test
