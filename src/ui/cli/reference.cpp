#include "ui/cli/reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace animac {
namespace {

constexpr std::string_view reference_header = R"(# Reference

<!-- Do not edit: `animac --reference > docs/reference.md` writes this, from src/ui/cli/reference*. -->

[Commands](#commands) · [Shared flags](#shared-flags) · [Channels](#channels) ·
[Output files](#output-files) · [Values](#values) · [Limits](#limits)

## Commands

`--help` after any command gives examples. If a flag that takes one value is given twice, the last wins.
A file wins over a shipped rig of the same name. Shipped rigs and scripts are in `rigs/`, maps in
`rigs/controllers/` and scope profiles in `rigs/scopes/`. `--sound` takes any format that libsndfile reads.

| Exit status | Meaning |
|---|---|
| 0 | Success. There may be warnings on standard error. |
| 1 | A problem with a file, a device or the machine, shown as `file:line:col: what is wrong, what to do`. |
| 2 | Misuse of a command, which includes a bad `--set`, `--rate` or `--channels`. |
)";

constexpr std::string_view reference_output = R"(
## Channels

`--channels` lists the outputs in order, with `-` for silence (`x,y,-,z`), or gives their numbers
(`x=9,y=10,z=11`). It wins over a profile's `channels`. The default is `x,y,z`, or `x,y` on a two-channel
card. With no `z` and no colour the beam cannot be blanked, and animac plans its route to suit.

| Signal | Carries |
|---|---|
| `x`, `y` | the deflection, from -1 to 1 |
| `z` | the brightness |
| `red`, `green`, `blue` | the brightness of each [colour](rigs.md#colour) |
| `x_left`, `x_right`, `slit` | each eye's X, and the drive of a [depth display](rigs.md#showing-depth) |
| `depth` | distance toward the eye |
| `sync` | a pulse at the start of each frame |
| `sound`, `sound_left`, `sound_right` | the sound of `--sound`, the tape or the first two inputs: mono, or one side |
| `audio_left`, `audio_right` | the picture as [sound](sound.md), fit for loudspeakers |
| `mix_left`, `mix_right` | those two and any song together, as `--monitor` plays them |
| a path, like `camera.yaw` | that value, as a control voltage |

## Output files

| `render -o` | Holds | Length, without `--seconds` |
|---|---|---|
| `NAME.wav` | The signal. Past 4 GiB it is RF64. | That of the tape; or else of the sound, MIDI file, keys or clips; or else 5 s |
| `-` | Interleaved float32 in the machine's byte order, on standard output. A terminal is refused. | The same |
| `NAME.mp4`, `.webm`, `.gif`, `NAME%04d.png` | A [film](recording.md) of the virtual scope. MP4 and WebM have the sound. | The same |
| `NAME.png` | The virtual scope, exposed for `--seconds`. | The one frame that holds `--start` |

- A render of no length, as from a `--start` past the end, is refused.
- Z fades in over 20 ms, as it does live. A picture of one frame is fully lit, and shows videos and
  modulators as they are at `--start`; modulators hear the sound from no earlier than 30 ms.
- `--imitate` changes only the picture, never the signal.
- The same command gives the same bytes, on one build and processor. For that reason ffmpeg always gets
  12 threads, whatever `--cores` says. Memory does not grow with length.
- A file appears whole or not at all. It grows as `.animac-XXXXXXXX.part` in the same folder. An error, a
  full disk, Ctrl-C or SIGTERM removes that and keeps any older file; only `kill -9` or a crash leaves it.
- Work that takes over half a second shows a progress bar, if standard error is a terminal.

### Replacing files

Every command checks before it begins, and again before it puts a file in place. `-` is never a file:
where it does not mean a standard stream, it is refused.

| If the existing file is | It is replaced |
|---|---|
| one that the command reads, by any name or link: also a rig's parts and artwork, a show's sound, maps, profiles, and a tape's further reels and artwork | never |
| an earlier render, picture, film, plot, export or POV-Ray frame | by another of those, without asking |
| anything else: a tape, a recording of the beam, a song, a rig, a read-only file, an edited output | only with `--overwrite` |

animac knows its outputs by a small mark that readers skip and editors drop. In a POV-Ray frame it is a
last comment, with a hash of the rest. A CSV file has none, and counts only if it is exactly what that
tape gives for its columns. Older PNGs, voltages and three-channel float WAVs have no mark, and are known
by their form.

)";

constexpr std::string_view flag_table_head = "\n| Argument | Meaning |\n|---|---|\n";

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string flag_row(const Option& option) {
  std::string typed = option.long_name();
  if (option.first_name() != typed) typed = option.first_name() + "`, `" + typed;
  if (!option.value.empty()) typed += ' ' + option.value;
  std::string help = with_backslashes(option.help, "|*<");
  if (option.limits) help += fmt::format(". From {} to {}", option.limits->min, option.limits->max);
  return fmt::format("| `{}` | {} |\n", with_backslashes(typed, "|"), help);
}

// Every command that can be run, under its whole name: "tape new".
void list_runnable(const Command::Description& parent, const std::string& before,
                   std::vector<Command::Description>& found) {
  for (Command* command : parent.commands) {
    Command::Description described = command->describe();
    described.name.insert(0, before);
    list_runnable(described, described.name + ' ', found);
    if (described.commands.empty()) found.push_back(std::move(described));
  }
}

// Flags are shared if their rows read the same.
class FlagUsers {
 public:
  explicit FlagUsers(const std::vector<Command::Description>& commands) {
    for (const Command::Description& command : commands) {
      for (const Option& option : command.options) {
        if (option.is_positional()) continue;
        auto& users = users_[flag_row(option)];
        if (users.empty()) rows_.push_back(flag_row(option));
        users.push_back(command.name);
      }
    }
  }

  bool is_shared(const Option& option) const {
    return !option.is_positional() && users_.at(flag_row(option)).size() > 1;
  }

  // The shared flags, grouped under the commands that take them.
  std::string table() const {
    std::string text(flag_table_head);
    std::vector<std::vector<std::string>> groups;
    for (const std::string& first : rows_) {
      const auto& group = users_.at(first);
      if (group.size() < 2 || std::ranges::find(groups, group) != groups.end()) continue;
      groups.push_back(group);
      text += fmt::format("| **For** | **{}** |\n", fmt::join(group, ", "));
      for (const std::string& row : rows_) {
        if (users_.at(row) == group) text += row;
      }
    }
    return text;
  }

 private:
  std::vector<std::string> rows_;  // in the order first met
  std::map<std::string, std::vector<std::string>> users_;
};

std::string command_section(const Command::Description& command, const FlagUsers& flags) {
  std::string usage = "animac " + command.name;
  std::string rows;
  bool shares = false;
  for (const Option& option : command.options) {
    const std::string more = option.is_list() ? "…" : "";
    if (option.is_positional()) {
      usage += option.required ? ' ' + option.names + more : " [" + option.names + more + ']';
    } else if (option.required) {
      usage += ' ' + option.first_name() + ' ' + option.value;
    }
    shares |= flags.is_shared(option);
    if (!flags.is_shared(option)) rows += flag_row(option);
  }
  std::string text = fmt::format("\n### {}\n\n`{}`: {}.", command.name, usage, command.summary);
  if (!command.details.empty()) text += ' ' + command.details;
  if (shares) text += " It also takes [shared flags](#shared-flags).";
  text += '\n';
  if (!rows.empty()) text += std::string(flag_table_head) + rows;
  return text;
}

}  // namespace

std::string reference_page(const Command::Description& program) {
  std::vector<Command::Description> commands;
  list_runnable(program, "", commands);
  const FlagUsers flags(commands);

  std::string page(reference_header);
  page += "\n| With no command | Meaning |\n|---|---|\n";
  for (const Option& option : program.options) page += flag_row(option);
  page += "| `--complete WORD…` | List what the last word might become, for a shell |\n";
  for (const Command::Description& command : commands) page += command_section(command, flags);
  return fmt::format("{}\n## Shared flags\n{}{}{}\n{}", page, flags.table(), reference_output,
                     values_reference(), limits_reference());
}

}  // namespace animac
