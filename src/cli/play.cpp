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
    TapeRequest& tape = request_.tape;
    const std::vector<Option> live_tape{
        {"--standby", "", &tape.standby, "Do not record until told to"},
        {"--count-in", "BEATS", &tape.count_in,
         "Before the tape's start (default: 4 for an overdub)", Option::Limits{0, 64}},
        {"--latency", "MS", &tape.latency_ms,
         "Move an overdub earlier by this (default: the card's)", Option::Limits{0, 1000}},
        {"--tape-input", "N", &tape.input,
         "Play a tape that arrives on the inputs, with its clock on this one",
         Option::Limits{1, max_inputs}},
        {"--record-beam", "FILE", &request_.record_beam, "Record the output itself, as WAV"},
        {"--monitor", "DEVICE", &request_.monitor,
         "Send the sound to this card, for loudspeakers"}};
    std::vector<Option> figure = figure_options(tape.act);
    figure.front().help += " (default: dancer)";
    return {
        .name = "play",
        .summary = "Perform live, on a scope or in the terminal",
        .options = joined({figure, own, accompaniment_options(request_.accompaniment),
                           signal_options(request_.signal), tape_options(tape), live_tape}),
        .examples = {"animac play", "animac play dancer --device ES-9 --channels x=9,y=10,z=11",
                     "animac play walker --osc 9000 --learn camera.yaw", "animac play tonight.toml",
                     "animac play --tape one.wav --record two.wav --arm arm_l"}};
  }

  int run() override {
    if (virtual_ && request_.device) {
      throw UsageError("--virtual opens no sound card", "leave out either it or --device");
    }
    const auto imitation = imitate_ ? std::optional(parse_imitation(*imitate_)) : std::nullopt;
    ActRequest& act = request_.tape.act;
    if (act.rig.empty() && act.tape.empty()) act.rig = "dancer";
    check_figure(request_.tape);
    act.remembers = true;
    act.time_s = request_.signal.start_s;
    const LoadedAct first = load_set_list(act);
    request_.signal.start_s = std::max(request_.signal.start_s, first.begin_s);
    if (first.show) request_ = with_show(request_, *first.show);
    if (virtual_) request_.device.reset();
    check_distinct({request_.tape.record, request_.record_beam}, request_.tape,
                   request_.accompaniment.sound);
    const PlayPlan plan = plan_play(request_, virtual_ ? SavedSetup{} : load_saved_setup());
    print_warnings(plan.warnings);
    if (plan.routing && !first.show) check_sent_values(*plan.routing, first.act.rig);

    catch_stop_signals();
    ignore_suspension();
    if (plan.device) ignore_hangup();  // a dropped connection must not park a real beam
    Performance performance(act, first, plan, leave_soon);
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
  PlayRequest request_;
  std::optional<std::string> imitate_;
  bool virtual_ = false;
  bool headless_ = false;
};

}  // namespace

std::unique_ptr<Command> play_command() { return std::make_unique<Play>(); }

}  // namespace animac
