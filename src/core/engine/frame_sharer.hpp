#pragma once

#include <array>

#include "core/beam/samples.hpp"
#include "core/scope/output.hpp"

namespace animac {

// Cross-fades two finished signals that cannot be drawn as one picture: a voice and a figure, or
// figures on two depth displays. The first has the start of each frame, and the second the rest.
class FrameSharer {
 public:
  explicit FrameSharer(const OutputSetup& setup);

  // `share` is the second's.
  void start_frame(const FrameTiming& timing, float share) noexcept;
  std::size_t samples_for(std::size_t side) const noexcept { return parts_[side].count; }

  // Both last for the frame. A figure has been drawn for its part, and a voice fills the whole
  // frame as that goes by.
  void set_figure(std::size_t side, const Samples& figure) noexcept;
  void set_voice(std::size_t side, const Samples& voice) noexcept;

  void process(std::size_t first, std::size_t count) noexcept;
  Samples& samples() noexcept { return frame_; }

 private:
  struct Part {
    const Samples* samples = nullptr;
    bool is_voice = false;
    std::size_t first = 0, count = 0;  // a jump follows
    float presence = 1;                // a brief part grows out of the other's path

    std::size_t place_of(std::size_t sample, bool is_next) const noexcept;
  };

  bool can_blank_;
  std::array<Part, 2> parts_;
  std::size_t jump_samples_ = 0;
  std::size_t frame_samples_ = 0;
  Samples frame_;
};

}  // namespace animac
