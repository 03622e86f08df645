#include <cstdio>

#include "app/tape_tools/blank_tape.hpp"
#include "app/tape_tools/export.hpp"
#include "app/tape_tools/import.hpp"
#include "app/tape_tools/info.hpp"
#include "app/tape_tools/thin.hpp"
#include "app/tape_tools/write_tape.hpp"
#include "core/base/text.hpp"
#include "ui/cli/progress.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

// Runs a job with a progress bar, which is erased before the result is returned.
auto run_with_progress(const std::string& output, const auto& job, const auto& request) {
  Progress progress(output);
  const auto warn = [](const Diagnostic& warning) { print_warnings({&warning, 1}); };
  return job(request, JobReporter{std::ref(progress), warn});
}

Option required_option(Option option) {
  option.required = true;
  return option;
}

Option tape_to_read(std::string& tape) {
  return required_option({"TAPE", "", &tape, "A control tape, or a folder of its tracks"});
}

std::vector<Option> rig_options(std::optional<std::string>& rig, const std::string& help) {
  return {{"RIG", "", &rig, help}, {"--rig", "RIG", &rig, "The same as RIG"}};
}

std::vector<Option> tape_to_write(std::string& output, bool& overwrite) {
  return {required_option({"-o,--output", "TAPE", &output, "The tape to write, a .wav file"}),
          overwrite_option(overwrite)};
}

Option lanes_option(std::vector<std::string>& lanes, const std::string& help) {
  return {"--lanes", "TARGET", &lanes, help + "; * matches any text; repeatable"};
}

Option tape_settings_option(std::vector<std::string>& settings) {
  return {"--set", "PATH=VALUE", &settings, "Change a value of the rig; repeatable"};
}

constexpr const char* rig_for_names = "The rig, to name the bones of a tape that has lost its own";

class TapeNew final : public Command {
 public:
  Description describe() override {
    const std::vector<Option> rig{
        required_option(
            {"RIG", "", &request_.rig, "A rig file, the name of a shipped rig, or a show"}),
        tape_settings_option(request_.settings),
        {"--sound", "FILE", &request_.sound, "The music (default: a show's)"},
        {"--seconds", "S", &request_.seconds, "Its length (default: the sound's, or else 5)",
         Option::Limits{0, max_built_tape_s}}};
    return {.name = "new",
            .summary = "Lay down the clock, the rig at rest and the music",
            .options = joined({rig, tape_to_write(request_.output, request_.overwrite)}),
            .examples = {"animac tape new dancer --sound song.wav -o blank.wav"}};
  }

  int run() override {
    run_with_progress(request_.output, make_blank_tape, request_);
    return 0;
  }

 private:
  BlankTapeRequest request_;
};

class TapeInfo final : public Command {
 public:
  Description describe() override {
    const std::vector<Option> plot{
        {"-o,--output", "FILE", &request_.plot, "Also plot the lanes, as a .png file"},
        {"--plot", "FILE", &request_.plot, "The same as --output"},
        overwrite_option(request_.overwrite),
        lanes_option(request_.lanes, "List and plot these, and not those that move")};
    return {.name = "info",
            .summary = "Tell what is on a tape, what moves and what is damaged",
            .options = joined(
                {{tape_to_read(request_.tape)}, rig_options(request_.rig, rig_for_names), plot}),
            .examples = {"animac tape info take.wav",
                         "animac tape info take.wav -o lanes.png --lanes 'bone.*.phi'"}};
  }

  int run() override {
    print(run_with_progress(request_.plot.value_or("-"), tape_info, request_));
    return 0;
  }

 private:
  TapeInfoRequest request_;
};

class TapeExport final : public Command {
 public:
  Description describe() override {
    const std::vector<Option> output{
        required_option({"-o,--output", "OUT", &request_.output,
                         "A .csv, .mid or .wav file, or - for CSV on standard output"}),
        lanes_option(request_.lanes, "Only these (default: all for CSV, or else those that move)"),
        overwrite_option(request_.overwrite)};
    return {.name = "export",
            .summary = "Write a tape's lanes as CSV, a MIDI file or control voltages",
            .options = joined(
                {{tape_to_read(request_.tape)}, rig_options(request_.rig, rig_for_names), output}),
            .examples = {"animac tape export take.wav -o take.csv",
                         "animac tape export take.wav -o cv.wav --lanes 'bone.*.phi'"}};
  }

  int run() override {
    std::fputs(run_with_progress(request_.output, export_lanes, request_).c_str(), stderr);
    return 0;
  }

 private:
  LaneExportRequest request_;
};

class TapeImport final : public Command {
 public:
  Description describe() override {
    const Option file = required_option(
        {"FILE", "", &request_.file, "A .csv, .mid or .wav file, or - for CSV on standard input"});
    const std::vector<Option> sources{
        {"--tape", "BASE", &request_.base,
         "Take the lanes that FILE lacks, and the sound, from this tape"},
        lanes_option(request_.lanes, "Only these, or what a plain WAV's channels are, in order"),
        {"--sound", "FILE", &request_.sound, "The music (default: BASE's, or a show's)"},
        tape_settings_option(request_.settings),
        {"--map", "FILE", &request_.maps, "Add controls, to play a MIDI file through; repeatable"}};
    return {.name = "import",
            .summary = "Make a tape of CSV, a MIDI file or control voltages",
            .options = joined({{file},
                               rig_options(request_.rig, "The rig (default: BASE's)"),
                               tape_to_write(request_.output, request_.overwrite),
                               sources}),
            .examples = {"animac tape import take.csv dancer -o take.wav",
                         "animac tape import arms.mid --tape take.wav -o mended.wav"}};
  }

  int run() override {
    run_with_progress(request_.output, import_lanes, request_);
    return 0;
  }

 private:
  LaneImportRequest request_;
};

class TapeThin final : public Command {
 public:
  Description describe() override {
    const std::vector<Option> output{
        required_option(
            {"-o,--output", "OUT", &request_.output, "The rig to write, or - to print it"}),
        overwrite_option(request_.overwrite),
        lanes_option(request_.lanes, "Only these (default: all that move)"),
        {"--tolerance", "PERCENT", &request_.tolerance,
         "How far a value may stray, in per cent of its knob (default: 0.25)",
         Option::Limits{0, 100}}};
    return {.name = "thin",
            .summary = "Turn a tape into a rig with as few key frames as will do",
            .options = joined({{tape_to_read(request_.tape)},
                               rig_options(request_.rig, "The rig (default: the tape's)"),
                               output}),
            .examples = {"animac tape thin take.wav -o keyed.toml --tolerance 1"}};
  }

  int run() override {
    std::fputs(printable(run_with_progress(request_.output, thin_tape, request_)).c_str(), stderr);
    std::fputc('\n', stderr);
    return 0;
  }

 private:
  ThinningRequest request_;
};

class TapeGroup final : public Command {
 public:
  Description describe() override {
    return {.name = "tape",
            .summary = "Make, inspect, export, import and thin control tapes",
            .commands = {&new_, &info_, &export_, &import_, &thin_}};
  }

  int run() override { return 0; }

 private:
  TapeNew new_;
  TapeInfo info_;
  TapeExport export_;
  TapeImport import_;
  TapeThin thin_;
};

}  // namespace

std::unique_ptr<Command> tape_command() { return std::make_unique<TapeGroup>(); }

}  // namespace animac
