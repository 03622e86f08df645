#include "app/playback/device_list.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class Devices final : public Command {
 public:
  Description describe() override {
    return {.name = "devices", .summary = "List sound cards and MIDI ports"};
  }

  int run() override {
    print(describe_devices());
    return 0;
  }
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<Devices>(); }

}  // namespace animac
