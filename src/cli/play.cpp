#include <fmt/format.h>

#include <cstdio>
#include <sstream>
#include <thread>

#include "base/text.hpp"
#include "cli/imitate_option.hpp"
#include "cli/leave_soon.hpp"
#include "cli/shared_options.hpp"
#include "devices/stop_signals.hpp"
#include "show/saved_setup.hpp"
#include "terminal/play_view.hpp"

namespace animac {
namespace {

// Unlike `print` it cannot fail: losing a line is no reason to stop a show.
void say(std::FILE* stream, std::string_view line) {
  std::fputs((printable(line) + '\n').c_str(), stream);
  std::fflush(stream);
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

void say_news(Bulletin& bulletin) {
  while (const auto item = bulletin.take()) {
    std::istringstream lines(item->text);
    for (std::string line; std::getline(lines, line);)
      say(item->is_trouble ? stderr : stdout, line);
  }
}

// Until the end. Dropouts are told no more than once a second.
void narrate(Performance& performance) {
  Playback& playback = performance.playback();
  for (PlaybackStatus said; playback.playing();) {
    say_news(performance.bulletin());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const PlaybackStatus now = playback.status();
    if (now.dropouts == said.dropouts || now.played_s < said.played_s + 1) continue;
    say(stdout, fmt::format("at {:.0f} s, load {:.1f}%, dropouts {}", now.played_s, 100 * now.load,
                            now.dropouts));
    said = now;
  }
}

void say_summary(Performance& performance, bool has_midi) {
  say_news(performance.bulletin());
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

// A fault in the last rig of the evening should be heard of before the first.
LoadedAct load_set_list(ActRequest request) {
  LoadedAct first = load_act(request);
  print_warnings(first.warnings);
  while (++request.entry < first.entries()) print_warnings(load_act(request).warnings);
  return first;
}

class Play final : public Command {
 public:
  Description describe() override {
    const std::vector<Option> own{
        {"--device", "NAME", &request_.device, "Play on the sound card with this in its name"},
        {"--buffer", "N", &request_.buffer_frames, "Samples in each buffer (default: the driver's)",
         Option::Limits{min_buffer_frames, max_buffer_frames}},
        {"--midi", "NAME", &request_.midi,
         "Listen to the MIDI port with this in its name; repeatable"},
        {"--osc", "[HOST:]PORT", &request_.osc,
         "Listen for OSC; with no HOST, from this machine alone"},
        {"--input-device", "NAME", &request_.input_device,
         "Take sound and voltages from another card"},
        {"--learn", "TARGET", &request_.learn, "Wire the next knob that moves to this; repeatable"},
        {"--virtual", "", &virtual_, "Ignore the saved set-up, and play on the virtual scope"},
        {"--headless", "", &headless_, "Show no picture"},
        imitate_option(imitate_)};
    return {
        .name = "play",
        .summary = "Perform live, on a scope or in the terminal",
        .options = joined({act_options(act_), own, accompaniment_options(request_.accompaniment),
                           signal_options(request_.signal)}),
        .examples = {"animac play", "animac play dancer --device ES-9 --channels x=9,y=10,z=11",
                     "animac play walker --osc 9000 --learn camera.yaw",
                     "animac play tonight.toml"}};
  }

  int run() override {
    if (virtual_ && request_.device) {
      throw UsageError("--virtual opens no sound card", "leave out either it or --device");
    }
    const auto imitation = imitate_ ? std::optional(parse_imitation(*imitate_)) : std::nullopt;
    const LoadedAct first = load_set_list(act_);
    if (first.show) request_ = with_show(request_, *first.show);
    if (virtual_) request_.device.reset();
    const PlayPlan plan = plan_play(request_, virtual_ ? SavedSetup{} : load_saved_setup());
    print_warnings(plan.warnings);
    if (plan.routing && !first.show) check_sent_values(*plan.routing, first.act.rig);

    catch_stop_signals();
    ignore_suspension();
    if (plan.device) ignore_hangup();  // a dropped connection must not park a real beam
    Performance performance(act_, first, plan, leave_soon);
    const bool has_midi = !performance.midi().names().empty();

    if (const auto terminal = headless_ ? nullptr : Terminal::open()) {
      PlayView(*terminal, performance, virtual_scope(performance.setup(), imitation)).run();
    } else {
      if (!headless_)
        say(stderr, "there is no terminal to draw on, so playing on without a picture");
      say_started(performance);
      narrate(performance);
    }
    performance.playback().wait();
    say_summary(performance, has_midi);
    performance.playback().finish();
    return 0;
  }

 private:
  ActRequest act_{.rig = "dancer", .remembers = true};
  PlayRequest request_;
  std::optional<std::string> imitate_;
  bool virtual_ = false;
  bool headless_ = false;
};

}  // namespace

std::unique_ptr<Command> play_command() { return std::make_unique<Play>(); }

}  // namespace animac
