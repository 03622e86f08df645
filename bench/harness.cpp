// Measures the firmware in simavr. All times are simulated.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "app/harness/simulator.hpp"

using animac::test::Simulator;

int main() {  // NOLINT(bugprone-exception-escape)
  Simulator busy;
  int scans = 0, last_sensor = -1;
  busy.voltage = [&](int sensor, double t) {
    if (std::exchange(last_sensor, sensor) != 0 && sensor == 0) ++scans;
    return sensor < 16 ? 512 + 400 * std::sin(6 * t + sensor) : 500;
  };
  busy.run(11);
  double rate_hz = HUGE_VAL;
  for (int sensor = 0; sensor < 16; ++sensor)
    rate_hz = std::min(rate_hz, static_cast<double>(busy.sent(sensor, 1).size()) / 10);

  Simulator quiet;
  std::array<double, 32> counts{};
  counts.fill(500);
  quiet.voltage = [&](int sensor, double) { return counts.at(sensor); };
  quiet.run(1);
  std::mt19937 random(1);
  std::vector<double> waits_s;
  for (int move = 0; move < 640; ++move) {
    const int sensor = move % 32, before = quiet.position(sensor);
    quiet.run(0.05 + 1e-5 * static_cast<double>(random() % 500));
    const double moved_s = quiet.now();
    counts.at(sensor) = 1050 - counts.at(sensor);
    quiet.run(0.03);
    const auto sent = quiet.sent(sensor, moved_s);
    const auto first =
        std::ranges::find_if(sent, [&](const auto& value) { return value.position != before; });
    waits_s.push_back(first == sent.end() ? HUGE_VAL : first->time_s - moved_s);
  }
  std::ranges::sort(waits_s);

  fmt::print("converter's clock: {:.0f} kHz (200)\n", busy.fastest_adc_hz / 1e3);
  fmt::print("scans a second, with 16 moving: {:.0f}\n", scans / 11.0);
  fmt::print("slowest of 16 moving sensors: {:.1f} a second (40)\n", rate_hz);
  fmt::print("a lone move: median {:.1f} ms, worst {:.1f} ms (10)\n",
             1e3 * waits_s[waits_s.size() / 2], 1e3 * waits_s.back());
  fmt::print("flash: {} bytes (16384)\nRAM, with the stack: {} bytes (1024)\n", busy.flash_bytes,
             busy.ram_bytes());
  return busy.fastest_adc_hz <= 200e3 && rate_hz >= 40 && waits_s.back() < 0.01 &&
                 busy.flash_bytes <= 16384 && busy.ram_bytes() <= 1024
             ? 0
             : 1;
}
