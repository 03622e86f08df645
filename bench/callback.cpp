// callback [--no-lead] RIG CHANNELS RATE BUFFER SECONDS [NEXT_RIG]
//
// Asks the engine for a buffer at a time, sleeping between as a sound card's thread does, so that
// caches and branch predictors cool as they would on stage. If the rig takes notes, a chord of
// eight is struck twice a second. With a second rig, the whole run is a cross-fade to that.
// callback.py makes the rigs, and names the figures that this prints, in microseconds.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "app/files/load_program.hpp"
#include "core/engine/render_ahead.hpp"
#include "platform/realtime.hpp"
#include "platform/steady_time.hpp"

namespace {

using namespace animac;
using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

double time_us(const auto& work) {
  const auto start = Clock::now();
  work();
  return Microseconds(Clock::now() - start).count();
}

double percentile(std::vector<double> times, double percent) {
  std::ranges::sort(times);
  return times[static_cast<std::size_t>(percent / 100 * static_cast<double>(times.size() - 1))];
}

// Always the same work, so that whatever its time varies by is the machine's doing.
void fixed_job() {
  volatile double sum = 1;
  for (int i = 0; i < 8000; ++i) sum = sum * 0.999 + 1;
}

// Each key has a drawing of its own.
void play_chord(EventQueue& keyboard, std::int64_t sample, float velocity) {
  for (const int key : {33, 40, 48, 55, 64, 69, 76, 84})
    keyboard.push({sample, PlayNote{key, velocity}});
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> args(argv + 1, argv + argc);
  const bool has_lead = std::erase(args, "--no-lead") == 0;
  if (args.size() != 5 && args.size() != 6) {
    std::fputs("usage: bench/run callback\n", stderr);
    return 2;
  }
  const double rate_hz = std::stod(args[2]);
  const std::size_t buffer_samples = std::stoul(args[3]);
  const double seconds = std::stod(args[4]);
  const Microseconds period(1e6 * static_cast<double>(buffer_samples) / rate_hz);
  Processor engine(load_program({.rig = args[0]}).program, {rate_hz, parse_routing(args[1])});
  EventQueue& keyboard = engine.add_sender();
  RenderAhead ahead(engine, steady_time_s);
  if (!has_lead) ahead.set_lead(0);
  engine.begin_frame();
  if (args.size() == 6) {
    engine.offer(engine.make_instance(load_program({.rig = args[5]}).program, nullptr),
                 ProgramChangeKind::next_figure, {.fade_s = seconds + 0.1});
  }

  std::vector<float> buffer(buffer_samples * engine.channels());
  std::vector<double> calls_us(static_cast<std::size_t>(1e6 * seconds / period.count()) + 1);
  std::vector<double> jobs_us(calls_us.size());
  lock_memory();  // as `play` does both before it opens the card
  ahead.prime();
  auto due = Clock::now() + Microseconds(0);
  // Not quite regular against the frames, so that a chord falls anywhere in one.
  const auto calls_per_chord = static_cast<std::size_t>(Microseconds(503e3) / period);
  for (std::size_t i = 0; i < calls_us.size(); ++i) {
    if (i % calls_per_chord == 0) play_chord(keyboard, ahead.horizon(), 1);
    if (i % calls_per_chord == calls_per_chord * 4 / 5) play_chord(keyboard, ahead.horizon(), 0);
    std::this_thread::sleep_until(due += period);
    calls_us[i] = time_us([&] { ahead.process(buffer); });
    jobs_us[i] = time_us(fixed_job);
  }

  const Workload work = engine.workload();
  for (const double figure :
       {1e6 * ahead.lead_s(), 1e6 * work.playing_s,
        std::accumulate(calls_us.begin(), calls_us.end(), 0.0) / (seconds * work.refresh_hz),
        percentile(calls_us, 99), percentile(calls_us, 99.9), percentile(calls_us, 100),
        percentile(jobs_us, 99.9) - percentile(jobs_us, 50)})
    fmt::print("{} ", figure);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
