#pragma once

#include <clap/ext/gui.h>
#include <clap/ext/params.h>
#include <clap/plugin.h>

#include <array>
#include <atomic>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "support/temp_dir.hpp"

namespace animac::test {

// Times are in samples of the song.
struct Song {
  struct Midi {
    std::int64_t at;
    std::array<std::uint8_t, 3> bytes;
  };
  struct Change {
    std::int64_t at;
    std::string name;
    double value;
  };

  std::vector<Midi> midi;
  std::vector<Change> changes;
  double bpm = 120;
  std::vector<float> side_chain;
};

using Channels = std::array<std::vector<float>, 5>;  // X, Y, Z, left, right

// A DAW with one instance of the built CLAP plug-in, and no settings of the user's. Its blocks are
// of random sizes, and it moves state a little at a time. It throws if the plug-in refuses a call.
class ClapHost {
 public:
  explicit ClapHost(double rate_hz = 48000, const std::string& file = "");
  ClapHost(const ClapHost&) = delete;
  ClapHost& operator=(const ClapHost&) = delete;
  ~ClapHost();

  void activate(double rate_hz);
  void reset() { plugin_->reset(plugin_); }
  // With no `from`, the transport is stopped. It makes up for the latency, so fewer samples come.
  Channels play(std::optional<std::int64_t> from, std::size_t samples, const Song& song = {});

  std::size_t latency() const noexcept { return latency_; }  // as it was last told
  int restarts() const noexcept { return restarts_; }        // that the plug-in has asked for

  std::vector<clap_param_info> parameters() const;
  clap_id id_of(const std::string& name) const;
  double value(const std::string& name) const;

  std::string save();
  bool load(const std::string& state);
  // The same, of a project's text alone.
  std::string save_project();
  void load_project(const std::string& text);

  void open_window(const char* title);
  void idle();
  // What the plug-in has sent: "begin NAME", "set NAME" and "end NAME", with no repeats.
  std::vector<std::string> edits;

 private:
  template <class Extension>
  const Extension& extension(const char* id) const {
    return *static_cast<const Extension*>(plugin_->get_extension(plugin_, id));
  }

  std::size_t random_size(std::size_t most);

  static const void* host_extension(const clap_host* host, const char* id);

  clap_host host_;
  const clap_plugin* plugin_;
  double rate_hz_ = 0;
  std::int64_t steady_ = 0;
  bool is_active_ = false;
  std::size_t latency_ = 0;
  std::atomic<bool> wants_restart_ = false;
  int restarts_ = 0;
  bool has_window_ = false;
  std::minstd_rand random_;
};

// XDG_CONFIG_HOME, from the first call on.
const TempDir& plugin_settings();

}  // namespace animac::test
