#include "app/inspect/report.hpp"
#include "app/render/offline_host.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class Pose final : public Command {
 public:
  Description describe() override {
    return {.name = "pose",
            .summary = "Print where each bone starts and ends, as CSV",
            .details =
                "The columns are bone,x0,y0,z0,x1,y1,z1: world coordinates, before the camera, to "
                "nine significant digits. A name that begins with =, +, - or @ gets an apostrophe "
                "in front, so that no spreadsheet runs it.",
            .options = joined(
                {source_options(tape_.program), backing_options(backing_), {time_option(time_s_)}}),
            .examples = {"animac pose dancer --time 1.5"}};
  }

  int run() override {
    const Program program = load_and_warn(tape_, backing_, time_s_);
    MessageQueue messages;
    print(pose_csv(program.rig, values_at(program, backing_, time_s_, tape_, messages)));
    print_queued_warnings(messages);
    return 0;
  }

 private:
  TapeRequest tape_;
  BackingRequest backing_;
  double time_s_ = 0;
};

}  // namespace

std::unique_ptr<Command> pose_command() { return std::make_unique<Pose>(); }

}  // namespace animac
