#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "screen/screen.hpp"

namespace animac {

// The virtual scope's moving picture, for any number of windows.
class ScopeView {
 public:
  ScreenLook look;
  std::optional<double> period_s;  // the figure's repeat period, if known

  // Changes the sample format, or with no set-up disconnects it.
  void configure(const std::optional<ScreenSetup>& setup);

  // Makes the next picture, about this many pixels across.
  void update(std::span<const float> samples, int wanted_size);

  // Empty while it is disconnected.
  std::span<const std::uint32_t> picture() const noexcept { return picture_; }
  int size() const noexcept { return screen_ ? screen_->size() : 0; }

 private:
  std::optional<Screen> screen_;
  std::optional<ScreenLook> shown_;
  std::vector<std::uint32_t> picture_;
};

}  // namespace animac
