#pragma once

#include <cstdint>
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

// The glow of one of a colour monitor's phosphors.
struct Primary {
  GlowMap glow;
  std::uint32_t mask;  // its bits of 0xAARRGGBB
};

// Converts a phosphor's glow into an image, as a camera would see it.
class ToneMapper {
 public:
  // For a monitor, the look's phosphor type is ignored.
  explicit ToneMapper(int size, bool monitor = false);

  void set_look(const ScreenLook& look);
  void set_exposure(float exposure) noexcept { exposure_ = exposure; }

  // From 0 to 1 for each pixel, with no bloom; a typical lit line is about 0.7. Valid until the
  // next call.
  std::span<const float> brightness(const GlowMap& glow);

  // In the phosphor's colours, with a soft bloom, and pale where it is hot. `trail` is the glow of
  // a second layer, if the phosphor has one. Valid until the next call.
  const Picture& picture(const GlowMap& glow, const GlowMap& trail);

  // The same as 0xAARRGGBB, into as many whole rows as fit.
  void paint(const GlowMap& glow, const GlowMap& trail, std::span<std::uint32_t> pixels) noexcept;

  // The same two, for a colour monitor.
  const Picture& picture(std::span<const Primary> primaries);
  void paint(std::span<const Primary> primaries, std::span<std::uint32_t> pixels) noexcept;

 private:
  float gain() const noexcept { return exposure_ * look_.intensity; }
  const PhosphorSpec& spec() const noexcept {
    return monitor_ ? monitor_spec : spec_of(look_.phosphor_type);
  }
  void scatter(const GlowMap& glow) noexcept;
  void paint_row(const GlowMap& glow, const GlowMap& trail, std::size_t y,
                 std::span<std::uint32_t> pixels) noexcept;

  std::size_t size_;
  bool monitor_;
  ScreenLook look_;
  ColourTable colours_;
  Graticule graticule_;
  Bloom bloom_;
  std::uint32_t graticule_colour_ = 0;  // of the graticule, where no other light falls
  float exposure_ = 0;
  std::vector<float> row_;
  std::vector<float> trail_row_;
  std::vector<std::uint32_t> pixel_row_;
  std::vector<std::uint32_t> pixels_;
  std::vector<float> brightness_;
  Picture picture_;
};

}  // namespace animac
