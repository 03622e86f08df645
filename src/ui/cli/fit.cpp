#include "app/harness/fit_harness.hpp"
#include "ui/cli/play_log.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class FitCommand final : public Command {
 public:
  Description describe() override {
    return {.name = "fit",
            .summary = "Find which sensor of a harness is which joint, and write a map",
            .options = {{"RIG", "", &request_.rig,
                         "A rig file, or the name of a shipped rig (default: dancer)"},
                        {.names = "-o,--output",
                         .value = "MAP",
                         .target = &request_.output,
                         .help = "The map to write",
                         .required = true},
                        overwrite_option(request_.overwrite),
                        serial_option(request_.serial),
                        {"--midi", "NAME", &request_.midi,
                         "Listen to the MIDI port with this in its name; repeatable"},
                        {"--joint", "TARGET=A:B", &request_.joints,
                         "Fit this value, which is A when straight and B when posed; repeatable"}},
            .examples = {"animac fit --serial usb -o me.toml",
                         "animac fit serpent --serial usb --joint camera.yaw=0:90 -o box.toml"}};
  }

  int run() override {
    fit_harness(request_, [](const std::string& line) { print_line(stdout, line); });
    return 0;
  }

 private:
  FitRequest request_;
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace animac
