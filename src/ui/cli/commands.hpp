#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace animac {

// One option or positional argument. Commands list these as data, from which come the parser, the
// help, the man page, docs/reference.md and completion. So only the parser includes CLI11, which is
// slow to compile.
struct Option {
  // A bool is a flag. A list takes one value each time it is given or, by position, all the rest.
  // Numbers are always finite.
  using Target =
      std::variant<bool*, int*, double*, std::string*, std::optional<int>*, std::optional<double>*,
                   std::optional<std::string>*, std::vector<std::string>*>;
  struct Limits {
    double min, max;
  };

  std::string names;  // "-o,--output", or "RIG" for a positional argument
  std::string value;  // what the help calls its value: "FILE"
  Target target;
  std::string help;
  std::optional<Limits> limits;
  bool required = false;

  bool is_flag() const { return std::holds_alternative<bool*>(target); }
  bool is_list() const { return std::holds_alternative<std::vector<std::string>*>(target); }
  bool is_positional() const { return !names.starts_with('-'); }
  std::string long_name() const { return names.substr(names.find(',') + 1); }
  std::string first_name() const { return names.substr(0, names.find(',')); }
};

// The parser gives every command this, and answers it itself.
inline Option help_option() {
  return {"-h,--help", "", static_cast<bool*>(nullptr), "Print this help"};
}

// One of `animac`'s commands. Each has a file of its own, and a line in main.cpp.
class Command {
 public:
  struct Description {
    std::string name;
    std::string summary;
    std::string details;          // whole sentences, for the man page and docs/reference.md
    std::vector<Option> options;  // their targets are the command's own members
    std::vector<std::string> examples;
    std::vector<Command*> commands;  // its subcommands, which are its own members
  };

  virtual ~Command() = default;
  virtual Description describe() = 0;

  // Runs once the options are filled in, and returns the exit status. An Error that it throws is
  // printed and gives 1; a UsageError gives 2.
  virtual int run() = 0;
};

std::unique_ptr<Command> play_command();
std::unique_ptr<Command> render_command();
std::unique_ptr<Command> pose_command();
std::unique_ptr<Command> params_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> devices_command();
std::unique_ptr<Command> calibrate_command();
std::unique_ptr<Command> view_command();
std::unique_ptr<Command> tape_command();
std::unique_ptr<Command> import_command();
std::unique_ptr<Command> script_command();
std::unique_ptr<Command> fit_command();
std::unique_ptr<Command> train_command();

}  // namespace animac
