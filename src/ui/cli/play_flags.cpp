#include "ui/cli/play_flags.hpp"

#include <fmt/format.h>

#include "tape/file/reel_files.hpp"
#include "ui/cli/imitate_option.hpp"
#include "ui/cli/parser.hpp"
#include "ui/cli/picture_options.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

// Of the timeline, only a tape's transport and arming still hold at another time.
void move_timeline(ProcessorState::Lists& timeline, double time_s) {
  std::erase_if(timeline, [](const auto& list) {
    return list.first != "transport" && !list.first.starts_with("arm");
  });
  if (const auto transport = timeline.find("transport");
      transport != timeline.end() && !transport->second.empty())
    transport->second.front() = static_cast<double>(to_flicks(time_s));
}

// The arguments that would give an option its current value.
std::vector<std::string> words_for(const Option& option) {
  const auto spell = [&]<class T>(const T* target) -> std::vector<std::string> {
    const auto word = [&](const auto& value) { return fmt::format("{}={}", option.names, value); };
    if constexpr (std::is_same_v<T, bool>) {
      return std::vector<std::string>(*target ? 1 : 0, option.names);
    } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      std::vector<std::string> words(target->size());
      std::ranges::transform(*target, words.begin(), word);
      return words;
    } else if constexpr (requires { target->has_value(); }) {
      return target->has_value() ? std::vector{word(**target)} : std::vector<std::string>();
    } else {
      return {word(*target)};
    }
  };
  return std::visit(spell, option.target);
}

// Driven by the option table, so that a new flag is saved automatically.
std::vector<std::string> flag_args(PlayFlags flags) {
  PlayFlags defaults;
  const std::vector<Option> usual = defaults.options();
  std::vector<std::string> all;
  for (std::size_t i = 0; const Option& option : flags.options()) {
    const std::vector<std::string> words = words_for(option);
    if (words != words_for(usual[i++]) && !option.is_positional())
      all.insert(all.end(), words.begin(), words.end());
  }
  return all;
}

// Parses the arguments on top of the existing flags.
void read_flag_args(const std::vector<std::string>& words, PlayFlags& flags) {
  struct Reader final : Command {
    explicit Reader(PlayFlags& into) : options(into.options()) {}
    Description describe() override { return {.name = "play", .options = options}; }
    int run() override { return 0; }
    std::vector<Option> options;
  };
  std::vector<const char*> line{"animac", "play"};
  for (const std::string& word : words) line.push_back(word.c_str());
  const std::unique_ptr<Command> reader = std::make_unique<Reader>(flags);
  if (parse_command_line(static_cast<int>(line.size()), line.data(), {&reader, 1}, "") == nullptr)
    throw UsageError("these flags play nothing", "");
}

}  // namespace

std::vector<Option> PlayFlags::options() {
  const std::vector<Option> own{
      {"--device", "NAME", &request.device, "Play on the sound card with this in its name"},
      {"--buffer", "N", &request.buffer_frames, "Samples in each buffer (default: the driver's)",
       Option::Limits{min_buffer_frames, max_buffer_frames}},
      {"--lead", "MS", &request.lead_ms,
       "Start drawing each frame this early (default: as the rig needs)",
       Option::Limits{0, 1000 * max_lead_s}},
      {"--midi", "NAME", &request.midi,
       "Listen to the MIDI port with this in its name; repeatable"},
      serial_option(request.serial),
      {"--osc", "[HOST:]PORT", &request.osc,
       "Listen for OSC; with no HOST, from this machine alone"},
      {"--blender", "[HOST:]PORT", &request.blender,
       "Listen for Blender here; with no HOST, from this machine alone (default: 51677)"},
      {"--vmc", "[HOST:]PORT", &request.vmc,
       "Follow a body tracker; with no HOST, from this machine alone. Add ,mirror ,only=PARTS "
       ",figure=N or ,smooth=DEGREES; repeatable"},
      {"--input-device", "NAME", &request.input_device,
       "Take sound and voltages from another card"},
      {"--learn", "TARGET", &request.learn,
       "Wire the next knob that moves to this target or action; repeatable"},
      {"--resume", "", &resumes, "Go on with the last show, or RIG's last, from where it stopped"},
      {"--probe", "", &probes, "Only say whether the card is there, and exit with 1 if not"},
      {"--virtual", "", &is_virtual, "Ignore the saved set-up, and play on the virtual scope"},
      {"--headless", "", &headless, "Show no picture"},
      {"--terminal", "", &in_terminal, "Draw in the terminal, though there is a display"},
      {"--panel", "", &in_panel, "Open the window, even through SSH"},
      {"--projector", "N", &projector, "Also show the picture alone, full screen on this display",
       Option::Limits{1, 16}},
      imitate_option(imitate)};
  TapeRequest& tape = request.tape;
  const std::vector<Option> live_tape{
      {"--standby", "", &tape.standby, "Do not record until told to"},
      {"--count-in", "BEATS", &tape.count_in, "Before the tape's start (default: 4 for an overdub)",
       Option::Limits{0, 64}},
      {"--latency", "MS", &tape.latency_ms, "Move an overdub earlier by this (default: the card's)",
       Option::Limits{0, 1000}},
      {"--tape-input", "N", &tape.input,
       "Play a tape that arrives on the inputs, with its clock on this one",
       Option::Limits{1, max_inputs}},
      {"--record-beam", "FILE", &request.record_beam, "Record the output itself, as WAV"},
      {"--monitor", "DEVICE", &request.monitor, "Send the sound to this card, for loudspeakers"}};
  std::vector<Option> figure = source_options(tape.program);
  figure.front().help += " (default: dancer)";
  return joined({figure, own, backing_options(request.backing), signal_options(request.signal),
                 tape_options(tape), live_tape, look_options(picture)});
}

SavedShow saved_show(PlayFlags flags, const LiveConfig& config) {
  const ProgramRequest& program = config.play.tape.program;
  flags.request = config.play;
  flags.is_virtual = flags.resumes = false;
  std::error_code gone;
  return {.folder = std::filesystem::current_path(gone),
          .rig = program.rig,
          .flags = flag_args(std::move(flags)),
          .entry = program.entry_name,
          .draft = program.draft,
          .show_draft = program.show_draft,
          .last_good = program.last_good,
          .ignores_saved_setup = config.ignores_saved,
          .state = config.play.state,
          .was_recording = config.play.was_recording};
}

PlayFlags resumed_flags(const SavedShow& show, const std::string& file, PlayFlags typed) {
  const ProgramRequest& asked = typed.request.tape.program;
  if (!asked.tape.empty() || asked.script)
    throw UsageError("--resume plays what was playing", "leave out --tape and --script");
  PlayFlags flags;
  try {
    read_flag_args(show.flags, flags);
  } catch (const UsageError& error) {
    throw Error({file}, error.what(), "or start the show afresh without --resume");
  }
  TapeRequest& tape = flags.request.tape;
  tape.program.rig = show.rig;
  tape.program.entry_name = show.entry;
  tape.program.draft = show.draft;
  tape.program.show_draft = show.show_draft;
  tape.program.last_good = show.last_good;
  flags.request.state = show.state;
  flags.request.is_resumed = true;

  // A take may have begun since this was saved.
  tape.overwrite = false;
  for (std::optional<std::string>* name : {&tape.record, &flags.request.record_beam}) {
    if (*name) *name = first_unused_path(**name).string();
  }
  if (typed.headless || typed.in_terminal || typed.in_panel || typed.projector)
    flags.headless = flags.in_terminal = flags.in_panel = false;
  if (typed.headless || typed.in_terminal) flags.projector.reset();
  if (typed.is_virtual) flags.request.device.reset();
  if (typed.request.signal.start_s > 0)
    move_timeline(flags.request.state.timeline, typed.request.signal.start_s);
  const bool wants_take = typed.request.tape.record && !typed.request.tape.standby;
  read_flag_args(flag_args(std::move(typed)), flags);
  tape.standby = tape.record.has_value();  // `was_recording` starts it
  flags.request.was_recording = show.was_recording || wants_take;
  return flags;
}

}  // namespace animac
