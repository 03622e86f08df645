#include "app/edit/train_network.hpp"
#include "ui/cli/progress.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class Train final : public Command {
 public:
  Description describe() override {
    return {
        .name = "train",
        .summary = "Learn to walk and run from motion capture, for a [[steer]] to use",
        .details =
            "It trains a phase-functioned neural network on the BVH clips in a folder, and "
            "says which it skipped. The same clips and options give the same file.",
        .options = {{.names = "FOLDER",
                     .target = &request_.folder,
                     .help = "A folder of .bvh clips of a person who walks or runs forward",
                     .required = true},
                    {.names = "-o,--output",
                     .value = "FILE",
                     .target = &request_.output,
                     .help = "The .pfnn file to write",
                     .required = true},
                    overwrite_option(request_.overwrite),
                    {"--seed", "N", &request_.seed, "Start from other random numbers (default: 1)",
                     Option::Limits{0, 1e9}},
                    {"--steps", "N", &request_.steps,
                     "How long to train; the time goes by this (default: 40000)",
                     Option::Limits{1, locomotion::max_training_steps}},
                    {"--hold-out", "N", &request_.hold_out,
                     "Keep one clip in so many for measuring the error, or none for 0 (default: 8)",
                     Option::Limits{0, locomotion::max_training_clips}}},
        .examples = {"animac train clips -o walk.pfnn"}};
  }

  int run() override {
    std::string report;
    {
      Progress progress(request_.output);
      report = train_network(request_, std::ref(progress), print_warnings);
    }
    print(report);
    return 0;
  }

 private:
  TrainingRequest request_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace animac
