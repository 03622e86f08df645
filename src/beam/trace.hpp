#pragma once

#include "beam/samples.hpp"
#include "beam/stroke.hpp"

namespace animac {

// Computes X, Y and depth for every sample of a frame whose strokes have their times. The first
// stroke runs again at the end. Z is already written, and is put out wherever the beam is off the
// screen; there X and Y are held at its edge.
void trace(std::span<const Stroke> strokes, const Scene& scene, const FrameTiming& timing,
           Samples& samples) noexcept;

// The same without vectors, to check it by.
void trace_scalar(std::span<const Stroke> strokes, const Scene& scene, const FrameTiming& timing,
                  Samples& samples) noexcept;

// Picks the instruction set now, so that the audio thread need not ask the system.
void prepare_kernels();

// Z falls to nothing between the screen's edge and here.
inline constexpr float dark_edge = 0.998F;

// Steps through a frame's samples, a stroke's worth at a time.
class Runs {
 public:
  Runs(std::span<const Stroke> strokes, const FrameTiming& timing) noexcept
      : strokes_(strokes), timing_(timing) {}

  // Moves to the next stroke that holds any samples, if there is one.
  bool next() noexcept {
    for (first = end; end < timing_.samples;) {
      const float start = start_of(index_);
      stroke = &strokes_[index_ < strokes_.size() ? index_ : 0];
      end = ++index_ > strokes_.size() ? timing_.samples
                                       : std::max(timing_.sample_from(start_of(index_)), first);
      if (end == first) continue;
      const float moving = stroke->kind == Stroke::Kind::jump ? 1 - 2 * stroke->hold : 1;
      w_step = 2 / std::max(stroke->duration * moving, 1e-3F);
      first_w = (timing_.time_of(first) - start - stroke->duration / 2) * w_step;
      return true;
    }
    return false;
  }

  const Stroke* stroke = nullptr;
  std::size_t first = 0, end = 0;
  float first_w = 0;  // beyond ±1 while a jump waits
  float w_step = 0;

 private:
  float start_of(std::size_t i) const noexcept {
    return i < strokes_.size() ? strokes_[i].start : strokes_.front().start + timing_.length;
  }

  std::span<const Stroke> strokes_;
  FrameTiming timing_;
  std::size_t index_ = 0;
};

}  // namespace animac
