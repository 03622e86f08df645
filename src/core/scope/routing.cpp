#include "core/scope/routing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <map>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"

namespace animac {
namespace {

// In the order of Signal.
constexpr std::array<std::string_view, 19> signal_names{
    "-",    "x",          "y",           "z",          "depth",       "red",    "green",
    "blue", "sound",      "sync",        "sound_left", "sound_right", "x_left", "x_right",
    "slit", "audio_left", "audio_right", "mix_left",   "mix_right"};

std::string_view name_of(Signal signal) {
  return signal == Signal::value ? "a value" : signal_names[static_cast<std::size_t>(signal)];
}

std::vector<std::string_view> entries_of(std::string_view text) {
  std::vector<std::string_view> entries;
  for (;;) {
    const std::size_t comma = text.find(',');
    entries.push_back(trimmed(text.substr(0, comma)));
    if (entries.back().empty()) {
      throw UsageError("the list of channels has an empty entry",
                       "write - for a silent output, as in x,y,-,z");
    }
    if (entries.size() > max_channels) {
      throw UsageError("the list of channels is too long",
                       fmt::format("use at most {} outputs", max_channels));
    }
    if (comma == std::string_view::npos) return entries;
    text.remove_prefix(comma + 1);
  }
}

Signal signal_named(std::string_view name) {
  if (name.find('.') != std::string_view::npos) return Signal::value;
  if (lower_case(name) == "mirror") return Signal::slit;
  const auto index = std::ranges::find(signal_names, lower_case(name)) - signal_names.begin();
  if (index < std::ssize(signal_names)) return static_cast<Signal>(index);

  const std::vector<std::string> names(signal_names.begin() + 1, signal_names.end());
  const auto guess = closest(name, names);
  throw UsageError(fmt::format("no signal is named \"{:.40}\"", name),
                   guess ? fmt::format("did you mean \"{}\"?", *guess)
                         : fmt::format("put commas between any of {}, and - for silence",
                                       fmt::join(names, " ")));
}

std::size_t output_numbered(std::string_view digits) {
  int number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || end != digits.data() + digits.size() || number < 1 ||
      number > max_channels) {
    throw UsageError(fmt::format("\"{:.40}\" is not the number of an output", digits),
                     fmt::format("count them from 1 to {}", max_channels));
  }
  return static_cast<std::size_t>(number - 1);
}

}  // namespace

Routing trimmed(Routing routing) {
  std::vector<Signal>& outputs = routing.outputs;
  while (!outputs.empty() && outputs.back() == Signal::silence) outputs.pop_back();
  return routing;
}

Routing parse_routing(std::string_view text) {
  if (trimmed(text).empty()) throw UsageError("the list of channels is empty", "try x,y,z");
  const bool numbered = text.find('=') != std::string_view::npos;

  std::vector<Signal> outputs;
  std::map<std::size_t, std::string> names;
  for (const std::string_view entry : entries_of(text)) {
    if (!numbered) {
      names[outputs.size()] = entry;
      outputs.push_back(signal_named(entry));
      continue;
    }
    const std::size_t equals = entry.rfind('=');
    if (equals == std::string_view::npos) {
      throw UsageError(fmt::format("\"{:.40}\" has no output number", entry),
                       "number every signal, as in x=9,y=10,z=11, or none");
    }
    const Signal signal = signal_named(trimmed(entry.substr(0, equals)));
    const std::size_t output = output_numbered(trimmed(entry.substr(equals + 1)));
    outputs.resize(std::max(outputs.size(), output + 1), Signal::silence);
    if (outputs[output] != Signal::silence) {
      throw UsageError(fmt::format("output {} is given both {} and {}", output + 1,
                                   name_of(outputs[output]), name_of(signal)),
                       "give each output one signal");
    }
    outputs[output] = signal;
    names[output] = trimmed(entry.substr(0, equals));
  }
  if (std::ranges::count(outputs, Signal::silence) == std::ssize(outputs)) {
    throw UsageError("every channel is silent", "try x,y,z");
  }
  Routing routing{outputs};
  for (const auto& [output, name] : names) {
    if (outputs[output] == Signal::value) routing.values.push_back(name);
  }
  return routing;
}

std::string to_string(const Routing& routing) {
  const std::vector<Signal>& outputs = routing.outputs;
  // A row of dashes is hard to count.
  const bool numbered =
      std::ranges::count(outputs, Signal::silence) > 2 && outputs.back() != Signal::silence;
  std::string text;
  auto path = routing.values.begin();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (numbered && outputs[i] == Signal::silence) continue;
    if (!text.empty()) text += ',';
    text += outputs[i] == Signal::value ? *path++ : name_of(outputs[i]);
    if (numbered) text += fmt::format("={}", i + 1);
  }
  return text;
}

}  // namespace animac
