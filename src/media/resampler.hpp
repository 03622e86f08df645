#pragma once

#include <memory>
#include <span>
#include <vector>

struct soxr;

namespace animac {

// Changes the rate of a stream of interleaved frames. The first output frame is time-aligned with
// the first input frame.
class Resampler {
 public:
  Resampler(double from_hz, double to_hz, int channels);

  // Appends what is ready.
  void process(std::span<const float> in, std::vector<float>& out);

 private:
  std::size_t channels_;
  double ratio_;
  std::unique_ptr<soxr, void (*)(soxr*)> state_;  // null if the rates are the same
};

}  // namespace animac
