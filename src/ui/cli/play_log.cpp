#include "ui/cli/play_log.hpp"

#include <fmt/format.h>

#include <sstream>
#include <thread>

#include "core/base/text.hpp"

namespace animac {

void say(std::FILE* stream, std::string_view line) {
  std::fputs((printable(line) + '\n').c_str(), stream);
  std::fflush(stream);
}

void say(const Bulletin::Item& item) {
  std::istringstream lines(item.text);
  for (std::string line; std::getline(lines, line);) say(item.is_trouble ? stderr : stdout, line);
}

void say_started(Performance& performance) {
  const Outlet& outlet = performance.playback().outlet();
  const std::vector<std::string> midi = performance.midi().names();
  if (const OscInput* osc = performance.osc())
    say(stdout, "listening for OSC on " + osc->address());
  if (midi.empty()) say(stderr, "no MIDI system was found, so playing on without MIDI");
  say(stdout, fmt::format("playing on {} at {} Hz, channels {}{}{}", outlet.name(), outlet.rate_hz,
                          to_string(performance.setup().routing),
                          midi.empty() ? "" : ", MIDI from ", fmt::join(midi, " and ")));
}

// Dropouts are told no more than once a second.
void narrate(Performance& performance, const std::function<bool()>& is_interrupted) {
  Playback& playback = performance.playback();
  for (PlaybackStatus said; playback.playing();) {
    while (const auto item = performance.bulletin().take()) say(*item);
    if (is_interrupted()) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const PlaybackStatus now = playback.status();
    if (now.dropouts == said.dropouts || now.played_s < said.played_s + 1) continue;
    say(stdout, fmt::format("at {:.0f} s, load {:.1f}%, dropouts {}", now.played_s, 100 * now.load,
                            now.dropouts));
    said = now;
  }
}

void say_summary(Performance& performance, bool has_midi) {
  while (const auto item = performance.bulletin().take()) say(*item);
  const PlaybackStatus status = performance.playback().status();
  const MidiHub& midi = performance.midi();
  std::string line = fmt::format(
      "played {:.1f} s, load {:.1f}%, slowest buffer {:.1f} ms, dropouts {}", status.played_s,
      100 * status.mean_load, 1000 * status.slowest_s, status.dropouts);
  if (has_midi) {
    line += fmt::format(", MIDI messages {} ({} dropped)", midi.received(), midi.dropped());
  }
  if (const OscInput* osc = performance.osc()) {
    line += fmt::format(", OSC messages {} ({} ignored)", osc->received(), osc->ignored());
  }
  say(stdout, line);
}

}  // namespace animac
