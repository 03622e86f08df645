#include "app/inspect/report.hpp"
#include "app/render/offline_host.hpp"
#include "ui/cli/reference.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class Params final : public Command {
 public:
  Description describe() override {
    const Option reference{"--reference", "", &reference_,
                           "Instead, explain every value that a rig can have"};
    const std::vector<Option> options = joined({source_options(tape_.program),
                                                backing_options(backing_),
                                                {time_option(time_s_), reference}});
    return {.name = "params",
            .summary = "Print every value of a rig, as CSV",
            .details = "The columns are path,value, and each value is written as --set takes it.",
            .options = options,
            .examples = {"animac params dancer --time 1.5", "animac params --reference"}};
  }

  int run() override {
    if (reference_) {
      print(values_reference());
      return 0;
    }
    const Program program = load_and_warn(tape_, backing_, time_s_);
    MessageQueue messages;
    print(params_csv(program.rig, values_at(program, backing_, time_s_, tape_, messages)));
    print_queued_warnings(messages);
    return 0;
  }

 private:
  TapeRequest tape_;
  BackingRequest backing_;
  double time_s_ = 0;
  bool reference_ = false;
};

}  // namespace

std::unique_ptr<Command> params_command() { return std::make_unique<Params>(); }

}  // namespace animac
