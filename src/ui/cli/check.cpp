#include "app/inspect/check.hpp"

#include <cstdio>

#include "core/base/text.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class Check final : public Command {
 public:
  Description describe() override {
    return {
        .name = "check",
        .summary = "Find faults in rigs, maps, shows, scripts, scope profiles, tapes and artwork",
        .details =
            "It also takes saved set-ups and networks. It tells TOML files apart by their keys and "
            "artwork by "
            "its ending, checks every file, and exits with 1 if any has an error. It warns of a "
            "rig with no bones, of more bones or artwork than a frame can draw well, and of a "
            "profile that would clip. To see whether a map fits a rig, run animac pose RIG --map "
            "FILE.",
        .options = {{.names = "FILE",
                     .target = &files_,
                     .help = "Files, or names of shipped ones",
                     .required = true},
                    {"--rate", "HZ", &rate_hz_, "Judge rigs for this sample rate (default: 192000)",
                     Option::Limits{min_rate_hz, max_rate_hz}}},
        .examples = {"animac check my.toml knobs.toml --rate 48000"}};
  }

  int run() override {
    int status = 0;
    for (const std::string& file : files_) {
      try {
        const CheckResult result = check_file(file, rate_hz_);
        print_warnings(result.warnings);
        print(printable(file + ": ok, " + result.summary) + '\n');
      } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        status = 1;
      }
    }
    return status;
  }

 private:
  std::vector<std::string> files_;
  int rate_hz_ = max_rate_hz;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace animac
