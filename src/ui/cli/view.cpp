#include "app/view/view.hpp"

#include <filesystem>

#include "core/engine/animator.hpp"
#include "platform/stop_signals.hpp"
#include "ui/cli/cores_option.hpp"
#include "ui/cli/imitate_option.hpp"
#include "ui/cli/picture_options.hpp"
#include "ui/cli/progress.hpp"
#include "ui/cli/shared_options.hpp"
#include "ui/terminal/file_view.hpp"

namespace animac {
namespace {

class View final : public Command {
 public:
  Description describe() override {
    const Option::Limits time{0, max_time_s};
    const std::vector<Option> own{
        {.names = "FILE", .target = &request_.file, .help = "A WAV file", .required = true},
        {"-o,--output", "OUT", &output_,
         "Write a .png of one frame instead, or a .mp4, .webm, .gif or NAME%04d.png film"},
        overwrite_option(overwrite_),
        {"--start", "S", &request_.start_s, "Begin at this time (PNG default: the middle)", time},
        {"--seconds", "S", &request_.seconds, "Stop after this long; PNG: the exposure", time},
        {"--channels", "LIST", &request_.channels,
         "What each channel carries (default: x,y or x,y,z)"},
        {"--scope", "PROFILE", &request_.scope, "The profile that the file was made for"},
        imitate_option(request_.imitate)};
    return {.name = "view",
            .summary = "Show an XY or XYZ sound file on the virtual scope, or as PNG or film",
            .options = joined({own, picture_options(picture_), {cores_option(request_.cores)}}),
            .examples = {"animac view dancer.wav", "animac view dancer.wav -o dancer.png --start 2",
                         "animac view dancer.wav -o dancer.mp4 --phosphor p7",
                         "animac view dancer.wav --imitate ac=5,no-z"}};
  }

  int run() override {
    if (!output_) reject_picture_flags(picture_, "add -o OUT.png or -o OUT.mp4");
    ViewSource source(request_);
    if (output_) {
      Progress progress(*output_);
      print_warnings(
          write_view(source, request_, *output_, overwrite_, picture_, std::ref(progress)));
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
  bool overwrite_ = false;
  PictureRequest picture_;
};

}  // namespace

std::unique_ptr<Command> view_command() { return std::make_unique<View>(); }

}  // namespace animac
