#include "core/scope/output.hpp"

#include "core/scope/interleave.hpp"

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
    case Signal::z:
      return beam.z;
    case Signal::red:
      return beam.red;
    case Signal::green:
      return beam.green;
    case Signal::blue:
      return beam.blue;
    case Signal::x_left:
      return beam.x_left;
    case Signal::x_right:
      return beam.x_right;
    case Signal::slit:
      return beam.drive;
    default:
      return nullptr;
  }
}

}  // namespace

Output::Output(const OutputSetup& setup)
    : routing_(setup.routing),
      sources_(routing_.outputs.size()),
      glide_(setup.rate_hz),
      corrector_(setup.rate_hz, routing_),
      derives_(routing_.has_colour() || routing_.has_stereo() || routing_.carries(Signal::slit)),
      drive_fade_samples_(static_cast<int>(std::lround(drive_fade_s * setup.rate_hz))) {
  set_profile(setup.profile);
  interleave(sources_, 0, nullptr);  // picks the instruction set now, off the audio thread
}

void Output::set_profile(const ScopeProfile& profile) noexcept ANIMAC_NONBLOCKING {
  const ScopeProfile safe = within_limits(profile);
  corrector_.set_profile(safe);
  plain_ = safe == ScopeProfile{};
}

void Output::process(const BeamBlock& beam, std::span<float> out) noexcept ANIMAC_NONBLOCKING {
  for (std::size_t i = 0; i < beam.size;) {
    const BeamBlock part = glide_.process(beam.part(i, beam.size - i));
    send(part, &out[i * sources_.size()]);
    i += part.size;
  }
}

void Output::send(const BeamBlock& beam, float* out) noexcept {
  if (plain_ && !derives_) return route(beam, out);
  for (std::size_t i = 0; i < beam.size; i += Corrector::max_samples) {
    BeamBlock part = beam.part(i, std::min(beam.size - i, Corrector::max_samples));
    if (derives_) complete(part);
    route(plain_ ? part : corrector_.process(part), &out[i * sources_.size()]);
  }
}

// Turns the colours' shares into light, and fades the drive.
void Output::complete(BeamBlock& beam) noexcept {
  const auto light = [&beam](const float* share, Run& run) -> const float* {
    if (share == nullptr) return beam.z;
    for (std::size_t i = 0; i < beam.size; ++i) run[i] = beam.z[i] * saturate(share[i]);
    return run.data();
  };
  beam.red = light(beam.red, colours_[0]);
  beam.green = light(beam.green, colours_[1]);
  beam.blue = light(beam.blue, colours_[2]);
  if (beam.drive != nullptr) fade_drive(beam);
  beam.drive = drive_.data();
}

void Output::fade_drive(const BeamBlock& beam) noexcept {
  const int step = beam.driving ? 1 : -1;
  const auto whole = static_cast<float>(drive_fade_samples_);
  for (std::size_t i = 0; i < beam.size; ++i) {
    drive_[i] = beam.drive[i] * smoothstep(static_cast<float>(drive_fade_position_) / whole);
    drive_fade_position_ = std::clamp(drive_fade_position_ + step, 0, drive_fade_samples_);
  }
}

void Output::route(const BeamBlock& beam, float* out) noexcept {
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    sources_[i] = samples_of(routing_.outputs[i], beam);
  }
  interleave(sources_, beam.size, out);
}

}  // namespace animac
