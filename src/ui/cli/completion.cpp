#include "ui/cli/completion.hpp"

#include <optional>
#include <utility>

#include "core/base/text.hpp"
#include "ui/cli/completion_choices.hpp"

namespace animac {
namespace {

// An unfinished command line, read word by word. It ignores mistakes, which the parser reports.
class PartialCommandLine {
 public:
  explicit PartialCommandLine(Command::Description program) : command_(std::move(program)) {}

  void read(const std::string& word) {
    if (awaited_) {
      give(*awaited_, word);
      awaited_.reset();
    } else if (is_option(word)) {
      read_option(word);
    } else if (const auto option = next_positional()) {
      give(*option, word);
      if (!option->is_list()) ++positionals_;
    } else {
      read_command(word);
    }
  }

  Choices choices(const std::string& typed) const {
    if (awaited_) return choices_for(command_.name, *awaited_, typed, rig_);
    if (is_option(typed) && typed.find('=') != std::string::npos) return attached_values(typed);
    if (is_option(typed)) return flags();
    if (const auto option = next_positional())
      return choices_for(command_.name, *option, typed, rig_);
    return command_.commands.empty() ? flags() : commands();
  }

 private:
  bool is_option(const std::string& word) const { return !options_ended_ && word.starts_with('-'); }

  std::optional<Option> with_value(const std::string& name) const {
    for (const Option& option : command_.options) {
      if (!option.is_flag() && (name == option.long_name() || name == option.first_name()))
        return option;
    }
    return std::nullopt;
  }

  std::optional<Option> next_positional() const {
    int passed = 0;
    for (const Option& option : command_.options) {
      if (option.is_positional() && passed++ == positionals_) return option;
    }
    return std::nullopt;
  }

  void give(const Option& option, const std::string& value) {
    if (option.names == "RIG" || option.names == "--rig") rig_ = value;
  }

  void read_option(const std::string& word) {
    options_ended_ = word == "--";
    if (const std::size_t equals = word.find('='); equals == std::string::npos) {
      awaited_ = with_value(word);
    } else if (const auto option = with_value(word.substr(0, equals))) {
      give(*option, word.substr(equals + 1));
    }
  }

  void read_command(const std::string& word) {
    for (Command* nested : command_.commands) {
      if (Command::Description described = nested->describe(); described.name == word) {
        command_ = std::move(described);
        return;
      }
    }
  }

  // As in --scope=vectrex.
  Choices attached_values(const std::string& typed) const {
    const std::size_t equals = typed.find('=');
    const auto option = with_value(typed.substr(0, equals));
    if (!option) return {};
    Choices choices = choices_for(command_.name, *option, typed.substr(equals + 1), rig_);
    for (Choices::Word& word : choices.words) word.text.insert(0, typed, 0, equals + 1);
    return choices;
  }

  Choices flags() const {
    Choices choices{{{help_option().long_name(), help_option().help}}};
    for (const Option& option : command_.options) {
      if (option.is_positional()) continue;
      if (option.first_name() != option.long_name())
        choices.words.push_back({option.first_name(), option.help});
      choices.words.push_back({option.long_name(), option.help});
    }
    return choices;
  }

  Choices commands() const {
    Choices choices;
    for (Command* nested : command_.commands) {
      const Command::Description described = nested->describe();
      choices.words.push_back({described.name, described.summary});
    }
    return choices;
  }

  Command::Description command_;
  std::optional<Option> awaited_;  // whose value is the next word
  int positionals_ = 0;
  bool options_ended_ = false;
  std::string rig_;
};

}  // namespace

std::string complete(const Command::Description& program, std::vector<std::string> words) {
  if (words.empty()) words.emplace_back();
  const std::string typed = words.back();
  words.pop_back();
  PartialCommandLine line(program);
  for (const std::string& word : words) line.read(word);

  const Choices choices = line.choices(typed);
  std::string lines = choices.files ? "files\n" : "words\n";
  for (const auto& [text, help] : choices.words) {
    if (text.starts_with(typed)) lines += printable(text) + '\t' + help + '\n';
  }
  return lines;
}

}  // namespace animac
