#pragma once

#include <optional>
#include <span>
#include <vector>

#include "screen/film.hpp"
#include "screen/gun.hpp"
#include "screen/look.hpp"
#include "screen/period_finder.hpp"
#include "screen/phosphor.hpp"

namespace animac {

inline constexpr int min_picture_size = 16;
inline constexpr int max_picture_size = 4096;

// Long enough to soften the step from frame to frame, short enough not to smear a moving figure.
inline constexpr double live_afterglow_s = 0.012;

struct ScreenSetup {
  double rate_hz = 192000;
  Cables cables;
  Display display;
};

// A virtual scope: output samples in, the picture that a tube would show out. Not for the audio
// thread.
//
// For a moving picture, give it an afterglow, and feed and look by turns. For a still one, give it
// none: feed it what comes before, `clear`, feed it a whole number of frames, and look.
class Screen {
 public:
  // `size` is the side of the square picture, in pixels or dots. The afterglow is P31's, and the
  // other coatings' follow from it.
  Screen(const ScreenSetup& setup, int size, double afterglow_s = 0);

  // Whole interleaved sample frames, of any values.
  void feed(std::span<const float> samples);

  // Wipes the phosphor. The beam carries on.
  void clear() noexcept;
  void resize(int size);

  // Amounts are held within their limits.
  void set_look(const Look& look);
  const Look& look() const noexcept { return look_; }

  // A moving picture is averaged over the time in which the figure repeats, so that it does not
  // flicker: see Fading. Untold, the screen finds that time, but takes two interlaced frames for
  // repeats of each other.
  void set_period(std::optional<double> period_s) noexcept { period_s_ = period_s; }
  double period_s() const noexcept;

  // How long a camera's shutter has been open at each look.
  void set_shutter(double shutter_s) noexcept { shutter_s_ = shutter_s; }

  // Of the coating's slower layer.
  double afterglow_s() const noexcept { return (trail_ ? *trail_ : phosphor_).afterglow_s(); }

  int size() const noexcept { return phosphor_.size(); }

  // The last so many samples that were fed have yet to reach the phosphor.
  std::size_t latency_samples() const noexcept { return gun_.latency_samples(); }

  // Each is in rows from the top, and valid until the next call. See Phosphor and Film.
  std::span<const float> glow() { return glow_of(phosphor_).light; }
  std::span<const float> brightness() { return film_.brightness(metered_glow()); }
  const Picture& picture();

  // The same picture, as size() * size() opaque pixels of 0xAARRGGBB.
  void paint(std::span<std::uint32_t> pixels);

 private:
  bool moves() const noexcept { return afterglow_s_ > 0; }
  std::size_t recent_steps() const noexcept;
  void age_path();
  GlowMap glow_of(Phosphor& layer);
  GlowMap metered_glow();

  std::size_t channels_;
  double afterglow_s_;
  Gun gun_;
  PeriodFinder finder_;
  Phosphor phosphor_;
  std::optional<Phosphor> trail_;  // a cascade coating's second layer
  Film film_;
  Look look_;
  std::optional<double> period_s_;
  double shutter_s_ = 0;
  std::vector<Spot> recent_;  // the path that is too young simply to decay
  double unseen_s_ = 0;       // since the last look
};

}  // namespace animac
