#pragma once

#include <cstdint>

#include "base/realtime.hpp"
#include "control/desk.hpp"
#include "engine/act.hpp"

namespace animac {

inline constexpr double max_time_s = 1e6;  // how far one may seek: eleven days

// One drawing of the figure: its place in time, and its values.
struct Frame {
  std::int64_t number = -1;
  double start_s = 0;
  double end_s = 0;
  Values values;
};

// The half of the engine that has a memory: takes actions, and gives a frame at a time.
class Animator {
 public:
  // `act` outlives the animator.
  explicit Animator(const Act& act);

  // Counts from the next frame on.
  void receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING {
    desk_.receive(action, time_s);
  }

  // Latches the next frame's values.
  void advance() noexcept ANIMAC_NONBLOCKING;

  // Goes on to the frame that holds `time_s`, as if every frame before it had been played. Throws
  // UsageError outside 0 to `max_time_s`.
  void seek(double time_s);

  const Frame& frame() const noexcept { return frame_; }

 private:
  // Frames are counted from the last change of refresh, so that no rounding builds up.
  struct Beat {
    std::int64_t since_frame = 0;
    double since_s = 0;
    double refresh_hz = 0;

    double start_s(std::int64_t frame) const noexcept {
      return since_s + static_cast<double>(frame - since_frame) / refresh_hz;
    }
  };

  const Rig& rig_;
  Desk desk_;
  OscillatorBank oscillators_;
  Beat beat_;
  Frame frame_;
};

// The frame that holds `time_s` when no one touches the controls.
Frame frame_at(const Act& act, double time_s);

}  // namespace animac
