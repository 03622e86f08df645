#pragma once

#include <span>

#include "base/beam_block.hpp"
#include "base/realtime.hpp"
#include "scope/profile.hpp"
#include "scope/routing.hpp"

namespace animac {

inline constexpr int min_rate_hz = 44100;
inline constexpr int max_rate_hz = 192000;

struct OutputSetup {
  double rate_hz = max_rate_hz;
  Routing routing;
  ScopeProfile profile;
};

// The last stage: turns ideal samples into one display's voltages on the card's channels.
class Output {
 public:
  explicit Output(OutputSetup setup);

  void set_profile(const ScopeProfile& profile) noexcept ANIMAC_NONBLOCKING;

  // Writes `beam.size` interleaved sample frames. Whatever comes in, each sample that goes out is
  // finite and within ±1.
  void process(const BeamBlock& beam, std::span<float> out) noexcept ANIMAC_NONBLOCKING;

 private:
  OutputSetup setup_;
};

}  // namespace animac
