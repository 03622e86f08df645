#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/rig/param_table.hpp"
#include "core/scope/routing.hpp"

namespace animac {

// The channels that carry values, as control voltages.
class CvOutputs {
 public:
  explicit CvOutputs(const Routing& routing);

  // Each voltage slopes to its new value over the frame. A value that the rig lacks gives 0.
  void start_frame(std::span<const std::optional<ParamId>> ids, const ParamTable& params,
                   const Values& values, std::size_t samples) noexcept;

  // `out` is interleaved, and starts at this sample of the frame.
  void write(std::size_t first, std::span<float> out) noexcept;

 private:
  struct Voltage {
    std::size_t channel;
    float from = 0;
    float to = 0;
  };

  std::size_t width_;
  std::vector<Voltage> voltages_;
  std::size_t frame_samples_ = 1;
};

}  // namespace animac
