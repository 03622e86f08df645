#pragma once

#include <span>
#include <vector>

#include "screen/display_model.hpp"
#include "screen/reconstruction_filter.hpp"

namespace animac {

// Models everything between the samples and the phosphor: the sound card's converters, the cables,
// and the display's amplifiers and electron gun.
class DisplayChain {
 public:
  DisplayChain(double rate_hz, const ChannelMap& channel_map, const DisplayModel& display);

  // Takes whole interleaved sample frames, of any values, and gives the beam's path: a spot every
  // `step_s`, valid until the next call. The path runs `latency_samples` behind.
  std::span<const BeamPoint> trace(std::span<const float> samples);

  double step_s() const noexcept { return step_s_; }
  std::size_t latency_samples() const noexcept { return latency_samples_; }

 private:
  // One output of the sound card, up to the display's input.
  struct Channel {
    int channel;
    double leak;  // the share of its charge that a coupling capacitor gains in a sample
    double charge = 0;
    ReconstructionFilter filter;

    ReconstructionFilter::Points process(const float* frame, bool first) noexcept;
  };

  void step_beam(float x, float y, float z);
  float amplified(float from, float to) const noexcept;

  DisplayModel display_;
  std::size_t channels_;
  double step_s_;
  Channel x_, y_, z_;
  float follow_;     // the slow amplifiers' one-pole coefficient
  float most_step_;  // screen units
  float z_scale_;
  float z_bias_;

  // Z is skewed against X and Y by reading them from different places in the recent past.
  std::vector<BeamPoint> past_;
  std::size_t steps_ = 0;
  std::size_t place_lag_;
  std::size_t light_lag_;
  float light_fraction_;
  std::size_t latency_samples_;

  std::vector<BeamPoint> path_;
};

}  // namespace animac
