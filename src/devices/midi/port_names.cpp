#include "devices/midi/port_names.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "core/base/text.hpp"
#include "devices/device_names.hpp"

namespace animac {
namespace {

using Words = std::vector<std::string>;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Its runs of letters and of digits, in lower case.
Words words_of(std::string_view name) {
  const std::string text = lower_case(name);
  Words words;
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t letters = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", i);
    const std::size_t digits = text.find_first_not_of("0123456789", i);
    const std::size_t end = std::min(std::max(letters, digits), text.size());
    if (end > i) words.push_back(text.substr(i, end - i));
    i = std::max(end, i + 1);
  }
  return words;
}

// The 24 of "nanoKONTROL2:MIDI 1 24:0".
std::optional<int> alsa_client(std::string_view name) {
  const std::string_view numbers = trimmed(name.substr(stable_name(name).size()));
  int client = 0;
  const auto read = std::from_chars(numbers.data(), numbers.data() + numbers.size(), client);
  return read.ec == std::errc{} ? std::optional(client) : std::nullopt;
}

// Where a name has no colon, as on macOS and Windows, its first word stands for the client.
std::string client_of(std::string_view name) {
  if (const auto number = alsa_client(name)) return std::to_string(*number);
  const std::size_t colon = name.find(':');
  return std::string(name.substr(0, colon != std::string_view::npos ? colon : name.find(' ')));
}

// Whether it belongs to a JACK client that mirrors all of a native backend's ports.
bool is_bridged(std::string_view name) {
  return is_among(client_of(name), {"system", "system_midi", "alsa_midi", "a2j", "Midi-Bridge"});
}

bool is_loop(std::string_view name) {
  return std::ranges::any_of(words_of(name), [](const std::string& word) {
    return is_among(word, {"through", "iac", "loopback", "loopmidi", "loopbe"});
  });
}

// The words that a device's input and output names have in common.
Words direction_free_words(std::string_view name) {
  Words words = words_of(stable_name(name));
  std::erase_if(words, [](const std::string& word) {
    return is_among(word, {"in", "out", "input", "output", "capture", "playback", "midiin",
                           "midiout", "rx", "tx"});
  });
  return words;
}

}  // namespace

bool is_selectable_port(std::string_view name, bool has_native_backend) {
  if (name.empty() || name.starts_with("animac:") || name.starts_with("animac-")) return false;
  return !has_native_backend || !is_bridged(name);
}

bool is_hardware(std::string_view name, std::string_view driver) {
  constexpr int first_program = 128;  // ALSA numbers the kernel's clients below this
  if (is_loop(name)) return false;
  if (driver == "ALSA") return alsa_client(name).value_or(first_program) < first_program;
  return driver != "JACK" || is_bridged(name);
}

std::optional<std::string> feedback_port(std::string_view source,
                                         std::span<const std::string> destinations) {
  if (is_loop(source)) return std::nullopt;
  if (std::ranges::find(destinations, source) != destinations.end()) return std::string(source);
  std::vector<std::string> of_its_client;
  for (const std::string& name : destinations) {
    if (alsa_client(name) == alsa_client(source) &&
        direction_free_words(name) == direction_free_words(source)) {
      return name;
    }
    if (client_of(name) == client_of(source)) of_its_client.push_back(name);
  }
  // A bridge's only destination may be another device's.
  if (of_its_client.size() != 1 || is_bridged(source)) return std::nullopt;
  return of_its_client.front();
}

}  // namespace animac
