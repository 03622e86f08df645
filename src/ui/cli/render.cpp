#include "app/render/render.hpp"

#include "app/view/virtual_scope.hpp"
#include "ui/cli/cores_option.hpp"
#include "ui/cli/imitate_option.hpp"
#include "ui/cli/picture_options.hpp"
#include "ui/cli/progress.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

class Render final : public Command {
 public:
  Description describe() override {
    const std::vector<Option> output{
        {.names = "-o,--output",
         .value = "OUT",
         .target = &request_.output,
         .help = "A .wav or .png file; a .mp4, .webm, .gif or NAME%04d.png film; or - for raw "
                 "interleaved float32"}};
    const std::vector<Option> form{
        {"--bits", "N", &request_.bits, "WAV: 16, 24, or 32 for float (the default)"},
        {"--eye", "PLACE", &request_.picture.eye,
         "Show the depth display as an eye sees it: left, right, or so far to the right"},
        imitate_option(request_.imitate),
        cores_option(request_.cores)};
    return {
        .name = "render",
        .summary = "Write the signal as WAV or raw samples, or a picture or film of it",
        .details =
            "It runs the same engine as play, at 192 kHz by default, and ignores any saved set-up. "
            "With --record, -o may be left out.",
        .options = joined({output, source_options(request_.tape.program),
                           backing_options(request_.backing), signal_options(request_.signal),
                           tape_options(request_.tape), form, picture_options(request_.picture)}),
        .examples = {"animac render dancer -o dancer.png --start 2",
                     "animac render dancer -o dancer.wav --seconds 60 --rate 96000 --bits 24",
                     "animac render my.toml -o - --channels x,y --set camera.yaw=30 > xy.f32",
                     "animac render dancer -o dancer.mp4 --sound song.wav --size 1920x1080",
                     "animac render medley -o medley.mp4",
                     "animac render --tape take.wav -o take-beam.wav"}};
  }

  int run() override {
    request_.tape.program.script_end_s = request_.signal.end_s();
    Program program = load_and_warn(request_.tape, request_.backing, request_.signal.start_s);
    MessageQueue messages;
    {
      Progress progress(request_.output.empty() ? request_.tape.record.value_or("")
                                                : request_.output);
      render(std::move(program), request_, std::ref(progress), messages);
    }
    print_queued_warnings(messages);
    return 0;
  }

 private:
  RenderRequest request_;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<Render>(); }

}  // namespace animac
