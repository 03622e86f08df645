#pragma once

#include <algorithm>
#include <span>

#include "core/control/event.hpp"
#include "core/engine/host_transport.hpp"

namespace animac {

// One block, as a plug-in's host gives it. An input may share its memory with an output.
struct ProcessContext {
  std::span<const float* const> in;  // planar; a missing or null channel is silent
  std::span<float* const> out;       // planar, in the routing's order; null ones are skipped
  std::size_t samples = 0;
  std::span<const Event> events;  // in order, each `sample` an offset within the block
  const HostTransport* transport = nullptr;

  // An event that is far outside the block would hold up all that come after it.
  Event within(Event event) const noexcept {
    event.sample = std::clamp<std::int64_t>(event.sample, 0, static_cast<std::int64_t>(samples));
    return event;
  }

  // Fills the outputs from this sample on.
  void write(std::size_t first, std::span<const float> interleaved,
             std::size_t width) const noexcept {
    const std::size_t count = interleaved.size() / width;
    for (std::size_t channel = 0; channel < out.size(); ++channel) {
      for (std::size_t i = 0; out[channel] != nullptr && i < count; ++i)
        out[channel][first + i] = channel < width ? interleaved[i * width + channel] : 0;
    }
  }
};

inline HostTransport later_by(HostTransport host, double step_s) noexcept {
  if (!host.playing) return host;
  host.beats += step_s * host.bpm / 60;
  if (host.time_s) *host.time_s += step_s;
  return host;
}

}  // namespace animac
