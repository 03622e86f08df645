#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/film/soundtrack.hpp"
#include "app/view/virtual_scope.hpp"
#include "media/wav_file.hpp"

namespace animac {

// What the user asked to see, as they typed it.
struct ViewRequest {
  std::string file;
  std::optional<std::string> channels;
  std::optional<std::string> scope;
  std::optional<std::string> imitate;
  std::optional<double> start_s;
  std::optional<double> seconds;
  std::optional<int> cores;
};

// A scope's own sweep, for a file with only one signal. It starts as the signal rises through zero,
// so that a steady tone stands still, or else after a wait.
class Timebase {
 public:
  explicit Timebase(double rate_hz);
  BeamPoint process(float level) noexcept;

 private:
  int sweep_samples_;
  int position_ = 0;
  float last_level_ = 0;
};

// A sound file as samples for the virtual scope.
class ViewSource {
 public:
  // Throws Error or UsageError.
  explicit ViewSource(const ViewRequest& request);

  const ScreenSetup& setup() const noexcept { return setup_; }
  std::int64_t frames() const noexcept { return reader_.frames(); }
  std::int64_t frames_in(double seconds) const noexcept;
  double length_s() const noexcept { return static_cast<double>(frames()) / rate_hz(); }
  double rate_hz() const noexcept { return setup_.rate_hz; }

  // How the channels were interpreted, if that might surprise the user.
  const std::string& note() const noexcept { return note_; }

  // Feeds the screen from `first` up to `end`, in constant memory. Past the end of the file its
  // last sample is held.
  void feed(Screen& screen, std::int64_t first, std::int64_t end);

  // The same, but passes each block to a callback, both as the scope should get it and as the file
  // has it.
  using BlockSink = std::function<void(std::span<const float> shown, std::span<const float> raw)>;
  void play(std::int64_t first, std::int64_t end, const BlockSink& sink);

  // The channels that are named as sound. A mono or stereo file is its own soundtrack, as in
  // oscilloscope music.
  std::optional<SoundtrackChannels> soundtrack() const noexcept { return soundtrack_; }

  // How many samples the picture at `first` takes to repeat, if it does so at a rate of 12 to
  // 120 Hz or a multiple.
  std::optional<std::int64_t> period_at(std::int64_t first);

 private:
  std::span<const float> read(std::int64_t first, std::int64_t most);
  struct Swing {
    double below = 0;
    double above = 0;
  };
  Swing swing_of(std::size_t channel);
  Routing guess_routing(bool has_profile);

  WavReader reader_;
  std::size_t channels_;
  std::vector<float> block_;
  std::int64_t next_ = 0;
  ScreenSetup setup_;
  std::string note_;
  std::optional<SoundtrackChannels> soundtrack_;

  std::optional<Timebase> timebase_;
  std::size_t swept_channel_ = 0;
  std::vector<float> swept_;
};

}  // namespace animac
