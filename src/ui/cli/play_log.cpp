#include "ui/cli/play_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <thread>

#include "core/base/text.hpp"

namespace animac {

void print_line(std::FILE* stream, std::string_view line) {
  std::fputs((printable(line) + '\n').c_str(), stream);
  std::fflush(stream);
}

void print_line(const MessageQueue::Item& item) {
  std::istringstream lines(item.text);
  for (std::string line; std::getline(lines, line);)
    print_line(item.is_warning ? stderr : stdout, line);
}

void print_started(LiveHost& host) {
  const OutputTarget& output_target = host.playback().output_target();
  const std::vector<std::string> midi = host.midi().names();
  if (const OscInput* osc = host.osc())
    print_line(stdout, "listening for OSC on " + osc->address());
  for (const Trackers::Status& tracker : host.trackers().status())
    print_line(stdout, "listening for VMC on " + tracker.address);
#ifndef _WIN32  // where animac has no port of its own, so that none only means none plugged in
  if (midi.empty()) print_line(stderr, "no MIDI system was found, so playing on without MIDI");
#endif
  print_line(stdout, fmt::format("playing on {} at {} Hz, channels {}{}{}", output_target.name(),
                                 output_target.rate_hz, to_string(host.setup().routing),
                                 midi.empty() ? "" : ", MIDI from ", fmt::join(midi, " and ")));
}

// Dropouts are reported at most once a second.
void log_progress(LiveHost& host, const std::function<bool()>& is_interrupted) {
  Playback& playback = host.playback();
  for (PlaybackStatus said; playback.playing();) {
    while (const auto item = host.messages().take()) print_line(*item);
    if (is_interrupted()) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const PlaybackStatus now = playback.status();
    if (now.dropouts == said.dropouts || now.played_s < said.played_s + 1) continue;
    print_line(stdout, fmt::format("at {:.0f} s, load {:.1f}%, dropouts {}", now.played_s,
                                   100 * now.load, now.dropouts));
    said = now;
  }
}

void print_summary(LiveHost& host, bool has_midi) {
  while (const auto item = host.messages().take()) print_line(*item);
  const PlaybackStatus status = host.playback().status();
  const MidiHub& midi = host.midi();
  std::string line = fmt::format(
      "played {:.1f} s, load {:.1f}%, slowest buffer {:.1f} ms, dropouts {}", status.played_s,
      100 * status.mean_load, 1000 * status.slowest_s, status.dropouts);
  if (has_midi) {
    line += fmt::format(", MIDI messages {} ({} dropped)", midi.received(), midi.dropped());
  }
  if (const OscInput* osc = host.osc()) {
    line += fmt::format(", OSC messages {} ({} ignored)", osc->received(), osc->ignored());
  }
  const std::vector<Trackers::Status> trackers = host.trackers().status();
  for (const Trackers::Status& tracker : trackers) {
    line += fmt::format(", VMC packets {} good, {} malformed", tracker.good, tracker.malformed);
    if (trackers.size() > 1) line += fmt::format(" on {}", tracker.address);
  }
  print_line(stdout, line);
}

}  // namespace animac
