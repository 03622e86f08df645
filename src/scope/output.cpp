#include "scope/output.hpp"

#include <utility>

namespace animac {

Output::Output(OutputSetup setup) : setup_(std::move(setup)) {}

void Output::set_profile(const ScopeProfile& profile) noexcept ANIMAC_NONBLOCKING {
  setup_.profile = profile;
}

void Output::process(const BeamBlock& beam, std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  const std::size_t channels = setup_.routing.outputs.size();
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const Signal signal = setup_.routing.outputs[channel];
    const float* in = signal == Signal::x       ? beam.x
                      : signal == Signal::y     ? beam.y
                      : signal == Signal::z     ? beam.z
                      : signal == Signal::depth ? beam.depth
                      : signal == Signal::sync  ? beam.sync
                                                : nullptr;
    for (std::size_t i = 0; i < beam.size; ++i) {
      out[i * channels + channel] = in && in[i] == in[i] ? std::clamp(in[i], -1.0F, 1.0F) : 0;
    }
  }
}

}  // namespace animac
