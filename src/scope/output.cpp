#include "scope/output.hpp"

#include "scope/interleave.hpp"

namespace animac {
namespace {

const float* samples_of(Signal signal, const BeamBlock& beam) noexcept {
  switch (signal) {
    case Signal::x:
      return beam.x;
    case Signal::y:
      return beam.y;
    case Signal::depth:
      return beam.depth;
    case Signal::sync:
      return beam.sync;
    default:
      return is_light(signal) ? beam.z : nullptr;
  }
}

}  // namespace

Output::Output(const OutputSetup& setup)
    : routing_(setup.routing),
      sources_(routing_.outputs.size()),
      corrector_(setup.rate_hz, routing_.can_blank()) {
  set_profile(setup.profile);
  interleave(sources_, 0, nullptr);  // picks the instruction set now, off the audio thread
}

void Output::set_profile(const ScopeProfile& profile) noexcept ANIMAC_NONBLOCKING {
  const ScopeProfile safe = within_limits(profile);
  corrector_.set_profile(safe);
  plain_ = safe == ScopeProfile{};
}

void Output::process(const BeamBlock& beam, std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  if (plain_) return route(beam, out.data());
  for (std::size_t i = 0; i < beam.size; i += Corrector::most_samples) {
    const std::size_t size = std::min(beam.size - i, Corrector::most_samples);
    const BeamBlock part{beam.x + i, beam.y + i, beam.z + i, beam.depth + i, beam.sync + i, size};
    route(corrector_.process(part), &out[i * sources_.size()]);
  }
}

void Output::route(const BeamBlock& beam, float* out) noexcept {
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    sources_[i] = samples_of(routing_.outputs[i], beam);
  }
  interleave(sources_, beam.size, out);
}

}  // namespace animac
