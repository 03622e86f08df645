#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

inline constexpr std::array common_rates_hz{44100, 48000, 88200, 96000, 176400, 192000};

inline constexpr std::chrono::milliseconds longest_alsa_stall{600};
inline constexpr std::chrono::milliseconds longest_server_stall{6000};

struct AudioDevice {
  std::string name;
  std::string driver;  // "ALSA", "JACK", "PipeWire", "Core Audio" ...
  int outputs = 0;
  int inputs = 0;
  int default_rate_hz = 0;
  bool resamples = false;  // software that takes any rate, and hides the hardware's
  int index = 0;           // PortAudio's, good for as long as the AudioSystem that gave it
  std::optional<std::vector<int>> native_rates_hz;  // if the driver would convert from others
  std::string hardware;                             // "hw:2,0", where ALSA is beneath it

  std::string error;  // why it cannot be opened, such as "busy"; or empty
  std::string remedy = "check that no other program has it";

  // Behind a sound server.
  std::string sink;  // the server's names for its outputs and inputs
  std::string source;
  std::vector<std::string> aliases;  // ALSA's devices that lead to it for now, such as "default"
  int volume_percent = 100;          // 0 if muted
  bool is_for_listening = false;     // so the server may choose the rate and the volume

  // Distinguishes the entries of a device that several drivers offer.
  std::string full_name() const { return name + " [" + driver + "]"; }
  bool is_behind_server() const noexcept { return !sink.empty() || !source.empty(); }
  // A plug-in that hides what lies beneath it, though that is on offer too.
  bool is_converter() const noexcept { return resamples && driver == "ALSA"; }
  // Whether one stream could carry this one's outputs and the other's inputs.
  bool can_share_stream(const AudioDevice& other) const noexcept {
    return !is_behind_server() && !other.is_behind_server() && index == other.index;
  }
  // How long its callback may go uncalled before it counts as gone. PortAudio takes a pulled ALSA
  // card for an endless underrun, and spins. A JACK server stops for 5 s when another of its
  // clients crashes, and the show should outlive that.
  std::chrono::milliseconds longest_stall() const noexcept {
    return driver == "ALSA" ? longest_alsa_stall : longest_server_stall;
  }
  bool has_alias(std::string_view wanted) const;
  // Throws Error if it has a fault.
  void check_usable() const;
};

struct SoundCards {
  std::vector<AudioDevice> outputs;
  std::vector<AudioDevice> inputs;
};

// The one card that has `wanted` in its name. A whole name or an alias wins, and a card wins over a
// server's way to it. Throws Error, with the choices, and if that card has a fault.
const AudioDevice& find_device(std::span<const AudioDevice> devices, std::string_view wanted);

}  // namespace animac
