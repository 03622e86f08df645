#include "app/playback/device_list.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class Devices final : public Command {
 public:
  Description describe() override {
    return {.name = "devices",
            .summary = "List sound cards, MIDI ports and serial ports",
            .details =
                "The names are those that --device, --input-device, --midi and --serial match. A "
                "busy card is listed with the way to free it. No card's rate is changed.",
            .options = {{"--names", "", &names_only_,
                         "Print only the name of each card that has outputs, a line each"}}};
  }

  int run() override {
    print(names_only_ ? list_card_names() : describe_devices());
    return 0;
  }

 private:
  bool names_only_ = false;
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<Devices>(); }

}  // namespace animac
