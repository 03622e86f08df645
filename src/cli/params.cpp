#include "cli/shared_options.hpp"
#include "show/report.hpp"

namespace animac {
namespace {

class Params final : public Command {
 public:
  Description describe() override {
    const Option reference{"--reference", "", &reference_,
                           "Instead, explain every value that a rig can have"};
    std::vector<Option> options = joined({act_options(act_),
                                          accompaniment_options(accompaniment_),
                                          {time_option(time_s_), reference}});
    options.front().required = false;  // the reference needs no RIG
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
    if (act_.rig.empty()) throw UsageError("RIG is required", "see `animac params --help`");
    const Act act = load_and_warn(act_, accompaniment_);
    print(params_csv(act.rig, values_at(act, accompaniment_, time_s_)));
    return 0;
  }

 private:
  ActRequest act_;
  AccompanimentRequest accompaniment_;
  double time_s_ = 0;
  bool reference_ = false;
};

}  // namespace

std::unique_ptr<Command> params_command() { return std::make_unique<Params>(); }

}  // namespace animac
