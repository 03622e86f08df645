#include "ui/cli/completion_choices.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <set>
#include <string_view>

#include "app/files/load_program.hpp"
#include "app/files/shipped_files.hpp"
#include "app/view/virtual_scope.hpp"
#include "load/text/words.hpp"
#include "screen/screen_look.hpp"

namespace animac {
namespace {

using Names = std::vector<std::string>;

// The placeholders in the help that stand for a file.
constexpr auto file_values = std::to_array<std::string_view>(
    {"BASE", "DIR", "FILE", "MAP", "OUT", "PROFILE", "RIG", "TAPE"});

Names map_names() {
  Names names;
  for (const auto& path : shipped_maps()) names.push_back(path.stem().string());
  return names;
}

Names signal_words() {
  Names names;
  for (int signal = static_cast<int>(Signal::x); signal < static_cast<int>(Signal::value); ++signal)
    names.push_back(to_string(Routing{{static_cast<Signal>(signal)}}));
  return names;
}

// From "ac=HZ, no-z, none".
Names fault_words() {
  Names names = words_in(scope_faults_help());
  for (std::string& name : names) name = name.substr(0, name.find_first_of("=,"));
  return names;
}

// Completes the last item of a comma-separated list.
Names continuing(const std::string& typed, Names names) {
  for (std::string& name : names) name.insert(0, typed, 0, typed.rfind(',') + 1);
  return names;
}

// A flag means the same after every command. tests/ui/cli checks that animac accepts these words.
Names names_for(const std::string& command, const std::string& name, const std::string& typed) {
  if (name == "FILE" && command == "check") {
    Names all;
    for (const Names& some : {shipped_rigs(), shipped_scopes(), map_names()})
      all.insert(all.end(), some.begin(), some.end());
    return all;
  }
  if (name == "--script" || (name == "FILE" && command == "script")) return shipped_scripts();
  if (name == "RIG" || name == "--rig") return shipped_rigs();
  if (name == "--scope") return shipped_scopes();
  if (name == "--map") return map_names();
  if (name == "--channels") return continuing(typed, signal_words());
  if (name == "--imitate") return continuing(typed, fault_words());
  if (name == "--phosphor") return {phosphor_words.begin(), phosphor_words.end()};
  if (name == "--rate") return words_in("44100 48000 88200 96000 176400 192000");
  if (name == "--bits") return words_in("16 24 32");
  if (name == "--eye") return words_in("left right");
  if (name == "--as") return words_in("raster skin figure markers both");
  if (name == "--serial") return words_in("usb");
  if (name == "--font") {
    return words_in(
        "simplex duplex serif serif-bold italic italic-bold script script-bold gothic "
        "gothic-german "
        "gothic-italian roman roman-duplex roman-triplex cursive greek cyrillic");
  }
  return {};
}

ParamTable params_of(const std::string& rig) {
  try {
    // Not a pipe, which would keep the shell waiting.
    if (is_regular_file(find_rig(disk(), rig)))
      return load_program({.rig = rig}).program.rig.params();
  } catch (const std::exception&) {
    return ParamTable();  // only the parameters that every rig has
  }
  return ParamTable();
}

// Completes only as far as the next dot, since a rig has hundreds of paths.
Choices paths_of(const ParamTable& params, const std::string& typed, const std::string& ending) {
  Choices choices;
  if (const std::size_t equals = typed.rfind('='); equals != std::string::npos) {
    const std::vector<ParamId> ids = params.match(typed.substr(0, equals));
    if (ids.empty()) return choices;
    for (const std::string_view word : params.spec(ids[0]).words)
      choices.words.push_back({typed.substr(0, equals + 1).append(word)});
    return choices;
  }
  std::set<std::string> stems;
  for (ParamId id = 0; id < params.size(); ++id) {
    const std::string path = params.path(id);
    if (const std::size_t dot = path.find('.', typed.size()); dot == std::string::npos) {
      choices.words.push_back({path + ending, std::string(params.spec(id).about)});
    } else if (stems.insert(path.substr(0, dot + 1)).second) {
      choices.words.push_back({path.substr(0, dot + 1)});
    }
  }
  return choices;
}

}  // namespace

Choices choices_for(const std::string& command, const Option& option, const std::string& typed,
                    const std::string& rig) {
  if (option.value.starts_with("PATH=") || option.value.starts_with("TARGET")) {
    const ParamTable params = params_of(rig);
    Choices choices = paths_of(params, typed, option.value == "TARGET" ? "" : "=");
    if (option.names == "--arm") {
      for (const std::string& bone : params.bone_names()) choices.words.push_back({bone, "a limb"});
    }
    return choices;
  }
  const std::string& value = option.is_positional() ? option.names : option.value;
  Choices choices{.files = std::ranges::count(file_values, value) > 0};
  for (const std::string& name : names_for(command, option.long_name(), typed))
    choices.words.push_back({name});
  return choices;
}

}  // namespace animac
