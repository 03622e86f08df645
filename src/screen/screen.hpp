#pragma once

#include <span>

#include "screen/film.hpp"
#include "screen/gun.hpp"
#include "screen/look.hpp"
#include "screen/phosphor.hpp"

namespace animac {

inline constexpr int min_picture_size = 16;
inline constexpr int max_picture_size = 4096;

// Long enough to bridge the frames of a moving picture, short enough not to smear it.
inline constexpr double live_afterglow_s = 0.035;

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
  // `size` is the side of the square picture, in pixels or dots.
  Screen(const ScreenSetup& setup, int size, double afterglow_s = 0);

  // Whole interleaved sample frames, of any values.
  void feed(std::span<const float> samples);

  // Wipes the phosphor. The beam carries on.
  void clear() noexcept { phosphor_.clear(); }
  void resize(int size);
  void set_look(const Look& look);

  int size() const noexcept { return phosphor_.size(); }

  // The last so many samples that were fed have yet to reach the phosphor.
  std::size_t latency_samples() const noexcept { return gun_.latency_samples(); }

  // Each is in rows from the top, and valid until the next call. See Phosphor and Film.
  std::span<const float> glow() noexcept { return phosphor_.glow(); }
  std::span<const float> brightness() { return film_.brightness(glow()); }
  const Picture& picture() { return film_.picture(glow()); }

  // The same picture, as size() * size() opaque pixels of 0xAARRGGBB.
  void paint(std::span<std::uint32_t> pixels);

 private:
  std::size_t channels_;
  double afterglow_s_;
  Gun gun_;
  Phosphor phosphor_;
  Film film_;
  Look look_;
};

}  // namespace animac
