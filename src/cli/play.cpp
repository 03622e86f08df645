#include "cli/imitate_option.hpp"
#include "cli/leave_soon.hpp"
#include "cli/narration.hpp"
#include "cli/picture_options.hpp"
#include "cli/shared_options.hpp"
#include "devices/system/desktop.hpp"
#include "show/play/evening.hpp"
#include "terminal/play_view.hpp"

#ifdef ANIMAC_HAS_PANEL
#include "panel/panel.hpp"
#endif

namespace animac {
namespace {

class Play final : public Command {
 public:
  Description describe() override {
    const std::vector<Option> own{
        {"--device", "NAME", &request_.device, "Play on the sound card with this in its name"},
        {"--buffer", "N", &request_.buffer_frames, "Samples in each buffer (default: the driver's)",
         Option::Limits{min_buffer_frames, max_buffer_frames}},
        {"--midi", "NAME", &request_.midi,
         "Listen to the MIDI port with this in its name; repeatable"},
        serial_option(request_.serial),
        {"--osc", "[HOST:]PORT", &request_.osc,
         "Listen for OSC; with no HOST, from this machine alone"},
        {"--input-device", "NAME", &request_.input_device,
         "Take sound and voltages from another card"},
        {"--learn", "TARGET", &request_.learn, "Wire the next knob that moves to this; repeatable"},
        {"--virtual", "", &virtual_, "Ignore the saved set-up, and play on the virtual scope"},
        {"--headless", "", &headless_, "Show no picture"},
        {"--terminal", "", &in_terminal_, "Draw in the terminal, though there is a display"},
        {"--panel", "", &in_panel_, "Open the window, even through SSH"},
        {"--projector", "N", &projector_,
         "Also show the picture alone, full screen on this display", Option::Limits{1, 16}},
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
        .summary = "Perform live, on a scope, in a window or in the terminal",
        .options = joined({figure, own, accompaniment_options(request_.accompaniment),
                           signal_options(request_.signal), tape_options(tape), live_tape,
                           look_options(picture_)}),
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
    if (act.rig.empty() && act.tape.empty() && !act.script) act.rig = "dancer";
    act.script_end_s = request_.signal.end_s();
    check_figure(request_.tape);
    if (int{headless_} + int{in_terminal_} + int{in_panel_ || projector_} > 1)
      throw UsageError("there can be only one kind of view",
                       "give one of --panel, --terminal and --headless");

    look_ = look_of(picture_);
    Evening evening({request_, virtual_}, print_warnings, leave_soon);
    const bool has_midi = !evening.performance()->midi().names().empty();
    const bool wants_panel =
        in_panel_ || projector_ || (!headless_ && !in_terminal_ && has_desktop() && !is_remote());
    const bool had_panel = wants_panel && show_panel(evening, imitation);
    if (evening.performance() == nullptr) return 0;  // it was stopped while calibrating

    Performance& performance = *evening.performance();
    const bool needs_view = !headless_ && performance.playback().playing();
    if (const auto terminal = needs_view ? Terminal::open() : nullptr) {
      PlayView(*terminal, performance, virtual_scope(performance.setup(), imitation)).run();
    } else {
      if (needs_view)
        say(stderr, "there is no terminal to draw on, so playing on without a picture");
      if (!had_panel) say_started(performance);
      narrate(performance);
    }
    performance.playback().wait();
    say_summary(performance, has_midi);
    performance.playback().finish();
    return 0;
  }

 private:
  // False if there could be none.
  bool show_panel([[maybe_unused]] Evening& evening,
                  [[maybe_unused]] const std::optional<Imitation>& imitation) const {
#ifdef ANIMAC_HAS_PANEL
    try {
      Panel panel(evening,
                  {imitation, look_, projector_ ? std::optional(*projector_ - 1) : std::nullopt});
      say_started(*evening.performance());
      panel.board().echo = [](const Bulletin::Item& item) { say(item); };
      panel.run();
    } catch (const std::exception& error) {
      say(stderr, error.what());
      return false;
    }
    if (Performance* performance = evening.performance();
        performance != nullptr && !evening.outlives_its_view()) {
      performance->playback().request_stop();
      performance->playback().wait();
    }
    return true;
#else
    if (in_panel_ || projector_)
      say(stderr, "this animac has no panel, build it with SDL2 and Dear ImGui");
    return false;
#endif
  }

  PlayRequest request_;
  std::optional<std::string> imitate_;
  bool virtual_ = false;
  PictureRequest picture_;
  Look look_;
  bool headless_ = false;
  bool in_terminal_ = false;
  bool in_panel_ = false;
  std::optional<int> projector_;
};

}  // namespace

std::unique_ptr<Command> play_command() { return std::make_unique<Play>(); }

}  // namespace animac
