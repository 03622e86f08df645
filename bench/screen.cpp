// screen [SIZE]
//
// Feeds the virtual scope 1/60 s of the dancer at a time and paints it, as a window does. Prints
// the processor time that each picture takes, and exits with 1 if any median misses 60 a second.

#include "screen/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <vector>

#include "app/files/load_program.hpp"
#include "core/engine/processor.hpp"

namespace {

using namespace animac;

constexpr std::size_t pictures = 600;
constexpr std::size_t picture_floats = std::size_t{3} * 192000 / 60;
constexpr double target_ms = 1000.0 / 60;

// There is only one thread, so the process's time is that thread's.
double processor_ms() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::vector<double> sorted_times_ms(std::span<const float> signal, int size,
                                    const ScreenLook& look) {
  Screen screen({}, size, live_afterglow_s);
  screen.set_look(look);
  std::vector<std::uint32_t> pixels(static_cast<std::size_t>(size) * size);
  std::vector<double> times_ms;
  for (std::size_t i = 0; i < pictures; ++i) {
    const double start_ms = processor_ms();
    screen.feed(signal.subspan(i * picture_floats, picture_floats));
    screen.paint(pixels);
    times_ms.push_back(processor_ms() - start_ms);
  }
  std::ranges::sort(times_ms);
  return times_ms;
}

bool measure(int size) {
  std::vector<float> signal(pictures * picture_floats);
  Processor(load_program({.rig = "dancer"}).program, {}).process(signal);

  fmt::print("ms a picture at {0}x{0}: median (99th percentile); the target is {1:.1f}\n", size,
             target_ms);
  fmt::print("{:22}{:16}{}\n", "", "plain", "with graticule");
  bool met = true;
  for (std::size_t phosphor_type = 0; phosphor_type < phosphor_names.size(); ++phosphor_type) {
    fmt::print("{:22}", phosphor_names[phosphor_type]);
    for (const bool graticule : {false, true}) {
      const auto times_ms =
          sorted_times_ms(signal, size, {static_cast<PhosphorType>(phosphor_type), graticule});
      const double slow_ms = times_ms[pictures * 99 / 100];
      fmt::print("{:16}", fmt::format("{:.2f} ({:.2f})", times_ms[pictures / 2], slow_ms));
      met = met && times_ms[pictures / 2] < target_ms;
    }
    fmt::print("\n");
  }
  return met;
}

}  // namespace

int main(int argc, char** argv) try {
  const long size = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1024;
  if (argc > 2 || size < min_picture_size || size > max_picture_size) {
    std::fputs("usage: bench/run screen [SIZE], from 16 to 4096 pixels\n", stderr);
    return 2;
  }
  return measure(static_cast<int>(size)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
