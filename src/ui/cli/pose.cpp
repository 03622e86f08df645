#include "ui/cli/shared_options.hpp"
#include "app/common/report.hpp"
#include "app/render/offline_host.hpp"

namespace animac {
namespace {

class Pose final : public Command {
 public:
  Description describe() override {
    return {.name = "pose",
            .summary = "Print where each bone starts and ends, as CSV",
            .options = joined({figure_options(tape_.act),
                               accompaniment_options(accompaniment_),
                               {time_option(time_s_)}}),
            .examples = {"animac pose dancer --time 1.5"}};
  }

  int run() override {
    const Act act = load_and_warn(tape_, accompaniment_, time_s_);
    Bulletin bulletin;
    print(pose_csv(act.rig, values_at(act, accompaniment_, time_s_, tape_, bulletin)));
    print_trouble(bulletin);
    return 0;
  }

 private:
  TapeRequest tape_;
  AccompanimentRequest accompaniment_;
  double time_s_ = 0;
};

}  // namespace

std::unique_ptr<Command> pose_command() { return std::make_unique<Pose>(); }

}  // namespace animac
