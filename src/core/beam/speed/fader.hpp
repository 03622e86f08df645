#pragma once

#include "core/beam/resting_track.hpp"
#include "core/beam/speed/retimer.hpp"

namespace animac {

// Dims a finished frame with no Z, whatever it shows. The same path is played faster, so no line
// moves, and the time that is left is spent on the resting track. The beam leaves where the picture
// is nearest to the track, since a short trip is faint on the screen and quiet on a loudspeaker.
class Fader {
 public:
  Fader(std::size_t max_samples, double rate_hz);

  // Leaves `share` of the light in the picture, which is one closed path over the frame.
  void fade(float share, const RestingTrack& track, const FrameTiming& timing, Samples& samples,
            Yield yield) noexcept;

  // X and Y of the last picture that it dimmed, until it forgets them.
  std::span<const glm::vec2> given() const noexcept { return given_; }
  void forget() noexcept { given_.clear(); }

 private:
  void add_trip(const Retimer::Point& from, const Retimer::Point& to, float duration) noexcept;
  void add_rest(const RestingTrack& track, float place, float sides, float duration,
                PacedYield& paced) noexcept;

  double rate_hz_;
  BoundedVector<glm::vec2> given_;
  Retimer retimer_;
};

}  // namespace animac
