#pragma once

#include "core/engine/tube_safety.hpp"

namespace animac {

// The circle within the resting track. The beam goes round it at about 16 Hz, so on X and Y it is a
// pure tone below hearing. A voice's picture is carried round a small copy, to spread its light.
class RestingCircle {
 public:
  RestingCircle(double rate_hz, std::size_t max_samples);

  void set_profile(const ScopeProfile& profile, bool is_dark) noexcept;
  void reset() noexcept { is_running_ = false; }
  void start_frame(const FrameTiming& timing) noexcept;

  glm::vec2 at(std::size_t sample) const noexcept { return points_[sample]; }
  // The share of it that is enough for a beam with no picture.
  float resting_spread() const noexcept { return resting_spread_; }
  // How much of the picture's room the whole of it takes.
  float reach() const noexcept { return reach_; }

 private:
  double rate_hz_;
  RestingTrack track_;
  float radius_ = 1;  // on the screen, at the least
  float reach_ = 1;
  std::vector<glm::vec2> points_;
  float resting_spread_ = 1;
  bool is_running_ = false;
  unsigned place_ = 0;  // where the next frame starts
};

}  // namespace animac
