// callback RIG CHANNELS SECONDS [NEXT_RIG]
//
// Asks the engine for 256 samples at a time at 192 kHz, sleeping between as a sound card's thread
// does, so that caches and branch predictors cool as they would on stage. Prints in microseconds
// the median call, the median of those that begin a frame, the 99.9th percentile and the worst.
// With a second rig, the whole run is a cross-fade to that. callback.py makes the rigs.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <string>
#include <thread>
#include <vector>

#include "app/files/load_program.hpp"
#include "core/engine/processor.hpp"

namespace {

using namespace animac;
using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

constexpr int buffer_samples = 256;

std::vector<double> sorted_calls_us(Processor& engine, double seconds) {
  const Microseconds period(1e6 * buffer_samples / engine.setup().rate_hz);
  std::vector<float> buffer(std::size_t{buffer_samples} * engine.channels());
  std::vector<double> calls_us(static_cast<std::size_t>(1e6 * seconds / period.count()) + 1);
  auto due = Clock::now() + Microseconds(0);
  for (double& call_us : calls_us) {
    std::this_thread::sleep_until(due += period);
    const auto start = Clock::now();
    engine.process(buffer);
    call_us = Microseconds(Clock::now() - start).count();
  }
  std::ranges::sort(calls_us);
  return calls_us;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4 && argc != 5) {
    std::fputs("usage: bench/run callback\n", stderr);
    return 2;
  }
  Processor engine(load_program({.rig = argv[1]}).program, {.routing = parse_routing(argv[2])});
  if (argc == 5) {
    engine.offer(engine.make_instance(load_program({.rig = argv[4]}).program, nullptr),
                 ProgramChangeKind::next_figure, {.fade_s = std::stod(argv[3])});
  }
  const std::vector<double> calls_us = sorted_calls_us(engine, std::stod(argv[3]));
  constexpr double framing = buffer_samples / 4000.0;  // the share of calls that begin a frame
  for (const double share : {0.5, 1 - framing / 2, 0.999, 1.0}) {
    const auto place = static_cast<std::size_t>(share * static_cast<double>(calls_us.size() - 1));
    fmt::print("{} ", calls_us[place]);
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
