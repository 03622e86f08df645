#include "ui/cli/parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <limits>
#include <type_traits>

#include "core/base/message_format.hpp"
#include "core/base/parse_number.hpp"
#include "core/base/text.hpp"
#include "load/formats/rig/setting.hpp"
#include "ui/cli/completion.hpp"
#include "ui/cli/manual.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {
namespace {

// CLI11's own parsing would accept "nan", and read "010" as eight.
double read_number(const Option& option, const std::string& text, bool whole) {
  const auto refusal = [&](const std::string& remedy) {
    return UsageError(fmt::format("{} cannot be {}", option.long_name(), in_quotes(text)), remedy);
  };
  const auto number = parse_number(text);
  if (!number || (whole && *number != std::floor(*number))) {
    throw refusal(whole ? "give a whole number, with no unit" : "give a number like 0.5");
  }
  const double most = whole ? std::numeric_limits<int>::max() : std::numeric_limits<double>::max();
  const auto [min, max] = option.limits.value_or(Option::Limits{-most, most});
  if (*number < min || *number > max) throw refusal("it must be " + within(*number, min, max));
  return *number;
}

void store(const Option& option, const std::string& text) {
  const auto into = [&]<class T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      *target = true;
    } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      target->push_back(text);
    } else if constexpr (std::is_convertible_v<std::string, T>) {
      *target = text;
    } else if constexpr (std::is_same_v<T, int> || std::is_same_v<T, std::optional<int>>) {
      *target = static_cast<int>(read_number(option, text, true));
    } else {
      *target = read_number(option, text, false);
    }
  };
  std::visit(into, option.target);
}

void add(CLI::App& app, const Option& option) {
  if (option.is_flag()) {
    app.add_flag_callback(option.names, [option] { store(option, ""); }, option.help);
    return;
  }
  const auto store_all = [option](const CLI::results_t& texts) {
    for (const std::string& text : texts) store(option, text);
    return true;
  };
  CLI::Option* added = app.add_option(option.names, store_all, option.help);
  added->type_name(option.is_positional() ? "" : option.value)->required(option.required);
  if (!option.is_list()) {
    added->take_last();
  } else if (option.is_positional()) {
    added->expected(1, -1)->allow_extra_args()->take_all();
  } else {
    added->take_all();
  }
}

UsageError unknown_word(const std::string& word, const std::vector<std::string>& known,
                        std::string_view kind, const std::string& otherwise) {
  const auto meant = closest(word, known);
  return {fmt::format("there is no {} {}", kind, in_quotes(word)),
          meant ? fmt::format("did you mean {}?", *meant) : otherwise};
}

// A command as CLI11 knows it, with any that are nested in it.
struct ParsedCommand {
  Command* command = nullptr;  // null at the top level
  CLI::App* app = nullptr;
  std::string words;  // "animac tape new"
  std::vector<Option> options;
  std::vector<ParsedCommand> commands;

  void add_command(Command& nested) {
    const Command::Description described = nested.describe();
    ParsedCommand& added = commands.emplace_back();
    added.command = &nested;
    added.app = app->add_subcommand(described.name, described.summary);
    added.words = words + ' ' + described.name;
    added.options = described.options;
    for (const Option& option : added.options) add(*added.app, option);
    for (Command* inner : described.commands) added.add_command(*inner);
    if (!described.examples.empty())
      added.app->footer(fmt::format("Examples:\n  {}", fmt::join(described.examples, "\n  ")));
    if (!added.commands.empty())
      added.app->footer(fmt::format("Try `{} COMMAND --help`.", added.words));
  }

  // A misspelt word is reported first, since it explains any option that seems to be missing.
  Command* chosen(const std::optional<std::string>& complaint) const {
    if (commands.empty()) {
      const std::string help = fmt::format("see `{} --help`", words);
      for (const std::string& word : app->remaining()) {
        if (word != "--") throw unexpected_word(word, help);
      }
      if (complaint) throw UsageError(*complaint, help);
      return command;
    }
    std::vector<std::string> names;
    names.reserve(commands.size());
    for (const ParsedCommand& nested : commands) names.push_back(nested.app->get_name());
    const std::string all_commands = fmt::format("use one of: {}", fmt::join(names, ", "));
    if (const auto left = app->remaining(); !left.empty() && left.front() != "--") {
      if (left.front().starts_with('-'))
        throw unknown_word(left.front(), {"--help", "--version", "--manual"}, "option",
                           "name a command first");
      throw unknown_word(left.front(), names, "command", all_commands + ", or --help");
    }
    for (const ParsedCommand& nested : commands) {
      if (nested.app->parsed()) return nested.chosen(complaint);
    }
    throw UsageError(complaint.value_or("a command is needed"), all_commands);
  }

  UsageError unexpected_word(const std::string& word, const std::string& help) const {
    if (!word.starts_with('-')) return {in_quotes(word) + " is one word too many", help};
    std::vector<std::string> known{"--help"};
    for (const Option& option : options) known.push_back(option.long_name());
    return unknown_word(word.substr(0, word.find('=')), known, "option", help);
  }
};

}  // namespace

Command* parse_command_line(int argc, const char* const* argv,
                            std::span<const std::unique_ptr<Command>> commands,
                            const std::string& version) {
  bool wants_version = false, wants_manual = false;
  Command::Description whole{
      .name = "animac",
      .summary = "Draws moving figures on an oscilloscope",
      .options = {{"--version", "", &wants_version, "Print the version"},
                  {"--manual", "", &wants_manual, "Print the manual page, for man"}}};
  for (const auto& command : commands) whole.commands.push_back(command.get());

  // What follows is half typed, so it is not for CLI11.
  if (argc > 1 && std::string_view(argv[1]) == "--complete") {
    print(complete(whole, {argv + 2, argv + argc}));
    return nullptr;
  }

  CLI::App app(whole.summary + '.', whole.name);
  app.set_help_flag(help_option().names, help_option().help);
  for (const Option& option : whole.options) add(app, option);
  app.require_subcommand(0, 1)->allow_extras();

  ParsedCommand program{.app = &app, .words = "animac"};
  for (const auto& command : commands) program.add_command(*command);
  app.footer("Try `animac play`, or `animac COMMAND --help`.");

  if (argc < 2) {
    std::fputs(app.help().c_str(), stderr);
    throw UsageError("a command is needed", "name one of those above");
  }

  std::optional<std::string> complaint;
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    complaint = error.what();
  }
  if (wants_version || wants_manual) {
    print(wants_version ? "animac " + version + '\n' : manual_page(whole, version));
    return nullptr;
  }
  return program.chosen(complaint);
}

}  // namespace animac
