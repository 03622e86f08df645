#include "app/files/shipped_files.hpp"
#include "app/inspect/script_jobs.hpp"
#include "core/engine/animator.hpp"
#include "load/adl/explain.hpp"
#include "ui/cli/progress.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class ScriptCommand final : public Command {
 public:
  Description describe() override {
    return {
        .name = "script",
        .summary = "Solve an ADL script: print its values, explain it, or write POV-Ray frames",
        .options =
            {{.names = "FILE",
              .target = &file_,
              .help = "An .adl file, or the name of a shipped one",
              .required = true},
             {"--time", "S", &time_s_,
              "Print each component at this time, as CSV: component,x,y,z, with a scalar in x",
              Option::Limits{-max_time_s, max_time_s}},
             {"--explain", "", &explains_, "List every property, and where it came from"},
             {"-o,--output", "DIR", &folder_, "Write a .pov file for each frame here"},
             overwrite_option(overwrite_),
             {"--fps", "N", &fps_, "Frames in a second (default: 24)",
              Option::Limits{0.001, 10'000}},
             {"--seconds", "S", &seconds_,
              "How long it lasts (default: until its last segment ends)",
              Option::Limits{0, max_time_s}}},
        .examples = {"animac script flight.adl --time 1.5", "animac script flight.adl --explain",
                     "animac script flight.adl -o frames --fps 25 --seconds 10"}};
  }

  int run() override {
    if (!time_s_ && !explains_ && !folder_)
      throw UsageError("nothing is asked of the script", "give --time, --explain or -o");
    if (folder_ == "") throw UsageError("-o is empty", "name a folder");
    if (folder_ == "-") throw UsageError("frames cannot go to standard output", "name a folder");
    LoadedScript loaded_script(disk(), find_script(disk(), file_));
    const std::vector<Diagnostic> warnings = loaded_script.solve(seconds_);
    if (folder_) {
      Progress progress(*folder_);
      write_pov_frames(loaded_script, *folder_, overwrite_, fps_, seconds_, std::ref(progress));
    }
    print_warnings(warnings);
    if (time_s_) print(script_csv(loaded_script.script(), *time_s_));
    if (time_s_ && explains_) print("\n");
    if (explains_) print(adl::explain(loaded_script.script()));
    return 0;
  }

 private:
  std::string file_;
  std::optional<double> time_s_, seconds_;
  std::optional<std::string> folder_;
  double fps_ = 24;
  bool overwrite_ = false;
  bool explains_ = false;
};

}  // namespace

std::unique_ptr<Command> script_command() { return std::make_unique<ScriptCommand>(); }

}  // namespace animac
