#include "ui/cli/shared_options.hpp"
#include "app/common/report.hpp"
#include "app/render/offline_host.hpp"

namespace animac {
namespace {

class Params final : public Command {
 public:
  Description describe() override {
    const Option reference{"--reference", "", &reference_,
                           "Instead, explain every value that a rig can have"};
    const std::vector<Option> options = joined({figure_options(tape_.act),
                                                accompaniment_options(accompaniment_),
                                                {time_option(time_s_), reference}});
    return {.name = "params",
            .summary = "Print every value of a rig, as CSV",
            .options = options,
            .examples = {"animac params dancer --time 1.5", "animac params --reference"}};
  }

  int run() override {
    if (reference_) {
      print(params_reference());
      return 0;
    }
    const Act act = load_and_warn(tape_, accompaniment_, time_s_);
    Bulletin bulletin;
    print(params_csv(act.rig, values_at(act, accompaniment_, time_s_, tape_, bulletin)));
    print_trouble(bulletin);
    return 0;
  }

 private:
  TapeRequest tape_;
  AccompanimentRequest accompaniment_;
  double time_s_ = 0;
  bool reference_ = false;
};

}  // namespace

std::unique_ptr<Command> params_command() { return std::make_unique<Params>(); }

}  // namespace animac
