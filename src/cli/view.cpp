#include "show/view.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/imitate_option.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"
#include "devices/stop_signals.hpp"
#include "engine/animator.hpp"
#include "show/render.hpp"
#include "terminal/file_view.hpp"

namespace animac {
namespace {

class View final : public Command {
 public:
  Description describe() override {
    const Option::Limits time{0, max_time_s};
    return {
        .name = "view",
        .summary = "Show an XY or XYZ sound file on the virtual scope, or as PNG",
        .options =
            {{.names = "FILE", .target = &request_.file, .help = "A WAV file", .required = true},
             {"-o,--output", "OUT", &output_, "Write a .png of one frame instead"},
             {"--size", "N", &size_,
              fmt::format("PNG: pixels along each side (default: {})", default_picture_size),
              Option::Limits{min_picture_size, max_picture_size}},
             {"--start", "S", &request_.start_s, "Begin at this time (PNG default: the middle)",
              time},
             {"--seconds", "S", &request_.seconds, "Stop after this long; PNG: the exposure", time},
             {"--channels", "LIST", &request_.channels,
              "What each channel carries (default: x,y or x,y,z)"},
             {"--scope", "PROFILE", &request_.scope, "The profile that the file was made for"},
             imitate_option(request_.imitate)},
        .examples = {"animac view dancer.wav", "animac view dancer.wav -o dancer.png --start 2",
                     "animac view dancer.wav --imitate ac=5,no-z"}};
  }

  int run() override {
    if (size_ && !output_) throw UsageError("--size is for pictures", "add -o OUT.png");
    ViewSource source(request_);
    if (output_) {
      Progress progress(*output_);
      print_warnings(write_photograph(source, request_, *output_,
                                      size_.value_or(default_picture_size), std::ref(progress)));
      return 0;
    }

    ViewPlayer player(source, request_);
    catch_stop_signals();
    const auto terminal = Terminal::open();
    if (!terminal) throw UsageError("there is no terminal to show it on", "add -o OUT.png");
    show_file(*terminal, player, std::filesystem::path(request_.file).filename().string());
    return 0;
  }

 private:
  ViewRequest request_;
  std::optional<std::string> output_;
  std::optional<int> size_;
};

}  // namespace

std::unique_ptr<Command> view_command() { return std::make_unique<View>(); }

}  // namespace animac
