#include "core/base/text.hpp"
#include "platform/stop_signals.hpp"
#include "ui/cli/imitate_option.hpp"
#include "ui/cli/schedule_exit.hpp"
#include "ui/cli/shared_options.hpp"
#include "ui/terminal/calibration_view.hpp"

namespace animac {
namespace {

class Calibrate final : public Command {
 public:
  Description describe() override {
    PlayRequest& play = request_.play;
    return {
        .name = "calibrate",
        .summary = "Set a scope up with test patterns, and save the result for play",
        .options = {{"--device", "NAME", &play.device, "Use the sound card with this in its name"},
                    {"--virtual", "", &request_.virtual_only, "Practise on the virtual scope"},
                    {"--channels", "LIST", &play.signal.channels,
                     "What each output carries: x,y,z or x=9,y=10,z=11"},
                    {"--rate", "HZ", &play.signal.rate_hz, "Samples in a second",
                     Option::Limits{min_rate_hz, max_rate_hz}},
                    {"--buffer", "N", &play.buffer_frames,
                     "Samples in each buffer (default: the driver's)",
                     Option::Limits{min_buffer_frames, max_buffer_frames}},
                    {"--scope", "PROFILE", &play.signal.scope,
                     "Start from this profile's file, or a shipped one's name"},
                    {"--fresh", "", &request_.fresh, "Do not start from the saved set-up"},
                    {"-o,--output", "FILE", &request_.output,
                     "Save the profile here, not among your settings"},
                    {"--overwrite", "", &request_.overwrite, "Let that replace a file"},
                    imitate_option(request_.imitate)},
        .examples = {"animac calibrate", "animac calibrate --device ES-9 --scope es-9+vectrex",
                     "animac calibrate --virtual --imitate invert-z,ac=5,z-delay=20"}};
  }

  int run() override {
    catch_stop_signals();
    ignore_suspension();
    Calibration calibration(request_, schedule_exit);
    if (const auto terminal = Terminal::open()) {
      show_calibration(*terminal, calibration);
    } else {
      throw UsageError("calibrate needs a terminal to ask its questions on",
                       "run it in one, or write a profile by hand for --scope");
    }
    for (const std::string& line : calibration.outcome()) print(printable(line) + '\n');
    calibration.finish();
    return 0;
  }

 private:
  CalibrateRequest request_;
};

}  // namespace

std::unique_ptr<Command> calibrate_command() { return std::make_unique<Calibrate>(); }

}  // namespace animac
