#include "cli/shared_options.hpp"
#include "show/report.hpp"

namespace animac {
namespace {

class Pose final : public Command {
 public:
  Description describe() override {
    return {.name = "pose",
            .summary = "Print where each bone starts and ends, as CSV",
            .options = joined(
                {act_options(act_), accompaniment_options(accompaniment_), {time_option(time_s_)}}),
            .examples = {"animac pose dancer --time 1.5"}};
  }

  int run() override {
    const Act act = load_and_warn(act_, accompaniment_);
    print(pose_csv(act.rig, values_at(act, accompaniment_, time_s_)));
    return 0;
  }

 private:
  ActRequest act_;
  AccompanimentRequest accompaniment_;
  double time_s_ = 0;
};

}  // namespace

std::unique_ptr<Command> pose_command() { return std::make_unique<Pose>(); }

}  // namespace animac
