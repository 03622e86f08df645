#include "ui/cli/manual.hpp"

#include <fmt/format.h>

#include <string_view>

#include "core/base/text.hpp"

namespace animac {
namespace {

constexpr std::string_view manual_header = R"(.SH DESCRIPTION
.B animac
computes X, Y and Z (brightness) for a moving figure of bones and skin,
and sends them through a sound card to an oscilloscope in XY mode.
MIDI knobs bend the bones, and a control tape records the moves.
With no scope, it draws in a window or the terminal, and makes films.
.PP
Turn the scope's intensity down before you start and before you quit.
When
.B animac
is not running, the beam stands still, and that can burn the phosphor.
)";

constexpr std::string_view manual_footer = R"(.SH ENVIRONMENT
.TP
.B ANIMAC_DRIVER_LOG
If it is set, ALSA, JACK and PortAudio may write to standard error.
.TP
.B XDG_CONFIG_HOME
Settings are kept in this, in place of
.IR \(ti/.config .
.SH FILES
.TP
.I \(ti/.config/animac
The saved set-up, scope profiles, and what was learned for shipped rigs.
.TP
.I PREFIX/share/animac/rigs
The shipped rigs, scripts, scope profiles and controllers' maps.
.SH EXIT STATUS
.TP
.B 0
Success.
There may be warnings on standard error.
.TP
.B 1
A fault in a file, a device or the machine.
.TP
.B 2
Misuse of a command.
.SH SEE ALSO
The whole manual begins at
.IR PREFIX/share/doc/animac/README.md .
)";

// Unescaped, roff prints dashes and quotes that a shell would not accept.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '"':
        escaped += "\\(dq";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

std::string bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }
std::string italic(std::string_view text) { return "\\fI" + roff(text) + "\\fR"; }

std::string as_typed(const Option& option, const std::string& names) {
  if (option.is_positional()) return italic(option.names) + (option.is_list() ? "..." : "");
  return option.is_flag() ? names : names + ' ' + italic(option.value);
}

std::string synopsis_of(const std::string& words, const std::vector<Option>& options) {
  std::string line = bold(words);
  bool has_more = false;
  for (const Option& option : options) {
    const std::string typed = as_typed(option, bold(option.first_name()));
    if (option.required) {
      line += ' ' + typed;
    } else if (option.is_positional()) {
      line += " [" + typed + ']';
    } else {
      has_more = true;
    }
  }
  return has_more ? line + " [" + italic("OPTION") + "]..." : line;
}

std::string entry_of(const Option& option) {
  std::string names = bold(option.long_name());
  if (option.first_name() != option.long_name()) names = bold(option.first_name()) + ", " + names;
  std::string entry = fmt::format(".TP\n{}\n{}.\n", as_typed(option, names), roff(option.help));
  if (option.limits) {
    entry += roff(fmt::format("From {} to {}.\n", option.limits->min, option.limits->max));
  }
  return entry;
}

struct ManualSections {
  std::string synopsis, commands;

  void add(const std::string& before, const Command::Description& command) {
    const std::string words = before + ' ' + command.name;
    commands += fmt::format(".SS {}\n{}.\n", roff(words), roff(command.summary));
    if (!command.details.empty()) commands += roff(command.details) + '\n';
    for (const Option& option : command.options) commands += entry_of(option);
    if (!command.examples.empty()) {
      commands += ".PP\n.EX\n";
      for (const std::string& example : command.examples) commands += roff(example) + '\n';
      commands += ".EE\n";
    }
    if (command.commands.empty()) synopsis += synopsis_of(words, command.options) + "\n.br\n";
    for (Command* nested : command.commands) add(words, nested->describe());
  }
};

}  // namespace

std::string manual_page(const Command::Description& program, const std::string& version) {
  ManualSections sections;
  for (Command* command : program.commands) sections.add(program.name, command->describe());
  std::string flags = bold(help_option().long_name());
  std::string options = entry_of(help_option());
  for (const Option& option : program.options) {
    flags += " | " + bold(option.long_name());
    options += entry_of(option);
  }
  // It has no date, so that every build gives the same page.
  return fmt::format(
      ".TH ANIMAC 1 \"\" \"{0} {1}\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {2}\n"
      ".SH SYNOPSIS\n{3}\\fB{0}\\fR {4}\n{5}.SH OPTIONS\n{6}.SH COMMANDS\n{7}{8}",
      program.name, version, roff(lower_case(program.summary)), sections.synopsis, flags,
      manual_header, options, sections.commands, manual_footer);
}

}  // namespace animac
