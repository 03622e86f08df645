#include "ui/cli/shared_options.hpp"

#include <cstdio>

#include "app/files/load_program.hpp"
#include "core/base/text.hpp"
#include "core/engine/animator.hpp"
#include "media/output_file.hpp"

namespace animac {

std::vector<Option> program_options(ProgramRequest& request) {
  const std::string usual = request.rig.empty() ? "" : " (default: " + request.rig + ")";
  return {{.names = "RIG",
           .target = &request.rig,
           .help = "A rig file, the name of a shipped rig, or a show" + usual,
           .required = request.rig.empty()},
          {"--set", "PATH=VALUE", &request.settings, "Change a value of the rig; repeatable"},
          {"--map", "FILE", &request.maps, "Add a file of controls, or a shipped map; repeatable"}};
}

std::vector<Option> source_options(ProgramRequest& request) {
  std::vector<Option> options = program_options(request);
  options.front().required = false;
  options.front().help += "; a tape or a script brings its own";
  return joined(
      {options,
       {{"--script", "FILE", &request.script,
         "Animate it by an ADL script: a file, or a shipped one's name"},
        {"--tape", "TAPE", &request.tape,
         "Play a control tape; repeat it for the files of its tracks"},
        {"--arm", "TARGET", &request.arm,
         "Take these values, or this limb, from the controls and not the tape; repeatable"}}});
}

void check_source(const TapeRequest& request) {
  if (request.program.rig.empty() && !request.plays() && !request.program.script)
    throw UsageError("RIG is required", "name one, or give --tape or --script");
  check_tape_flags(request);
}

std::vector<Option> tape_options(TapeRequest& request) {
  return {
      {"--record", "TAPE", &request.record, "Record a control tape; with --tape, an overdub"},
      overwrite_option(request.overwrite),
      {"--punch", "FROM:TO", &request.punch, "Arm only between these times"},
      {"--touch", "", &request.touch, "Arm each value as it is moved"},
      {"--loop", "FROM:TO", &request.loop, "Go round between these times; : is the whole tape"},
      {"--speed", "X", &request.speed, "Play the tape this many times as fast; below 0, backward",
       Option::Limits{-Transport::fastest, Transport::fastest}}};
}

std::vector<Option> signal_options(SignalRequest& request) {
  return {
      {"--rate", "HZ", &request.rate_hz, "Samples in a second",
       Option::Limits{min_rate_hz, max_rate_hz}},
      {"--channels", "LIST", &request.channels,
       "What each output carries: x,y,z or x,y,-,sync or x=9,y=10,z=11"},
      {"--scope", "PROFILE", &request.scope, "A scope profile's file, or a shipped one's name"},
      {"--start", "S", &request.start_s, "Begin at this time", Option::Limits{0, max_time_s}},
      {"--seconds", "S", &request.seconds, "Stop after this long", Option::Limits{0, max_time_s}},
      {"--slow", "N", &request.slow, "Draw each frame N times as slowly and finely, for filming",
       Option::Limits{1, max_slow}}};
}

Option overwrite_option(bool& overwrite) {
  return {"--overwrite", "", &overwrite, "Replace a file that could not simply be made again"};
}

Option serial_option(std::vector<std::string>& ports) {
  return {"--serial", "PORT", &ports,
          "Listen to a harness on this serial port, or usb for the first; repeatable"};
}

Option time_option(double& time_s) {
  return {"--time", "S", &time_s, "Use the frame that holds this time (default: 0)",
          Option::Limits{0, max_time_s}};
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> all;
  for (const std::vector<Option>& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

std::vector<Option> backing_options(BackingRequest& request) {
  return {
      {"--midi-file", "FILE", &request.midi_file, "Play a Standard MIDI File into the controls"},
      {"--sound", "FILE", &request.sound, "Listen to a sound file, in place of a card's inputs"}};
}

Program load_and_warn(TapeRequest& request, BackingRequest& backing, double& time_s) {
  check_source(request);
  request.program.time_s = time_s;
  LoadedProgram loaded = load_program(request.program);
  print_warnings(loaded.warnings);
  if (loaded.show) backing = with_show(backing, *loaded.show);
  time_s = std::max(time_s, loaded.begin_s);
  return std::move(loaded.program);
}

void print_queued_warnings(MessageQueue& messages) {
  while (const auto item = messages.take()) {
    if (item->is_warning) std::fputs(("warning: " + printable(item->text) + '\n').c_str(), stderr);
  }
}

void print_warnings(std::span<const Diagnostic> warnings) {
  for (Diagnostic warning : warnings) {
    warning.what.insert(0, "warning: ");
    std::fputs((to_string(warning) + '\n').c_str(), stderr);
  }
}

void print(std::string_view bytes) { write_stdout(bytes); }

}  // namespace animac
