#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "screen/auto_exposure.hpp"
#include "screen/display_chain.hpp"
#include "screen/period_finder.hpp"
#include "screen/phosphor.hpp"
#include "screen/screen_look.hpp"
#include "screen/tone_mapper.hpp"
#include "screen/viewpoint.hpp"

namespace animac {

inline constexpr int min_picture_size = 16;
inline constexpr int max_picture_size = 4096;

// Long enough to soften the step from frame to frame, short enough not to smear a moving figure.
inline constexpr double live_afterglow_s = 0.012;

struct ScreenSetup {
  double rate_hz = 192000;
  ChannelMap channel_map;
  DisplayModel display;
  Eye eye;
};

// A virtual scope: output samples in, the picture that a tube would show out. Not for the audio
// thread. If the channel map has colours, it is a colour monitor with a gun for each.
// For a moving picture, give it an afterglow, and alternately feed it and read it. For a still,
// give it none: feed it the preceding samples, `clear`, feed it a whole number of frames, and read
// it.
class Screen {
 public:
  // Applies a reading and returns the updated auto-exposure, for screens that share one.
  using ExposureCallback = std::function<AutoExposure(const AutoExposure::Reading&)>;

  // `size` is the side of the square picture, in pixels or dots. The afterglow is P31's, and the
  // other phosphors' are scaled from it.
  Screen(const ScreenSetup& setup, int size, double afterglow_s = 0);

  // Whole interleaved sample frames, of any values.
  void feed(std::span<const float> samples);

  // Clears the phosphor. The beam's state is kept.
  void clear() noexcept;
  void resize(int size);

  // Settings are clamped to their limits.
  void set_look(const ScreenLook& look);
  const ScreenLook& look() const noexcept { return look_; }

  // A moving picture is averaged over the figure's period, so that it does not flicker: see
  // `PersistenceWindow`. If no period is set, the screen detects it, but mistakes two interlaced
  // frames for repeats of each other.
  void set_period(std::optional<double> period_s) noexcept { period_s_ = period_s; }
  double period_s() const noexcept;

  // How long a camera's shutter is open for each picture.
  void set_shutter(double shutter_s) noexcept { shutter_s_ = shutter_s; }

  // Of the phosphor's slower layer.
  double afterglow_s() const noexcept {
    return (trail_ ? *trail_ : layers_[0].phosphor).afterglow_s();
  }

  int size() const noexcept { return layers_[0].phosphor.size(); }
  bool has_colour() const noexcept { return has_colour_; }

  // How many of the samples fed have yet to reach the phosphor.
  std::size_t latency_samples() const noexcept { return layers_[0].chain.latency_samples(); }

  // Each is in rows from the top, and valid until the next call. See Phosphor and `ToneMapper`. On
  // a monitor, the first two use each pixel's strongest colour.
  std::span<const float> glow() { return combined_glow().light; }
  std::span<const float> brightness() { return tone_mapper_.brightness(metered_glow()); }
  const Picture& picture(const ExposureCallback& metering = {});

  // The same picture, as size() * size() opaque pixels of 0xAARRGGBB.
  void paint(std::span<std::uint32_t> pixels);

  // Instead of reading a moving picture, copies the state into another screen, which another thread
  // may then read while this one is fed.
  void snapshot_into(Screen& copy);

  // On a monitor, the light of each colour at a pixel, as of the last of those calls.
  Tint tint_at(std::size_t pixel) const noexcept;

 private:
  // A gun, and the phosphor that it alone lights.
  struct Layer {
    std::size_t colour;
    DisplayChain chain;
    Viewpoint viewpoint;
    Phosphor phosphor;
    std::vector<BeamPoint> recent;  // too recent for plain exponential decay
  };

  static std::vector<Layer> layers_for(const ScreenSetup& setup, int size, double afterglow_s);

  double step_s() const noexcept { return layers_[0].chain.step_s(); }
  bool is_animated() const noexcept { return afterglow_s_ > 0; }
  std::size_t recent_steps() const noexcept;
  void age_path(Layer& layer);
  GlowMap glow_of(Layer& layer, Phosphor& phosphor);
  GlowMap combined_glow();
  GlowMap metered_glow(const ExposureCallback& metering = {});

  std::size_t channels_;
  double afterglow_s_;
  bool has_colour_;
  bool adapts_;
  bool has_z_;
  float peak_ = 0;  // of the light, since the last exposure reading
  std::vector<Layer> layers_;
  PeriodFinder finder_;
  std::optional<Phosphor> trail_;  // a cascade phosphor's second layer
  AutoExposure auto_exposure_;
  ToneMapper tone_mapper_;
  ScreenLook look_;
  std::optional<double> period_s_;
  double shutter_s_ = 0;
  std::vector<Primary> primaries_;  // one for each layer
  std::vector<float> strongest_;
  std::vector<PixelRun> any_lit_;
  double unseen_s_ = 0;  // since the last picture
};

}  // namespace animac
