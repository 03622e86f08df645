#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "screen/bloom.hpp"
#include "screen/colour_table.hpp"
#include "screen/graticule.hpp"

namespace animac {

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  // sRGB, three bytes a pixel, in rows from the top
};

// Develops a phosphor's glow into what a camera would see. The exposure follows the area that the
// light is spread over, as an operator's hand on the intensity knob would, so it suits a stick
// figure and a dense skin at any size. It ignores how much light there is: a fade still fades.
class Film {
 public:
  explicit Film(int size);

  void set_look(const Look& look);

  // Sets the exposure: at once the first time, and then gently, by the time since the last.
  void meter(const GlowMap& glow, double elapsed_s) noexcept;
  void forget_exposure() noexcept { metered_s_.reset(); }

  // From 0 to 1 for each pixel, with no bloom; a typical lit line is about 0.7. Valid until the
  // next call.
  std::span<const float> brightness(const GlowMap& glow);

  // In the coating's colours, with a soft bloom, and pale where it is hot. `trail` is the glow of
  // a second layer, if the coating has one. Valid until the next call.
  const Picture& picture(const GlowMap& glow, const GlowMap& trail);

  // The same as 0xAARRGGBB, into as many whole rows as fit.
  void paint(const GlowMap& glow, const GlowMap& trail, std::span<std::uint32_t> pixels) noexcept;

 private:
  float gain() const noexcept { return exposure_ * look_.intensity; }
  void scatter(const GlowMap& glow) noexcept;
  void paint_row(const GlowMap& glow, const GlowMap& trail, std::size_t y,
                 std::span<std::uint32_t> pixels) noexcept;

  std::size_t size_;
  Look look_;
  ColourTable colours_;
  Graticule graticule_;
  Bloom bloom_;
  std::uint32_t lamp_colour_ = 0;  // of the graticule, where no other light falls
  float exposure_ = 0;
  std::optional<double> metered_s_;  // for how long
  std::vector<float> row_;
  std::vector<float> trail_row_;
  std::vector<float> brightness_;
  Picture picture_;
};

}  // namespace animac
