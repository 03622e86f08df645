#pragma once

#include <map>

#include "app/live/jack/jack_server.hpp"

namespace animac::test {

// A card of tests/app/live/jack/alsa_card.cpp, as a line of ALSA's configuration.
std::string alsa_card(const std::string& name, int channels, const std::string& file);

// A PipeWire or PulseAudio server of the test's own, from where `scripts/setup test` unpacked it.
// It and its clients have private ALSA configurations, so neither can reach the machine's cards.
// Its own cards are "stereo", "surround" and "speakers", once they are plugged in.
class SoundServer {
 public:
  // Says "SKIPPED:" if not.
  static bool can_run();

  explicit SoundServer(const std::string& kind);  // "PipeWire" or "PulseAudio"

  // What leads a client to it, and ALSA's "default", "pulse" and "pipewire" too.
  std::vector<std::string> environment() const;

  // It is described as "The NAME card", starts at 48 kHz, and becomes the default.
  void connect_port(const std::string& card, bool with_inputs = false);
  void unplug(const std::string& card);
  // All that the card has played at this rate, interleaved.
  std::vector<float> played(const std::string& card, int rate_hz) const;

  // One of the server's tools, which must succeed. Gives its output.
  std::string run(const std::vector<std::string>& words) const;
  std::unique_ptr<Client> start(std::vector<std::string> words) const;
  // `animac play`, with these arguments.
  std::unique_ptr<Client> play(std::vector<std::string> arguments,
                               const std::string& variable = "") const;

 private:
  void start_pipewire();
  void start_daemon(std::vector<std::string> words);

  TempDir folder_;
  bool is_pipewire_;
  std::vector<std::unique_ptr<Process>> daemons_;
  std::map<std::string, std::string> modules_;  // PulseAudio's, by card
};

}  // namespace animac::test
