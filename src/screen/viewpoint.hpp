#pragma once

#include <span>
#include <vector>

#include "screen/display_model.hpp"

namespace animac {

// An eye, and the optics between it and the tube. Lengths are in screen units.
struct Eye {
  enum class Optics { air, stereoscope, slit, mirror };

  Optics optics = Optics::air;
  float x = 0;  // to the right of the screen's middle
  float distance = 12;
  float swing = 0;   // of the slit or the mirror's image, at a full-scale drive
  float gap = 0;     // from the screen to the slit
  double lag_s = 0;  // of either behind its drive

  bool sees_moving_part() const noexcept {
    return optics == Optics::slit || optics == Optics::mirror;
  }
};

// Transforms and masks the beam's path to what one eye sees, projected onto the screen. The slit or
// the mirror follows the drive channel only, independently of how the picture was made.
class Viewpoint {
 public:
  static constexpr float slit_width = 0.08F;

  // The path runs `latency_samples` behind the samples.
  Viewpoint(const Eye& eye, double rate_hz, const ChannelMap& channel_map,
            std::size_t latency_samples);

  // Takes whole interleaved sample frames and the beam's path for them. The result is valid until
  // the next call.
  std::span<const BeamPoint> process(std::span<const float> samples,
                                     std::span<const BeamPoint> path);

 private:
  BeamPoint seen(BeamPoint spot, float place) const noexcept;

  Eye eye_;
  ChannelMap channel_map_;
  std::vector<float> drives_;  // a ring, as long as the lag
  std::size_t oldest_ = 0;
  std::vector<BeamPoint> path_;
};

}  // namespace animac
