#pragma once

#include <array>
#include <complex>
#include <limits>
#include <optional>
#include <vector>

#include "core/base/beam_block.hpp"
#include "core/base/maths.hpp"

namespace animac {

// Leads the dark beam onto the resting track and off it, since a step would click in a loudspeaker.
// It is brief, because with no Z the beam shows, and starts from a standstill.
class Glide {
 public:
  explicit Glide(double rate_hz)
      : length_(static_cast<std::size_t>(rate_hz / 1000)), position_(length_), dark_(length_) {
    for (Axis& axis : axes_) axis.run.resize(length_);
  }

  // The next block does not follow on from the last.
  void mark_break() noexcept {
    if (pace_) pace_ = std::numeric_limits<int>::min();
  }

  // Takes a block that is not empty, and gives its first part or all of it. Valid until the next
  // call.
  BeamBlock process(BeamBlock beam) noexcept {
    if (pace_ && *pace_ != beam.resting_pace) {
      position_ = 0;
      turn_ = 0;
      for (Axis& axis : axes_) axis.from = axis.last;
    }
    pace_ = beam.resting_pace;
    if (beam.x_left == nullptr) beam.x_left = beam.x_right = beam.x;
    if (position_ < length_) lead(beam);
    for (Axis& axis : axes_) axis.last = (beam.*axis.signal)[beam.size - 1];
    return beam;
  }

 private:
  struct Axis {
    const float* BeamBlock::* signal;
    float from = 0;
    float last = 0;
    std::vector<float> run;
  };

  void lead(BeamBlock& beam) noexcept {
    beam.size = std::min(beam.size, length_ - position_);
    for (std::size_t i = 0; i < beam.size; ++i) {
      const float share =
          smoothstep(static_cast<float>(position_ + i + 1) / static_cast<float>(length_));
      for (Axis& axis : axes_) axis.run[i] = mix(axis.from, (beam.*axis.signal)[i], share);
      go_round({beam.x[i], beam.y[i]}, share, i);
    }
    for (Axis& axis : axes_) beam.*axis.signal = axis.run.data();
    beam.z = dark_.data();
    position_ += beam.size;
  }

  // From one place outside the picture to another, a straight line would flash across it.
  void go_round(std::complex<float> to, float share, std::size_t i) noexcept {
    constexpr float edge = 0.995F;
    const auto reach = [](std::complex<float> spot) {
      return std::max(std::abs(spot.real()), std::abs(spot.imag()));
    };
    const std::complex<float> from(axes_[0].from, axes_[1].from);
    if (!(reach(from) > edge && reach(to) > edge)) return;
    turn_ += std::remainder(std::arg(to) - std::arg(from) - turn_, two_pi);
    std::complex<float> spot = std::polar(1.0F, std::arg(from) + share * turn_);
    spot *= mix(reach(from), reach(to), share) / reach(spot);
    for (Axis& axis : axes_) axis.run[i] = axis.signal == &BeamBlock::y ? spot.imag() : spot.real();
  }

  std::size_t length_;
  std::size_t position_;
  float turn_ = 0;  // the angle to go round, kept from wrapping
  std::vector<float> dark_;
  std::optional<int> pace_;
  std::array<Axis, 4> axes_{
      {{&BeamBlock::x}, {&BeamBlock::y}, {&BeamBlock::x_left}, {&BeamBlock::x_right}}};
};

}  // namespace animac
