#include "screen/screen.hpp"

#include <algorithm>

namespace animac {

Screen::Screen(const ScreenSetup& setup, int size, double afterglow_s)
    : channels_(static_cast<std::size_t>(setup.cables.channels)),
      afterglow_s_(afterglow_s),
      gun_(setup.rate_hz, setup.cables, setup.display),
      phosphor_(size, afterglow_s),
      film_(size) {}

void Screen::feed(std::span<const float> samples) {
  constexpr std::size_t run_frames = 256;  // keeps the path in the cache
  while (!samples.empty()) {
    const std::size_t count = std::min(samples.size(), run_frames * channels_);
    phosphor_.excite(gun_.trace(samples.first(count)), gun_.step_s());
    samples = samples.subspan(count);
  }
}

void Screen::resize(int size) {
  if (size == this->size()) return;
  phosphor_ = Phosphor(size, afterglow_s_);
  film_ = Film(size);
}

void Screen::set_look(const Look& look) { look_ = look; }

void Screen::paint(std::span<std::uint32_t> pixels) {
  const std::span<const std::uint8_t> rgb = picture().rgb;
  for (std::size_t i = 0; i < std::min(pixels.size(), rgb.size() / 3); ++i) {
    pixels[i] = 0xFF000000U | std::uint32_t{rgb[3 * i]} << 16U |
                std::uint32_t{rgb[3 * i + 1]} << 8U | rgb[3 * i + 2];
  }
}

}  // namespace animac
